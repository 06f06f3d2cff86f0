//! Moves of many neurons: one is forced, and each row that breaks fires the neuron that mends it best.
//!
//! This moves an item between full bins, reroutes a path, or trades one neuron for those that block it.

use super::flips::random_move;
use crate::constrained::network::{BrokenRow, Move, Network};
use crate::local::thermostat::Thermostat;

/// The most moves in a cascade are drawn from 2 up to 2 to this power, with each power as likely.
const DEPTH_ORDERS: usize = 5;

/// The draws in which a high neuron is looked for. In a sparse state, the few high ones matter most.
const DRAWS_FOR_A_HIGH_NEURON: usize = 32;

/// The neurons for which one cascade is run between two steps of the constraint neurons.
const NEURONS_FOR_A_CASCADE: usize = 16;

pub(super) struct Cascades {
    moves: Vec<Move>,
    /// Whether each neuron is part of the present cascade, and so may not move again.
    is_clamped: Vec<bool>,
    /// The rows of groups that the present cascade has broken. They are mended first.
    open_groups: Vec<usize>,
}

impl Cascades {
    pub(super) fn new(neurons: usize) -> Self {
        Self { moves: Vec::new(), open_groups: Vec::new(), is_clamped: vec![false; neurons] }
    }

    /// Runs as many cascades as stand for a sweep, unless `goes_on` stops them.
    pub(super) fn sweep(
        &mut self,
        network: &mut Network<'_>,
        thermostat: &mut Thermostat,
        mut goes_on: impl FnMut(&Network<'_>) -> bool,
    ) {
        for _ in 0..self.is_clamped.len().div_ceil(NEURONS_FOR_A_CASCADE) {
            self.propose(network, thermostat);
            if !goes_on(network) {
                return;
            }
        }
    }

    /// Runs one cascade until Metropolis's rule takes it, or else undoes it.
    fn propose(&mut self, network: &mut Network<'_>, thermostat: &mut Thermostat) {
        let threshold = thermostat.threshold();
        let depth = 2 << thermostat.random.below(DEPTH_ORDERS);
        let trigger = trigger(network, thermostat);
        let mut next = Some(random_move(network, trigger, &mut thermostat.random));
        let mut change = 0.0;
        let mut is_taken = false;
        while let Some(step) = next {
            change += network.change(step);
            let is_last = self.moves.len() + 1 >= depth;
            if is_last && change >= threshold {
                break;
            }
            network.apply(step);
            self.is_clamped[step.neuron] = true;
            self.moves.push(step);
            self.open_groups.extend(network.counters.held_rows(step.neuron));
            self.open_groups.retain(|&row| network.counters.is_broken(row));
            if self.open_groups.is_empty() {
                network.note_state();
                is_taken = change < threshold;
            }
            if is_taken {
                thermostat.note_taken(change);
            }
            next = if is_taken || is_last { None } else { self.best_repair(network, thermostat) };
        }
        self.open_groups.clear();
        while let Some(Move { neuron, step }) = self.moves.pop() {
            self.is_clamped[neuron] = false;
            if !is_taken {
                network.apply(Move { neuron, step: -step });
            }
        }
        network.work += 20;
    }

    fn best_repair(&self, network: &mut Network<'_>, thermostat: &mut Thermostat) -> Option<Move> {
        let noise = thermostat.temperature();
        let random = &mut thermostat.random;
        let row = match self.open_groups.last() {
            Some(&row) => BrokenRow::Counting(row),
            None => network.latest_broken_row(random.below(2) == 0)?,
        };
        let mut best = None;
        let mut least_change = f64::INFINITY;
        let mut judged = 0;
        let looked_at = network.repairs(row, |repair| {
            if self.is_clamped[repair.neuron] {
                return;
            }
            let change = network.change(repair) + noise * random.unit();
            judged += 1;
            if change < least_change {
                least_change = change;
                best = Some(repair);
            }
        });
        network.work += looked_at as u64 + judged * (2 + network.wiring.proposal_work());
        best
    }
}

/// Any neuron half of the time, and otherwise a high one.
fn trigger(network: &Network<'_>, thermostat: &mut Thermostat) -> usize {
    let random = &mut thermostat.random;
    let neurons = network.wiring.neurons();
    let mut neuron = random.below(neurons);
    if random.below(2) == 0 {
        for _ in 0..DRAWS_FOR_A_HIGH_NEURON {
            if network.value(neuron) != 0.0 {
                break;
            }
            neuron = random.below(neurons);
        }
    }
    neuron
}
