//! What several test files share.

use std::ops::ControlFlow;
use std::sync::Mutex;

use hop_dynamics::{
    Coding, Cue, Matrix, Moment, Network, Patterns, Random, Recall, Settings, State, Status, trace,
};
use ndarray::{Array1, Array2};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn cue(bits: &str) -> Cue {
    bits.parse::<State>().unwrap().into()
}

pub fn patterns(rows: &[&str]) -> Patterns {
    Patterns::new(rows.iter().map(|row| row.parse().unwrap())).unwrap()
}

pub fn bipolar(weights: Array2<f64>) -> Matrix {
    Matrix::new(weights.view(), Coding::Bipolar).unwrap()
}

/// Small whole numbers, so that ties are common. Symmetric weights get a zero diagonal.
pub fn random_matrix(
    neurons: usize,
    symmetric: bool,
    coding: Coding,
    random: &mut Random,
) -> Matrix {
    let mut draw = || random.below(5) as f64 - 2.0;
    let mut weights = Array2::from_shape_simple_fn((neurons, neurons), &mut draw);
    if symmetric {
        weights = &weights + &weights.t();
        weights.diag_mut().fill(0.0);
    }
    let thresholds = Array1::from_shape_simple_fn(neurons, &mut draw);
    let input = Array1::from_shape_simple_fn(neurons, &mut draw);
    Matrix::new(weights.view(), coding)
        .and_then(|matrix| matrix.with_thresholds(thresholds.view()))
        .and_then(|matrix| matrix.with_input(input.view()))
        .unwrap()
}

/// A random cue in which about a fifth of the neurons are unknown, and a fifth clamped.
pub fn partial_cue(neurons: usize, random: &mut Random) -> Cue {
    let mut a_fifth = || State::from_iter((0..neurons).map(|_| random.below(5) == 0));
    let unknown = a_fifth();
    let clamped = a_fifth();
    let cue = Cue::from(State::random(neurons, random));
    cue.with_unknown(&unknown).unwrap().with_clamped(&clamped).unwrap()
}

/// Runs a cue, and shows each moment to `see`.
pub fn watch(
    network: &impl Network,
    cue: &Cue,
    settings: &Settings,
    see: impl FnMut(&dyn Moment) + Send,
) -> Recall {
    let see = Mutex::new(see);
    let observer = |status: Status<'_>| {
        see.lock().unwrap()(status.moment.unwrap());
        ControlFlow::Continue(())
    };
    trace(network, cue, settings, &observer).unwrap()
}
