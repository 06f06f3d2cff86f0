//! Attractors of synchronous updates, where each state has one successor.

use super::{Attractor, Census, StateSpace};

const UNSEEN: u32 = u32::MAX;
const ON_PATH: u32 = u32::MAX - 1;

pub(super) fn census(space: &StateSpace) -> Census {
    let next = |state: u32| state ^ space.restless[state as usize];
    let cycle_from = |first: u32| {
        std::iter::successors(Some(first), move |&state| {
            Some(next(state)).filter(|&state| state != first)
        })
    };
    let mut cycle_of = vec![UNSEEN; space.restless.len()];
    // For each cycle, its lowest state and its basin.
    let mut cycles: Vec<(u32, u64)> = Vec::new();
    let mut path = Vec::new();
    for mut state in 0..cycle_of.len() as u32 {
        while cycle_of[state as usize] == UNSEEN {
            cycle_of[state as usize] = ON_PATH;
            path.push(state);
            state = next(state);
        }
        if cycle_of[state as usize] == ON_PATH {
            cycle_of[state as usize] = cycles.len() as u32;
            cycles.push((
                cycle_from(state).min_by(|&a, &b| space.by_energy(a, b)).unwrap_or(state),
                0,
            ));
        }
        let cycle = cycle_of[state as usize];
        cycles[cycle as usize].1 += path.len() as u64;
        path.drain(..).for_each(|state| cycle_of[state as usize] = cycle);
    }
    let count = cycles.len();
    space.keep_lowest(&mut cycles, |&(lowest, _)| lowest);
    let attractor = |(lowest, basin)| Attractor {
        states: cycle_from(lowest).collect(),
        basin,
        energy: space.energies[lowest as usize],
    };
    Census { count, attractors: cycles.into_iter().map(attractor).collect() }
}
