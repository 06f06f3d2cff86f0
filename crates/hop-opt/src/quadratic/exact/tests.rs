//! Enumeration and reductions against brute force.

use std::ops::ControlFlow;

use hop_core::{Network, Random, Sparse, State};
use ndarray::Array1;

use super::enumerate::ground_state;
use super::reduce::Reduction;
use super::unfrustrated::unfrustrated_state;
use crate::quadratic::tests::support::{all_states, levels, lowest_energy, random_network};

#[test]
fn enumeration_finds_the_lowest_energy_alike_at_every_level() {
    for neurons in 1..=15 {
        let network = random_network(neurons, 0.7, &mut Random::new(neurons as u64));
        let states: Vec<State> =
            levels().into_iter().map(|at| ground_state(&network, at)).collect();
        assert_eq!(network.energy_of(&states[0]).unwrap(), lowest_energy(&network));
        assert!(states.iter().all(|state| *state == states[0]));
    }
}

#[test]
fn a_reduction_keeps_the_ground_state_and_accounts_for_every_energy() {
    let mut partly_reduced = 0;
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let network = random_network(11, 0.1 + 0.5 * random.unit(), random);
        let Some(reduction) = Reduction::of(&network).unwrap() else { continue };
        let left = reduction.network.as_ref().map_or(0, Sparse::neurons);
        partly_reduced += usize::from(left > 0);

        let mut lowest = f64::INFINITY;
        for state in all_states(left) {
            let reduced_energy =
                reduction.network.as_ref().map_or(0.0, |it| it.energy_of(&state).unwrap());
            let whole = reduction.restore(&state);
            let energy = network.energy_of(&whole).unwrap();
            assert_eq!(energy, reduced_energy + reduction.energy_offset, "{seed}");
            assert_eq!(reduction.project(&whole), state);
            lowest = lowest.min(energy);
        }
        assert_eq!(lowest, lowest_energy(&network), "{seed}");
    }
    assert!(partly_reduced > 100, "{partly_reduced}");
}

#[test]
fn a_long_ring_and_a_star_with_biases_vanish() {
    const NEURONS: usize = 20_000;
    let ring = (0..NEURONS).map(|neuron| (neuron, (neuron + 1) % NEURONS, -1.0));
    let spokes = (1..NEURONS).map(|leaf| (0, leaf, 1.0));
    let biases = Array1::from_elem(NEURONS, 0.5);
    for network in [Sparse::new(biases.view(), ring), Sparse::new(biases.view(), spokes)] {
        assert!(Reduction::of(&network.unwrap()).unwrap().unwrap().network.is_none());
    }
}

#[test]
fn a_reduction_that_is_stopped_stays_exact_or_is_dropped() {
    let stopped_on_a_ring = |neurons: usize| {
        let ring = (0..neurons).map(|neuron| (neuron, (neuron + 1) % neurons, -1.0));
        let network = Sparse::new(Array1::zeros(neurons).view(), ring).unwrap();
        let reduction = Reduction::until(&network, || ControlFlow::Break(())).unwrap()?;
        let smaller = reduction.network.as_ref().expect("some neurons are left");
        let state = State::low(smaller.neurons());
        let energy = network.energy_of(&reduction.restore(&state)).unwrap();
        assert_eq!(energy, smaller.energy_of(&state).unwrap() + reduction.energy_offset);
        Some(smaller.neurons())
    };
    assert!(stopped_on_a_ring(200_000).is_some_and(|left| left <= 100_000));
    assert_eq!(stopped_on_a_ring(400_000), None);
}

#[test]
fn a_state_is_found_exactly_if_one_satisfies_every_term() {
    let mut found = 0;
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let mut term = |chance: usize| [1.0, -2.0, 0.0][random.below(chance).min(2)];
        let biases = ndarray::Array1::from_shape_fn(7, |_| term(12));
        let pairs: Vec<_> = (0..7)
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .map(|(a, b)| (a, b, term(6)))
            .collect();
        let sizes = pairs.iter().map(|&(_, _, weight)| weight).chain(biases.iter().copied());
        let floor = -sizes.map(f64::abs).sum::<f64>();
        let network = hop_core::Sparse::new(biases.view(), pairs).unwrap();

        let energy = |state| network.energy_of(&state).unwrap();
        let is_reachable = all_states(7).any(|state| energy(state) == floor);
        assert_eq!(unfrustrated_state(&network).map(energy), is_reachable.then_some(floor));
        found += usize::from(is_reachable);
    }
    assert!((30..270).contains(&found));
}
