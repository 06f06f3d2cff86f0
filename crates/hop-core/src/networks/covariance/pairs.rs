//! How often each two neurons are active together.
//!
//! Sparse patterns make these counts so small that each fits a byte. A sparse state then needs
//! only the few rows of its active neurons, and a flip only one.

use fearless_simd::Level;
use rayon::prelude::*;

use crate::kernels;
use crate::pages;
use crate::patterns::Patterns;
use crate::state::State;

/// The bytes that a 16-bit sum can take.
const ROWS_PER_SUM: usize = 256;

/// A row of counts for each neuron, with a zero diagonal.
#[derive(Debug, Clone)]
pub(super) struct PairCounts {
    counts: Vec<u8>,
    neurons: usize,
}

impl PairCounts {
    /// `list` gives the patterns in which a neuron is active. There are none if a count passes a byte.
    pub(super) fn new<'a>(
        patterns: &Patterns,
        list: impl Fn(usize) -> &'a [u32] + Sync,
    ) -> Option<Self> {
        let neurons = patterns.neurons();
        let members_of = |pattern: State| pattern.ones().map(|neuron| neuron as u32).collect();
        let members: Vec<Vec<u32>> = patterns.par_iter().map(members_of).collect();
        let mut counts = pages::zeroed::<u8>(neurons * neurons);
        let fill = |(neuron, row): (usize, &mut [u8])| {
            for &pattern in list(neuron) {
                for &other in &members[pattern as usize] {
                    row[other as usize] = row[other as usize].saturating_add(1);
                }
            }
            row[neuron] = 0;
            !row.contains(&u8::MAX)
        };
        let all_fit = counts.par_chunks_mut(neurons).enumerate().all(fill);
        all_fit.then_some(Self { counts, neurons })
    }

    fn row(&self, neuron: usize) -> &[u8] {
        &self.counts[neuron * self.neurons..][..self.neurons]
    }

    /// For each neuron, the sum of its counts with the active neurons of a state.
    pub(super) fn sums(&self, state: &State) -> Vec<i32> {
        let rows: Vec<&[u8]> = state.ones().map(|neuron| self.row(neuron)).collect();
        let mut sums = vec![0; self.neurons];
        for rows in rows.chunks(ROWS_PER_SUM) {
            kernels::add_byte_rows(Level::new(), rows, 1, &mut sums);
        }
        sums
    }

    /// Updates the sums after a neuron has gone up or down by 1.
    pub(super) fn shift(&self, sums: &mut [i32], neuron: usize, change: i32) {
        kernels::add_byte_rows(Level::new(), &[self.row(neuron)], change, sums);
    }
}
