//! Each storage rule against its definition.

use hop_core::{Coding, Error, Hebb, Matrix, Memory, Network, Patterns, Random, Rule, State};
use ndarray::{Array2, ArrayView1, Axis, array};
use proptest::prelude::*;

use crate::support::{RULES, seeded};

fn largest_gap(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
    (a - b).fold(0.0, |largest, gap| largest.max(gap.abs()))
}

/// Storkey's weights after one more pattern, as his paper writes them.
fn storkey_step(weights: &Array2<f64>, xi: ArrayView1<'_, f64>) -> Array2<f64> {
    let neurons = xi.len();
    let field = |i: usize, j: usize| -> f64 {
        let others = (0..neurons).filter(|&k| k != i && k != j);
        others.map(|k| weights[[i, k]] * xi[k]).sum()
    };
    let change = |(i, j): (usize, usize)| xi[i] * xi[j] - xi[i] * field(j, i) - field(i, j) * xi[j];
    let mut next = weights + Array2::from_shape_fn(weights.dim(), change) / neurons as f64;
    next.diag_mut().fill(0.0);
    next
}

#[test]
fn example_a_energies() -> Result<(), Error> {
    let weights = array![[0., 1., 2.], [1., 0., -3.], [2., -3., 0.]];
    let thresholds = array![-5., 0., 3.];
    let network =
        Matrix::new(weights.view(), Coding::Binary)?.with_thresholds(thresholds.view())?;
    for (number, energy) in [0., 3., 0., 6., -5., -4., -6., -2.].into_iter().enumerate() {
        assert_eq!(network.energy_of(&format!("{number:03b}").parse()?)?, energy);
    }
    Ok(())
}

#[test]
fn forty_thousand_equal_patterns_do_not_wrap() {
    let pattern = State::random(70, &mut Random::new(0));
    let hebb = Hebb::new(Patterns::new(vec![pattern.clone(); 40_000]).unwrap());
    assert_eq!(hebb.weights::<i32>().unwrap()[[0, 69]].abs(), 40_000);
    assert!(matches!(hebb.weights::<i16>(), Err(Error::TooLarge { .. })));
    assert_eq!(hebb.energy_of(&pattern), Ok(-40_000.0 * 70.0 * 69.0 / 2.0));
    assert_eq!(hebb.is_stable(&pattern), Ok(true));
}

#[test]
fn the_mirrored_matrix_of_many_patterns_is_hebbs() {
    let patterns = Patterns::random(1030, 200, &mut Random::new(0)).unwrap();
    let rows = patterns.to_array::<f32>(Coding::Bipolar);
    let mut expected = rows.t().dot(&rows);
    expected.diag_mut().fill(0.0);
    assert_eq!(Hebb::new(patterns).weights::<f32>().unwrap(), expected);
}

#[test]
fn every_rule_takes_repeats_inverses_and_a_single_pattern() {
    let pattern = State::random(30, &mut Random::new(3));
    let single = Patterns::new([pattern.clone()]).unwrap();
    let dependent = Patterns::new([pattern.clone(), pattern.inverse(), pattern]).unwrap();
    for rule in RULES {
        assert_eq!(Memory::store(single.clone(), rule).unwrap().stable(), [true], "{rule}");
        assert_eq!(Memory::store(dependent.clone(), rule).unwrap().stable(), [true; 3], "{rule}");
    }
}

#[test]
fn projection_refuses_full_rank_and_names_dense() {
    let patterns = Patterns::random(40, 10, &mut Random::new(0)).unwrap();
    let error = Memory::store(patterns.clone(), Rule::Projection).unwrap_err();
    assert_eq!(error, Error::FullRank(10));
    assert!(error.to_string().contains("dense"));
    assert!(Memory::store(patterns, Rule::Margin).is_ok());
}

#[test]
fn storkey_in_blocks_equals_one_pattern_at_a_time() {
    let patterns = Patterns::random(300, 450, &mut Random::new(0)).unwrap();
    let mut expected = Array2::<f64>::zeros((450, 450));
    for pattern in patterns.to_array::<f64>(Coding::Bipolar).rows() {
        let fields = expected.dot(&pattern);
        for ((i, j), weight) in expected.indexed_iter_mut() {
            let cross_terms = pattern[i] * fields[j] + fields[i] * pattern[j] - 2.0 * *weight;
            *weight += (pattern[i] * pattern[j] - cross_terms) / 450.0;
        }
        expected.diag_mut().fill(0.0);
    }
    let memory = Memory::store(patterns, Rule::Storkey).unwrap();
    assert!(largest_gap(&memory.network().weights().unwrap(), &expected) < 1e-12);
}

#[test]
fn guarantees_follow_the_weights() {
    let promises = |weights: Array2<f64>| {
        let guarantee = Matrix::new(weights.view(), Coding::Bipolar).unwrap().guarantee();
        [guarantee.async_fixed_point, guarantee.sync_two_cycle, guarantee.sync_fixed_point]
    };
    assert_eq!(promises(array![[0., 1.], [1., 0.]]), [true, true, false]);
    assert_eq!(promises(array![[1., 1.], [1., 1.]]), [true, true, true]);
    assert_eq!(promises(array![[1., 2.], [2., 1.]]), [true, true, false]);
    assert_eq!(promises(array![[-1., 1.], [1., 0.]]), [false, true, false]);
    assert_eq!(promises(array![[0., 1.], [-1., 0.]]), [false, false, false]);
}

#[test]
fn a_weight_that_is_not_a_number_is_refused() {
    let refused = Matrix::new(array![[f64::NAN]].view(), Coding::Bipolar);
    assert!(matches!(refused, Err(Error::NotFinite { .. })));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn hebb_is_the_sum_of_outer_products(seed: u64, neurons in 1..150_usize, count in 1..300_usize) {
        let patterns = Patterns::random(count, neurons, &mut Random::new(seed))?;
        let rows = patterns.to_array::<f64>(Coding::Bipolar);
        let mut expected = rows.t().dot(&rows);
        expected.diag_mut().fill(0.0);
        prop_assert_eq!(Hebb::new(patterns).weights::<f64>()?, expected);
    }

    #[test]
    fn storkey_follows_its_definition(seed: u64, neurons in 2..12_usize, count in 1..6_usize) {
        let patterns = Patterns::random(count, neurons, &mut Random::new(seed))?;
        let mut expected = Array2::zeros((neurons, neurons));
        for pattern in patterns.to_array::<f64>(Coding::Bipolar).rows() {
            expected = storkey_step(&expected, pattern);
        }
        let memory = Memory::store(patterns, Rule::Storkey)?;
        prop_assert!(largest_gap(&memory.network().weights()?, &expected) < 1e-12);
        prop_assert!(memory.network().guarantee().async_fixed_point);
    }

    #[test]
    fn projection_matches_gram_schmidt(
        seed: u64,
        neurons in 20..300_usize,
        count in 1..15_usize,
        copies in 1..25_usize,
    ) {
        let distinct = Patterns::random(count, neurons, &mut Random::new(seed))?;
        let mut expected = Array2::<f64>::zeros((neurons, neurons));
        for pattern in distinct.to_array::<f64>(Coding::Bipolar).rows() {
            let residual = (&pattern - &expected.dot(&pattern)).insert_axis(Axis(1));
            expected = expected + residual.dot(&residual.t()) / residual.pow2().sum();
        }
        expected.diag_mut().fill(0.0);
        let repeated = Patterns::new((0..copies).flat_map(|_| distinct.iter()))?;
        let memory = Memory::store(repeated, Rule::Projection)?;
        prop_assert!(largest_gap(&memory.network().weights()?, &expected) < 1e-9);
    }
}
