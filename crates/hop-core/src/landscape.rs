//! The energy of every state of a small memory, in time that hardly depends on its patterns.
//!
//! Such an energy depends only on how many patterns lie at each distance from the state. As in a
//! fast Fourier transform, those counts are built for all states together, one neuron at a time.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::check;
use crate::control::{Observer, TaskCounter};
use crate::error::Result;
use crate::patterns::Patterns;

/// The distances that are counted, from 0 up.
const DISTANCES: usize = 28;

/// The bits of a state's number that vary within one task. Each task reads every pattern, so it has
/// about as many states as there are patterns, as far as their counts fit the cache.
const BITS_PER_TASK: RangeInclusive<u32> = 8..=14;

/// The number of patterns at each distance from one state.
type Counts = [u32; DISTANCES];

/// The energies of all states, and so the signs of all fields.
///
/// A state's number is its string read in binary, so the first neuron is the highest bit.
#[derive(Debug, Clone)]
pub struct Landscape {
    energies: Vec<f64>,
    /// Energies this close are a tie.
    pub(crate) absolute_tolerance: f64,
    /// Energies this close, as a share of their size, are a tie.
    pub(crate) relative_tolerance: f64,
    /// Whether each state is stored, if the neuron between two stored states is pinned.
    stored: Vec<bool>,
}

impl Landscape {
    /// `energy` is given the number of patterns at each distance from a state.
    pub(crate) fn new(
        patterns: &Patterns,
        energy: impl Fn(&[u32]) -> f64 + Sync,
        observer: Observer<'_>,
    ) -> Result<Self> {
        let neurons = patterns.neurons();
        check::at_most("neurons for a list of all states", neurons, DISTANCES - 1)?;
        let numbers: Vec<u32> = numbers_of(patterns).collect();
        let bits = numbers.len().ilog2().clamp(*BITS_PER_TASK.start(), *BITS_PER_TASK.end());
        let bits = bits.min(neurons as u32);
        let mut energies = vec![0.0; 1 << neurons];
        let counter = TaskCounter::new(energies.len() >> bits, observer);
        energies.par_chunks_mut(1 << bits).enumerate().try_for_each(|(task, energies)| {
            for (out, counts) in energies.iter_mut().zip(count(&numbers, task as u32, bits)) {
                *out = energy(&counts[..=neurons]);
            }
            counter.finish_task()
        })?;
        Ok(Self { energies, absolute_tolerance: 0.0, relative_tolerance: 0.0, stored: Vec::new() })
    }

    /// Pins the neuron between any two of these patterns that are one bit apart.
    pub(crate) fn pin_neighbours(&mut self, patterns: &Patterns) {
        self.stored = vec![false; self.energies.len()];
        for number in numbers_of(patterns) {
            self.stored[number as usize] = true;
        }
    }

    /// The sign of the field of the neuron that is this bit of a state's number, unless it is pinned.
    #[inline]
    pub fn sign(&self, state: usize, bit: usize) -> Option<Ordering> {
        let low = state & !(1 << bit);
        let high = state | (1 << bit);
        if self.stored.get(state) == Some(&true) && self.stored[state ^ (1 << bit)] {
            return None;
        }
        let saving = self.energies[low] - self.energies[high];
        let tolerance =
            self.absolute_tolerance + self.relative_tolerance * self.energies[high].abs();
        Some((saving > tolerance).cmp(&(saving < -tolerance)))
    }

    /// The energy of each state, by number.
    pub fn into_energies(self) -> Vec<f64> {
        self.energies
    }
}

fn numbers_of(patterns: &Patterns) -> impl Iterator<Item = u32> + '_ {
    patterns.rows().map(|row| (row[0].reverse_bits() >> (64 - patterns.neurons())) as u32)
}

/// The counts of the states whose numbers are `prefix` followed by any `bits` more bits.
fn count(patterns: &[u32], prefix: u32, bits: u32) -> Vec<Counts> {
    // At first a state counts only the patterns that share its low bits.
    let mut counts = vec![[0; DISTANCES]; 1 << bits];
    for &pattern in patterns {
        let distance = ((pattern >> bits) ^ prefix).count_ones();
        counts[(pattern % (1 << bits)) as usize][distance as usize] += 1;
    }
    // Then, bit by bit, it takes in those of its neighbour, which are one step further from it.
    for bit in 0..bits {
        for block in counts.chunks_exact_mut(2 << bit) {
            let (lows, highs) = block.split_at_mut(1 << bit);
            for (low, high) in lows.iter_mut().zip(highs) {
                let old_low = *low;
                let old_high = *high;
                for distance in 1..DISTANCES {
                    low[distance] += old_high[distance - 1];
                    high[distance] += old_low[distance - 1];
                }
            }
        }
    }
    counts
}
