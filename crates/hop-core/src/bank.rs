//! Patterns laid out neuron by neuron, for the fields of outer-product memories.

use std::ops::Range;

use fearless_simd::Level;
use rayon::prelude::*;

use crate::Patterns;
use crate::kernels::{PARALLEL_WORK, Strip, Tables};

/// Patterns with the layouts that make `Σ_μ ξ_iμ m_μ` fast, for one neuron or for many.
///
/// This is the part that [`Hebb`](crate::Hebb) shares with two-layer memories. Coefficient slices
/// have one entry a pattern, each at most [`MAX_NEURONS`](crate::MAX_NEURONS) in size.
#[derive(Debug, Clone)]
pub struct PatternBank {
    patterns: Patterns,
    /// For each tile of 64 neurons, a strip for every eight patterns.
    strips: Vec<Strip>,
    /// For each neuron, a word for every sixteen patterns.
    columns: Vec<u16>,
    count: usize,
}

impl PatternBank {
    /// Transposes the patterns.
    pub fn new(patterns: Patterns) -> Self {
        let count = patterns.count();
        let (depth, width) = (count.div_ceil(8), count.div_ceil(16));
        let mut strips = vec![Strip([0; 64]); patterns.stride() * depth];
        let mut columns = vec![0; patterns.stride() * 64 * width];
        let tiles = strips.par_chunks_mut(depth).zip(columns.par_chunks_mut(64 * width));
        let share = (PARALLEL_WORK / 1024).div_ceil(count);
        tiles.enumerate().with_min_len(share).for_each(|(tile, (strips, columns))| {
            for (index, strip) in strips.iter_mut().enumerate() {
                let word = |pattern| if pattern < count { patterns.row(pattern)[tile] } else { 0 };
                *strip = transpose(std::array::from_fn(|offset| word(8 * index + offset)));
                for (column, &byte) in columns.chunks_exact_mut(width).zip(&strip.0) {
                    column[index / 2] |= u16::from(byte) << (8 * (index % 2));
                }
            }
        });
        Self { patterns, strips, columns, count }
    }

    /// The patterns.
    pub fn patterns(&self) -> &Patterns {
        &self.patterns
    }

    /// Writes `Σ_μ ξ_iμ m_μ` for the neurons `i` in `range` to `sums[i / 64][i % 64]`.
    ///
    /// Whole tiles of 64 are written, and their range is returned.
    pub fn combine(
        &self,
        coefficients: &[i32],
        range: Range<usize>,
        sums: &mut [[f64; 64]],
    ) -> Range<usize> {
        let tiles = range.start / 64..range.end.div_ceil(64);
        let depth = self.count.div_ceil(8);
        let strips = &self.strips[tiles.start * depth..tiles.end * depth];
        let sums = &mut sums[tiles.clone()];
        let tables = Tables::new(Level::new(), coefficients);
        let work = |(strips, sums)| tables.sums(Level::new(), strips, sums);
        let share = (PARALLEL_WORK / 64).div_ceil(self.count);
        if share < sums.len() {
            strips.par_chunks(share * depth).zip(sums.par_chunks_mut(share)).for_each(work);
        } else if !sums.is_empty() {
            work((strips, sums));
        }
        tiles
    }

    /// `Σ_μ ξ_iμ m_μ` for one neuron.
    pub fn combine_one(&self, coefficients: &[i32], neuron: usize) -> i64 {
        self.signs(neuron).zip(coefficients).map(|(sign, &m)| i64::from(sign * m)).sum()
    }

    /// Updates the overlaps after a neuron's spin has moved by `change`.
    pub fn shift_overlaps(&self, overlaps: &mut [i32], neuron: usize, change: i8) {
        self.signs(neuron).zip(overlaps).for_each(|(sign, m)| *m += sign * i32::from(change));
    }

    fn signs(&self, neuron: usize) -> impl Iterator<Item = i32> + '_ {
        let column = self.column(neuron);
        (0..self.count).map(|pattern| 2 * i32::from(column[pattern / 16] >> (pattern % 16) & 1) - 1)
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(crate) fn column(&self, neuron: usize) -> &[u16] {
        let width = self.count.div_ceil(16);
        &self.columns[neuron * width..][..width]
    }

    pub(crate) fn strips(&self) -> &[Strip] {
        &self.strips
    }
}

/// Turns eight patterns' words into a byte for each of 64 neurons.
fn transpose(words: [u64; 8]) -> Strip {
    let mut strip = [0; 64];
    for (byte, out) in strip.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let mut square = u64::from_le_bytes(words.map(|word| word.to_le_bytes()[byte]));
        for (shift, mask) in
            [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
        {
            let swapped = (square ^ square >> shift) & mask;
            square ^= swapped ^ swapped << shift;
        }
        *out = square.to_le_bytes();
    }
    Strip(strip)
}
