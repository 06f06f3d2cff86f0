//! Storage rules and states against their definitions.

use hop_core::{
    Coding, Cue, Error, Hebb, Matrix, Memory, Network, Patterns, Projection, Random, Rule, State,
};
use ndarray::{Array2, array};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn largest_gap(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
    (a - b).fold(0.0, |largest, gap| largest.max(gap.abs()))
}

#[test]
fn example_a_energies() {
    let weights = array![[0., 1., 2.], [1., 0., -3.], [2., -3., 0.]];
    let network = Matrix::new(weights.view(), Coding::Binary)
        .unwrap()
        .with_thresholds(array![-5., 0., 3.].view())
        .unwrap();
    let energies: Vec<f64> =
        (0..8).map(|n| network.energy_of(&format!("{n:03b}").parse().unwrap()).unwrap()).collect();
    assert_eq!(energies, [0., 3., 0., 6., -5., -4., -6., -2.]);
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
fn every_rule_takes_repeats_inverses_and_a_single_pattern() {
    let pattern = State::random(30, &mut Random::new(3));
    for rule in [Rule::Hebb, Rule::Storkey, Rule::Projection, Rule::Margin, Rule::DENSE] {
        for states in
            [vec![pattern.clone()], vec![pattern.clone(), pattern.inverse(), pattern.clone()]]
        {
            let memory = Memory::store(Patterns::new(states).unwrap(), rule).unwrap();
            assert!(memory.stable().iter().all(|&stable| stable), "{rule}");
        }
    }
}

#[test]
fn projection_refuses_full_rank_and_names_dense() {
    let patterns = Patterns::random(40, 10, &mut Random::new(0)).unwrap();
    assert!(Projection::new(&patterns).unwrap_err().to_string().contains("dense"));
    assert!(Memory::store(patterns, Rule::Margin).is_ok());
}

#[test]
fn removing_a_pattern_undoes_adding_it() {
    let random = &mut Random::new(0);
    let mut memory = Memory::store(Patterns::random(3, 20, random).unwrap(), Rule::Hebb).unwrap();
    let (before, extra) = (memory.network().weights(), State::random(20, random));
    memory.add([extra.clone()]).unwrap();
    assert_ne!(memory.network().weights(), before);
    assert_eq!(memory.remove(3), Ok(extra));
    assert_eq!(memory.network().weights(), before);
    assert!(memory.add([State::low(21)]).is_err() && memory.remove(3).is_err());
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
    assert!(Matrix::new(array![[f64::NAN]].view(), Coding::Bipolar).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn hebb_is_the_sum_of_outer_products(seed: u64, neurons in 1..150_usize, count in 1..300_usize) {
        let patterns = Patterns::random(count, neurons, &mut Random::new(seed))?;
        let xi = patterns.to_array::<f64>(Coding::Bipolar);
        prop_assert_eq!(Hebb::new(patterns).weights::<f64>()?, xi.t().dot(&xi) - Array2::<f64>::eye(neurons) * count as f64);
    }

    #[test]
    fn storkey_follows_its_definition(seed: u64, n in 2..12_usize, count in 1..6_usize) {
        let patterns = Patterns::random(count, n, &mut Random::new(seed))?;
        let mut w = Array2::<f64>::zeros((n, n));
        for xi in patterns.to_array::<f64>(Coding::Bipolar).rows() {
            let h = |i, j| (0..n).filter(|&k| k != i && k != j).map(|k| w[[i, k]] * xi[k]).sum::<f64>();
            w = Array2::from_shape_fn((n, n), |(i, j)| {
                if i == j { 0.0 } else { w[[i, j]] + (xi[i] * xi[j] - xi[i] * h(j, i) - h(i, j) * xi[j]) / n as f64 }
            });
        }
        let memory = Memory::store(patterns, Rule::Storkey)?;
        prop_assert!(largest_gap(&memory.network().weights()?, &w) < 1e-12);
        prop_assert!(memory.network().guarantee().async_fixed_point);
    }

    #[test]
    fn projection_matches_gram_schmidt(seed: u64, neurons in 20..300_usize, count in 1..15_usize, copies in 1..25_usize) {
        let distinct = Patterns::random(count, neurons, &mut Random::new(seed))?;
        let mut projector = Array2::<f64>::zeros((neurons, neurons));
        for xi in distinct.to_array::<f64>(Coding::Bipolar).rows() {
            let rest = (&xi - &projector.dot(&xi)).insert_axis(ndarray::Axis(1));
            projector = projector + rest.dot(&rest.t()) / rest.pow2().sum();
        }
        projector.diag_mut().fill(0.0);
        let repeated = Patterns::new((0..copies).flat_map(|_| distinct.iter()))?;
        prop_assert!(largest_gap(&Projection::new(&repeated)?.weights()?, &projector) < 1e-9);
    }

    #[test]
    fn states_slice_and_join_like_vectors(bits: Vec<bool>, more in prop::collection::vec(any::<bool>(), 0..200)) {
        let joined = State::from_iter(bits.clone()).join(&State::from_iter(more.clone()));
        prop_assert_eq!(joined.iter().collect::<Vec<_>>(), [bits.clone(), more.clone()].concat());
        prop_assert_eq!(joined.slice(bits.len()..joined.len()), State::from_iter(more));
    }

    #[test]
    fn noise_flips_an_exact_share_of_the_known_bits(seed: u64, neurons in 1..300_usize, share in 0.0..=1.0) {
        let random = &mut Random::new(seed);
        let cue = Cue::from(State::random(neurons, random)).with_unknown(&State::random(neurons, random))?;
        let noisy = cue.clone().with_noise(share, random)?;
        let flipped = cue.spins().iter().zip(noisy.spins().iter()).filter(|(a, b)| a * b < 0).count();
        prop_assert_eq!(flipped as f64, (share * cue.spins().known().count_ones() as f64).round());
        prop_assert_eq!(noisy.spins().known(), cue.spins().known());
    }
}

#[test]
fn stability_is_the_same_however_it_is_counted() {
    let random = &mut Random::new(0);
    let base = Cue::from(State::random(12, random));
    let alike: Vec<State> = (0..300)
        .map(|index| {
            base.clone()
                .with_noise(f64::from(index % 4) / 12.0, random)
                .unwrap()
                .spins()
                .state()
                .clone()
        })
        .collect();
    for rule in
        [Rule::Hebb, Rule::DENSE, Rule::Dense(hop_core::Interaction::Exponential { beta: 1.0 })]
    {
        let memory = Memory::store(Patterns::new(alike.clone()).unwrap(), rule).unwrap();
        let one_by_one = |state: &State| {
            let spins = state.clone().into();
            let network = memory.network();
            let cache = network.cache(&spins);
            (0..12)
                .all(|neuron| network.sign(&cache, &spins, neuron) as i8 * spins.get(neuron) >= 0)
        };
        assert_eq!(memory.stable(), alike.iter().map(one_by_one).collect::<Vec<_>>(), "{rule}");
    }
}
