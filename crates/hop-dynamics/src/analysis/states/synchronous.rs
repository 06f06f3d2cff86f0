//! Attractors of synchronous updates, where each state has one successor.

use hop_core::{Observer, Result, checkpoint};

use super::census::{Attractor, Census};
use super::table::Table;

/// Takes the place of a cycle's index for a state that no path has reached.
const UNSEEN: u32 = u32::MAX;

/// Takes the place of a cycle's index for a state on the path that is being followed.
const ON_PATH: u32 = u32::MAX - 1;

/// The start states between calls of the observer: about a millisecond of work.
const STATES_PER_REPORT: usize = 1 << 16;

/// A cycle, or a fixed point as a cycle of one state.
struct Cycle {
    lowest_state: u32,
    basin: u64,
}

/// Follows each state until it meets a state whose cycle is known, or its own path.
pub(super) fn census(table: &Table, observer: Observer<'_>) -> Result<Census> {
    let mut cycle_of = vec![UNSEEN; table.states()];
    let mut cycles: Vec<Cycle> = Vec::new();
    let mut path = Vec::new();
    for start in 0..table.states() {
        if start % STATES_PER_REPORT == 0 {
            checkpoint(observer, start as f64 / table.states() as f64)?;
        }
        let mut state = start as u32;
        while cycle_of[state as usize] == UNSEEN {
            cycle_of[state as usize] = ON_PATH;
            path.push(state);
            state = successor(table, state);
        }
        let mut index = cycle_of[state as usize];
        if index == ON_PATH {
            index = cycles.len() as u32;
            cycles.push(Cycle { lowest_state: table.lowest(cycle_from(table, state)), basin: 0 });
        }
        cycles[index as usize].basin += path.len() as u64;
        for visited in path.drain(..) {
            cycle_of[visited as usize] = index;
        }
    }

    let count = cycles.len();
    table.keep_lowest(&mut cycles, |cycle| cycle.lowest_state);
    let describe = |cycle: Cycle| Attractor {
        states: cycle_from(table, cycle.lowest_state).collect(),
        basin: cycle.basin,
        energy: table.energies[cycle.lowest_state as usize],
    };
    Ok(Census { count, attractors: cycles.into_iter().map(describe).collect() })
}

fn successor(table: &Table, state: u32) -> u32 {
    state ^ table.unstable[state as usize]
}

/// The states of the cycle that `first` is on, in the order that they are run.
fn cycle_from(table: &Table, first: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(first), move |&state| {
        let next = successor(table, state);
        (next != first).then_some(next)
    })
}
