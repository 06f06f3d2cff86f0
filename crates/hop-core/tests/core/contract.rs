//! The contract of `Network`, for every kind, on patterns that are as close as can be.

use hop_core::{
    Coding, Cue, Dense, Interaction, Memory, Network, Patterns, Random, Signs, Sparse, Spins, State,
};
use ndarray::Array1;
use proptest::prelude::*;

use crate::support::{RULES, close_states, seeded};

const INTERACTIONS: [Interaction; 4] = [
    Interaction::DEFAULT,
    Interaction::Exponential { beta: 0.3 },
    Interaction::Power { degree: 3 },
    Interaction::Power { degree: 40 },
];

/// Takes one cache through the states a neuron at a time, and checks it after every change.
///
/// The run starts with half the neurons unknown. `energy` is the truth for complete states.
fn assert_keeps_the_contract(
    network: &impl Network,
    states: &[State],
    energy: impl Fn(&State) -> f64,
) {
    let neurons = network.neurons();
    let unknown = (0..neurons).map(|neuron| neuron % 2 == 0).collect();
    let mut spins = Cue::from(states[0].clone()).with_unknown(&unknown).unwrap().spins().clone();
    let mut cache = network.cache(&spins);
    for state in states {
        for neuron in 0..neurons {
            let old = spins.get(neuron);
            spins.set(neuron, state.get(neuron));
            if spins.get(neuron) != old {
                network.shift(&mut cache, &spins, neuron, old);
                assert_signs_follow_fields(network, &mut cache, &spins);
            }
        }
        assert_close(network.energy(&cache, &spins), energy(state));
        for neuron in 0..neurons {
            let saving = energy(&with(state, neuron, false)) - energy(&with(state, neuron, true));
            assert_close(network.field(&cache, &spins, neuron), saving / 2.0);
        }
    }
}

fn assert_signs_follow_fields<N: Network>(network: &N, cache: &mut N::Cache, spins: &Spins) {
    let neurons = 0..network.neurons();
    let fields: Vec<f64> =
        neurons.clone().map(|neuron| network.field(cache, spins, neuron)).collect();
    for (neuron, field) in fields.iter().enumerate() {
        assert_eq!(Some(network.sign(cache, spins, neuron)), field.partial_cmp(&0.0));
    }
    if let Some(snapshot) = network.snapshot(cache, spins) {
        for (neuron, field) in fields.iter().enumerate() {
            let estimate = f64::from(snapshot.get(neuron).unwrap());
            assert!((estimate - field).abs() <= f64::from(snapshot.error()));
        }
    }
    if let Some(signs) = network.survey(cache, spins, neurons) {
        assert_eq!(signs, Signs::of(&fields));
    }
}

fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-8 * (1.0 + expected.abs()), "{found} is not {expected}");
}

fn with(state: &State, neuron: usize, high: bool) -> State {
    let mut state = state.clone();
    state.set(neuron, high);
    state
}

fn vector(state: &State) -> Array1<f64> {
    state.to_array(Coding::Bipolar).mapv(f64::from)
}

/// `-F⁻¹(Σ F(ξ·s))`, with no care for speed or overflow.
fn dense_energy(patterns: &[State], interaction: Interaction, state: &State) -> f64 {
    let overlaps: Array1<f64> =
        patterns.iter().map(|pattern| vector(pattern).dot(&vector(state))).collect();
    match interaction {
        Interaction::Exponential { beta } => -(beta * overlaps).exp().sum().ln() / beta,
        Interaction::Power { degree } => {
            let terms = overlaps.mapv(|overlap| overlap.max(0.0).powi(degree.into()));
            -terms.sum().powf(1.0 / f64::from(degree))
        }
    }
}

#[test]
fn a_faint_dense_field_in_a_large_network_keeps_its_sign() {
    // Two patterns cancel in the first neuron, and a third, four bits further, tips it by 1e-11.
    let low = State::low(1 << 20);
    let first_high = with(&low, 0, true);
    let far = State::from_words(vec![0b11111], low.len());
    let patterns = Patterns::new([low.clone(), first_high, far]).unwrap();
    let dense = Dense::new(patterns, Interaction::DEFAULT).unwrap();
    let spins = Spins::from(low);
    let cache = dense.cache(&spins);
    assert!(dense.sign(&cache, &spins, 0).is_gt());
    assert!(dense.field(&cache, &spins, 0) > 0.0);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn dense_memory_keeps_the_contract(seed: u64, neurons in 4..70_usize, count in 1..10_usize) {
        let random = &mut Random::new(seed);
        let patterns = close_states(count, neurons, random);
        let mut states = patterns.clone();
        states.push(State::random(neurons, random));
        for interaction in INTERACTIONS {
            let dense = Dense::new(Patterns::new(patterns.clone())?, interaction)?;
            let energy = |state: &State| dense_energy(&patterns, interaction, state);
            assert_keeps_the_contract(&dense, &states, energy);
        }
    }

    #[test]
    fn pairwise_rules_keep_the_contract(seed: u64, neurons in 12..70_usize, count in 1..10_usize) {
        let random = &mut Random::new(seed);
        let mut states = close_states(count, neurons, random);
        let patterns = Patterns::new(states.clone())?;
        states.push(State::random(neurons, random));
        for rule in RULES {
            let memory = Memory::store(patterns.clone(), rule)?;
            let Ok(pairwise) = memory.network().pairwise() else { continue };
            let weights = memory.network().weights()?;
            let biases = Array1::from_shape_fn(neurons, |neuron| pairwise.bias(neuron));
            let energy = |state: &State| {
                let spins = vector(state);
                -spins.dot(&weights.dot(&spins)) / 2.0 - biases.dot(&spins)
            };
            assert_keeps_the_contract(memory.network(), &states, energy);
        }
    }

    #[test]
    fn sparse_weights_keep_the_contract(seed: u64, neurons in 4..40_usize) {
        let random = &mut Random::new(seed);
        let biases = Array1::from_shape_fn(neurons, |_| random.normal());
        let link = |neuron| (random.below(neuron), neuron, random.normal());
        let links: Vec<_> = (1..neurons).chain(1..neurons).map(link).collect();
        let energy = |state: &State| {
            let spins = vector(state);
            let bonds: f64 = links.iter().map(|&(a, b, weight)| weight * spins[a] * spins[b]).sum();
            -bonds - biases.dot(&spins)
        };
        let sparse = Sparse::new(biases.view(), links.clone())?;
        assert_keeps_the_contract(&sparse, &close_states(8, neurons, random), energy);
    }
}
