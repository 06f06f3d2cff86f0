//! The dynamics against worked examples, brute force and naive references.

mod analysis;
mod continuous;
mod control;
mod discrete;
mod softmax;

use hop_core::{Coding, Matrix, Random};
use ndarray::{Array1, Array2};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Small whole numbers, so that ties are common. Symmetric weights get a zero diagonal.
fn random_matrix(neurons: usize, symmetric: bool, coding: Coding, random: &mut Random) -> Matrix {
    let mut draw = || random.below(5) as f64 - 2.0;
    let mut weights = Array2::from_shape_simple_fn((neurons, neurons), &mut draw);
    if symmetric {
        weights = &weights + &weights.t();
        weights.diag_mut().fill(0.0);
    }
    let [thresholds, input] = [(); 2].map(|()| Array1::from_shape_simple_fn(neurons, &mut draw));
    Matrix::new(weights.view(), coding)
        .unwrap()
        .with_thresholds(thresholds.view())
        .unwrap()
        .with_input(input.view())
        .unwrap()
}
