//! The ground state of a tiny network, from the energy of every state.
//!
//! The neurons are split into three groups, and a state's energy is a sum over pairs of groups. With
//! those sums in tables, a vector of states costs two additions.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;
use hop_core::{Network, Sparse, State};

/// The most neurons that are enumerated. Their 17 million states take a few milliseconds.
pub(crate) const MOST_ENUMERATED_NEURONS: usize = 24;

/// The neurons in the innermost group, whose states fill whole vectors.
const INNER_NEURONS: usize = 6;

const INNER_STATES: usize = 1 << INNER_NEURONS;

/// The most neurons in the middle group. Its table with the inner one stays in the first-level cache.
const MIDDLE_NEURONS: usize = 6;

/// An energy for each state of the inner group.
type InnerEnergies = [f64; INNER_STATES];

/// The state with the lowest energy, or the first of several.
pub(crate) fn ground_state(network: &Sparse, level: Level) -> State {
    let bits = dispatch!(level, simd => lowest_bits(simd, network));
    State::from_words(vec![bits], network.neurons())
}

#[simd]
fn lowest_bits<S: Simd>(simd: S, network: &Sparse) -> u64 {
    let neurons = network.neurons();
    // A network that is smaller than the inner group is padded with neurons that have no weights.
    let inner = 0..INNER_NEURONS.min(neurons);
    let middle = inner.end..(inner.end + MIDDLE_NEURONS).min(neurons);
    let outer = middle.end..neurons;
    let terms = Terms::of(network);

    let mut inner_alone = [0.0; INNER_STATES];
    for (bits, energy) in inner_alone.iter_mut().enumerate() {
        *energy = terms.energy_within(&inner, bits as u64);
    }
    let mut inner_with_middle = vec![[0.0; INNER_STATES]; 1 << middle.len()];
    for (energies, bits) in inner_with_middle.iter_mut().zip(states(&middle)) {
        terms.fill_between(energies, &inner, &middle, bits);
        let middle_alone = terms.energy_within(&middle, bits);
        for (energy, alone) in energies.iter_mut().zip(inner_alone) {
            *energy += alone + middle_alone;
        }
    }

    let mut lowest = f64::INFINITY;
    let mut lowest_bits = 0;
    let mut inner_with_outer = [0.0; INNER_STATES];
    let mut middle_with_outer = vec![0.0; 1 << middle.len()];
    for outer_bits in states(&outer) {
        terms.fill_between(&mut inner_with_outer, &inner, &outer, outer_bits);
        terms.fill_between(&mut middle_with_outer, &middle, &outer, outer_bits);
        let outer_alone = terms.energy_within(&outer, outer_bits);
        for (index, energies) in inner_with_middle.iter().enumerate() {
            let least = least_sum(simd, energies, &inner_with_outer);
            let energy = least + middle_with_outer[index] + outer_alone;
            if energy < lowest {
                let is_least = |&bits: &usize| energies[bits] + inner_with_outer[bits] == least;
                let inner_bits = (0..INNER_STATES).find(is_least).expect("the least is a sum");
                lowest = energy;
                lowest_bits = outer_bits | (index << middle.start | inner_bits) as u64;
            }
        }
    }
    lowest_bits
}

/// The states of a group, each with its bits in place.
fn states(group: &Range<usize>) -> impl Iterator<Item = u64> {
    (0..1 << group.len()).map(|bits: u64| bits << group.start)
}

#[inline(always)]
fn least_sum<S: Simd>(simd: S, first: &InnerEnergies, second: &InnerEnergies) -> f64 {
    let mut least = f64x8::splat(simd, f64::INFINITY);
    for (first, second) in first.as_chunks().0.iter().zip(second.as_chunks().0) {
        least = least.min(f64x8::load_array_ref(simd, first) + f64x8::load_array_ref(simd, second));
    }
    least.reduce_min()
}

/// A network's biases and its full matrix of weights.
struct Terms {
    biases: Vec<f64>,
    weights: [[f64; MOST_ENUMERATED_NEURONS]; MOST_ENUMERATED_NEURONS],
}

impl Terms {
    fn of(network: &Sparse) -> Self {
        let mut weights = [[0.0; MOST_ENUMERATED_NEURONS]; MOST_ENUMERATED_NEURONS];
        for (a, b, weight) in network.pairs() {
            weights[a][b] = weight;
            weights[b][a] = weight;
        }
        Self { biases: network.biases().to_vec(), weights }
    }

    /// The field that a neuron gets from some others.
    #[inline(always)]
    fn field(&self, neuron: usize, others: Range<usize>, bits: u64) -> f64 {
        others.map(|other| self.weights[neuron][other] * spin(bits, other)).sum()
    }

    /// The energy of a group's biases, and of the weights within it.
    #[inline(always)]
    fn energy_within(&self, group: &Range<usize>, bits: u64) -> f64 {
        let field = |neuron| self.biases[neuron] + self.field(neuron, group.start..neuron, bits);
        group.clone().map(|neuron| -spin(bits, neuron) * field(neuron)).sum()
    }

    /// Gives each state of `group` the energy of its weights to `others`, which are as in `bits`.
    #[inline(always)]
    fn fill_between(
        &self,
        energies: &mut [f64],
        group: &Range<usize>,
        others: &Range<usize>,
        bits: u64,
    ) {
        energies[0] = 0.0;
        for position in 0..energies.len().ilog2() as usize {
            let is_padding = position >= group.len();
            let neuron = group.start + position;
            let field = if is_padding { 0.0 } else { self.field(neuron, others.clone(), bits) };
            let (when_low, when_high) = energies.split_at_mut(1 << position);
            for (low, high) in when_low.iter_mut().zip(when_high) {
                *high = *low - field;
                *low += field;
            }
        }
    }
}

#[inline(always)]
fn spin(bits: u64, neuron: usize) -> f64 {
    f64::from(2 * (bits >> neuron & 1) as i32 - 1)
}
