//! Forced swaps: the best one that undoes no recent move (Taillard's robust tabu search).

use hop_core::Random;

use super::network::Network;
use crate::local::pace::Pace;
use crate::local::swaps::Swaps;

/// A facility is drawn to a location that it has not left for this many steps for each neuron, so
/// that the search cannot stay in one valley.
const STEPS_UNTIL_OVERDUE: u64 = 4;

/// Runs until the pace says to stop. A facility keeps away from a location that it has left for a
/// random time of up to `longest_tenure` steps.
pub(super) fn run(
    network: &mut Network<'_>,
    longest_tenure: usize,
    pace: &mut Pace<'_>,
    random: &mut Random,
) {
    let size = network.items();
    let neurons = size * size;
    // For each facility at each location, the step until which it may not return.
    let mut barred_until = vec![0_u64; neurons];
    let mut step = 0;
    while pace.fraction(network.work, network.best.score).is_some() {
        step += 1;
        let overdue = overdue_swap(network, &barred_until, step);
        let Some([first, second]) = overdue.or_else(|| best_swap(network, &barred_until, step))
        else {
            continue;
        };
        for facility in [first, second] {
            let tenure = 1 + random.below(longest_tenure) as u64;
            barred_until[facility * size + network.locations[facility]] = step + tenure;
        }
        network.swap(first, second);
    }
}

/// Each step looks at one neuron, in turn, for a facility that is overdue at a location.
fn overdue_swap(network: &Network<'_>, barred_until: &[u64], step: u64) -> Option<[usize; 2]> {
    let size = network.items();
    let neuron = (step % barred_until.len() as u64) as usize;
    if barred_until[neuron] + STEPS_UNTIL_OVERDUE * barred_until.len() as u64 > step {
        return None;
    }
    let facility = neuron / size;
    let occupant = network.locations.iter().position(|&location| location == neuron % size)?;
    (occupant != facility).then_some([facility, occupant])
}

fn best_swap(network: &mut Network<'_>, barred_until: &[u64], step: u64) -> Option<[usize; 2]> {
    let size = network.items();
    let record_change = network.best.score.cost - network.cost;
    let mut best = None;
    let mut least_change = f64::INFINITY;
    for first in 0..size {
        for second in first + 1..size {
            let change = network.change(first, second);
            if change >= least_change {
                continue;
            }
            let may_move = |facility: usize, other: usize| {
                barred_until[facility * size + network.locations[other]] < step
            };
            if change < record_change || may_move(first, second) || may_move(second, first) {
                least_change = change;
                best = Some([first, second]);
            }
        }
    }
    network.work += (size * size / 2) as u64;
    best
}
