//! The moves of one neuron.

use hop_core::Random;

use crate::constrained::network::{Move, Network};
use crate::local::thermostat::Thermostat;

/// Proposes a flip of each of these neurons, and tells `note` what it would change.
pub(super) fn sweep_bits(
    bits: &[u32],
    network: &mut Network<'_>,
    thermostat: &mut Thermostat,
    mut note: impl FnMut(usize, f64),
) {
    let wiring = network.wiring;
    let has_capacities = wiring.capacity_rows() > 0;
    for neuron in bits.iter().map(|&neuron| neuron as usize) {
        let change = if has_capacities {
            network.change(network.flip_of(neuron))
        } else {
            network.quick_change(neuron)
        };
        note(neuron, change);
        if thermostat.accepts(change) {
            network.flip(neuron);
            network.note_state();
        }
    }
    network.work += bits.len() as u64 * wiring.proposal_work();
}

/// Proposes a step of each of these neurons.
pub(super) fn sweep_integers(
    integers: &[usize],
    network: &mut Network<'_>,
    thermostat: &mut Thermostat,
) {
    for &neuron in integers {
        let proposal = random_move(network, neuron, &mut thermostat.random);
        if thermostat.accepts(network.change(proposal)) {
            network.apply(proposal);
            network.note_state();
        }
    }
    network.work += integers.len() as u64 * (8 + network.wiring.proposal_work());
}

/// A flip, or for a wider neuron a step of any order of size, with each order as likely.
pub(super) fn random_move(network: &Network<'_>, neuron: usize, random: &mut Random) -> Move {
    let range = network.wiring.ranges[neuron];
    if range == 1.0 {
        return network.flip_of(neuron);
    }
    let value = network.value(neuron);
    let rises = value == 0.0 || (value < range && random.below(2) == 0);
    let room = if rises { range - value } else { value };
    let order = random.below((room as u64).ilog2() as usize + 2);
    let size = (random.unit() * (1_u64 << order) as f64).floor() + 1.0;
    Move { neuron, step: if rises { size.min(room) } else { -size.min(room) } }
}
