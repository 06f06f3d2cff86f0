//! The state space against a worked example and a plain search.

use std::collections::BTreeSet;

use hop_dynamics::analysis::states::StateSpace;
use hop_dynamics::{Coding, Error, Matrix, Random, Tie, Update, unobserved};
use ndarray::array;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{random_matrix, seeded};

/// The state that each of three neurons leads to, in rising order.
fn three_successors(space: &StateSpace, state: u32) -> Vec<u32> {
    let mut successors = Vec::new();
    for (next, probability) in space.transitions(state) {
        successors.extend(vec![next; (3.0 * probability) as usize]);
    }
    successors.sort();
    successors
}

fn reachable(space: &StateSpace, start: u32) -> BTreeSet<u32> {
    let mut seen = BTreeSet::from([start]);
    let mut stack = vec![start];
    while let Some(state) = stack.pop() {
        for (next, _) in space.transitions(state) {
            if seen.insert(next) {
                stack.push(next);
            }
        }
    }
    seen
}

#[test]
fn example_a() -> Result<(), Error> {
    let weights = array![[0., 1., 2.], [1., 0., -3.], [2., -3., 0.]];
    let thresholds = array![-5., 0., 3.];
    let network =
        Matrix::new(weights.view(), Coding::Binary)?.with_thresholds(thresholds.view())?;
    let when_ties_go_low = [
        [0b000, 0b000, 0b100],
        [0b000, 0b001, 0b101],
        [0b000, 0b010, 0b110],
        [0b001, 0b010, 0b111],
        [0b100, 0b100, 0b110],
        [0b100, 0b101, 0b101],
        [0b110, 0b110, 0b110],
        [0b101, 0b110, 0b111],
    ];
    let mut when_ties_keep = when_ties_go_low;
    when_ties_keep[0b010] = [0b010, 0b010, 0b110];

    for (tie, table) in [(Tie::Low, when_ties_go_low), (Tie::Keep, when_ties_keep)] {
        let space = StateSpace::new(&network, Update::Async, tie, &unobserved)?;
        assert_eq!(space.energies(), [0., 3., 0., 6., -5., -4., -6., -2.]);
        for (state, expected) in (0..).zip(table) {
            assert_eq!(three_successors(&space, state), expected, "{state:03b}");
        }
        let census = space.attractors(&unobserved)?;
        assert_eq!(census.count, 1);
        assert_eq!(census.attractors[0].states, [0b110]);
        assert_eq!(census.attractors[0].basin, 8);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn attractors_and_basins_match_a_plain_search(
        seed: u64,
        neurons in 1..9_usize,
        symmetric: bool,
        update in select(vec![Update::Async, Update::Sync]),
    ) {
        let network = random_matrix(neurons, symmetric, Coding::Bipolar, &mut Random::new(seed));
        let space = StateSpace::new(&network, update, Tie::Keep, &unobserved)?;
        let futures: Vec<_> = (0..1 << neurons).map(|start| reachable(&space, start)).collect();
        let mut expected = BTreeSet::new();
        for future in &futures {
            let is_attractor = future.iter().all(|&state| futures[state as usize] == *future);
            if is_attractor {
                let basin = futures.iter().filter(|other| other.is_superset(future)).count();
                expected.insert((future.clone(), basin as u64));
            }
        }

        let census = space.attractors(&unobserved)?;
        prop_assert_eq!(census.count, expected.len());
        let mut found = BTreeSet::new();
        for attractor in census.attractors {
            found.insert((BTreeSet::from_iter(attractor.states), attractor.basin));
        }
        prop_assert_eq!(found, expected);
    }
}
