//! One proposal for every neuron, by moves that keep its group.

use hop_core::Random;

use super::flips::{sweep_bits, sweep_integers};
use super::soft::SoftSweeps;
use crate::constrained::network::{Group, Held, Network, Permutation, Response, Wiring};
use crate::local::swaps::{Swaps, propose_swaps};
use crate::local::thermostat::Thermostat;

/// The two-valued neurons that are proposed between two chances to stop.
const BITS_BETWEEN_CHECKS: usize = 4096;

/// The neurons of one run, by the way in which they move.
pub(super) struct Sweeper<'a> {
    bits: Vec<u32>,
    soft: SoftSweeps,
    integers: Vec<usize>,
    groups: Vec<Ranked<'a>>,
    permutations: Vec<Placed<'a>>,
}

/// A group's members, with the winners first.
struct Ranked<'a> {
    group: &'a Group,
    members: Vec<usize>,
}

/// The column of the high neuron in each row of a permutation.
struct Placed<'a> {
    permutation: &'a Permutation,
    places: Vec<usize>,
}

impl Placed<'_> {
    /// The two neurons that a swap turns off, and the two that it turns on.
    #[inline]
    fn neurons(&self, first: usize, second: usize) -> [usize; 4] {
        let Permutation { size, ref grid, .. } = *self.permutation;
        let at = |row: usize, like: usize| grid[row * size + self.places[like]];
        [at(first, first), at(second, second), at(first, second), at(second, first)]
    }
}

impl<'a> Sweeper<'a> {
    /// It also changes `values` as little as it must to keep the rows that are held.
    pub(super) fn new(
        wiring: &'a Wiring,
        held: Held,
        values: &mut [f64],
        random: &mut Random,
    ) -> Self {
        let structure = wiring.structure(held);
        let mut sweeper = Self {
            bits: Vec::new(),
            soft: SoftSweeps::default(),
            integers: Vec::new(),
            groups: Vec::new(),
            permutations: Vec::new(),
        };
        for (neuron, &range) in wiring.ranges.iter().enumerate() {
            if range > 1.0 {
                sweeper.integers.push(neuron);
            } else if !structure.is_grouped[neuron] {
                sweeper.bits.push(neuron as u32);
            }
        }
        for group in &structure.groups {
            sweeper.groups.push(rank(group, values, random));
        }
        for permutation in &structure.permutations {
            sweeper.permutations.push(place(permutation, values, random));
        }
        sweeper
    }

    /// Stops early if `goes_on` says so, since one sweep of a large network is long.
    pub(super) fn sweep(
        &mut self,
        network: &mut Network<'_>,
        thermostat: &mut Thermostat,
        mut goes_on: impl FnMut(&Network<'_>) -> bool,
    ) {
        if network.gauges.response == Response::Quadratic {
            self.soft.sweep(&self.bits, network, thermostat);
        } else {
            for bits in self.bits.chunks(BITS_BETWEEN_CHECKS) {
                sweep_bits(bits, network, thermostat, |_, _| {});
                if !goes_on(network) {
                    return;
                }
            }
        }
        sweep_integers(&self.integers, network, thermostat);
        for ranked in &mut self.groups {
            sweep_group(ranked, network, thermostat);
        }
        for placed in &mut self.permutations {
            for row in 0..placed.places.len() {
                propose_swaps(&mut GridSwaps { placed, network }, row, thermostat);
                if !goes_on(network) {
                    return;
                }
            }
        }
    }
}

/// Offers each loser the place of a winner.
fn sweep_group(ranked: &mut Ranked<'_>, network: &mut Network<'_>, thermostat: &mut Thermostat) {
    let Group { winners, is_entangled, .. } = *ranked.group;
    for loser in winners..ranked.members.len() {
        let winner = if winners == 1 { 0 } else { thermostat.random.below(winners) };
        let neurons = [ranked.members[winner], ranked.members[loser]];
        if thermostat.accepts(network.joint_change(neurons, is_entangled)) {
            neurons.into_iter().for_each(|neuron| network.flip(neuron));
            network.note_state();
            ranked.members.swap(winner, loser);
        }
    }
}

struct GridSwaps<'run, 'a, 'b> {
    placed: &'run mut Placed<'a>,
    network: &'run mut Network<'b>,
}

impl Swaps for GridSwaps<'_, '_, '_> {
    fn items(&self) -> usize {
        self.placed.places.len()
    }

    #[inline]
    fn change(&mut self, first: usize, second: usize) -> f64 {
        self.network
            .joint_change(self.placed.neurons(first, second), self.placed.permutation.is_entangled)
    }

    fn swap(&mut self, first: usize, second: usize) {
        for neuron in self.placed.neurons(first, second) {
            self.network.flip(neuron);
        }
        self.network.note_state();
        self.placed.places.swap(first, second);
    }
}

/// Chooses a group's winners, from the high neurons first.
fn rank<'a>(group: &'a Group, values: &mut [f64], random: &mut Random) -> Ranked<'a> {
    let mut members = group.members.clone();
    random.shuffle(&mut members);
    members.sort_by_key(|&neuron| values[neuron] == 0.0);
    for (place, &neuron) in members.iter().enumerate() {
        values[neuron] = f64::from(place < group.winners);
    }
    Ranked { group, members }
}

/// Gives each row of a permutation a free column, and one whose neuron is high if it can.
fn place<'a>(permutation: &'a Permutation, values: &mut [f64], random: &mut Random) -> Placed<'a> {
    let size = permutation.size;
    let mut places: Vec<usize> = (0..size).collect();
    random.shuffle(&mut places);
    for (row, neurons) in permutation.grid.chunks(size).enumerate() {
        if let Some(holder) = (row..size).find(|&holder| values[neurons[places[holder]]] != 0.0) {
            places.swap(row, holder);
        }
        for (column, &neuron) in neurons.iter().enumerate() {
            values[neuron] = f64::from(column == places[row]);
        }
    }
    Placed { permutation, places }
}
