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
        let mut strips = vec![[0; 64]; patterns.stride() * depth];
        let mut columns = vec![0; patterns.stride() * 64 * width];
        let tiles = strips.par_chunks_mut(depth).zip(columns.par_chunks_mut(64 * width));
        let share = (PARALLEL_WORK / 1024).div_ceil(count);
        tiles.enumerate().with_min_len(share).for_each(|(tile, (strips, columns))| {
            for (index, strip) in strips.iter_mut().enumerate() {
                let word = |pattern| if pattern < count { patterns.row(pattern)[tile] } else { 0 };
                *strip = transpose(std::array::from_fn(|offset| word(8 * index + offset)));
                for (column, &byte) in columns.chunks_exact_mut(width).zip(&*strip) {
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

    /// Writes `Xᵀ X v` for a real vector `v`.
    ///
    /// Neurons with the same byte in a strip are summed first, and share their result, which
    /// takes an eighth of the additions of a plain product.
    pub(crate) fn project(&self, vector: &[f64], out: &mut [f64]) {
        let depth = self.count.div_ceil(8);
        out.fill(0.0);
        for index in 0..depth {
            let strips = || self.strips[index..].iter().step_by(depth);
            // Two sets of bins halve the waits on a bin that has just been written.
            let mut bins = [[0.0; 256]; 2];
            for (strip, values) in strips().zip(vector.chunks(64)) {
                for (bytes, pair) in strip.as_chunks::<2>().0.iter().zip(values.as_chunks::<2>().0)
                {
                    bins[0][usize::from(bytes[0])] += pair[0];
                    bins[1][usize::from(bytes[1])] += pair[1];
                }
                if values.len() % 2 == 1 {
                    bins[0][usize::from(strip[values.len() - 1])] += values[values.len() - 1];
                }
            }
            let bins = std::array::from_fn(|byte| bins[0][byte] + bins[1][byte]);
            let results = spread(bins, (self.count - 8 * index).min(8));
            for (strip, out) in strips().zip(out.chunks_mut(64)) {
                out.iter_mut()
                    .zip(strip)
                    .for_each(|(out, &byte)| *out += results[usize::from(byte)]);
            }
        }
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
    strip
}

/// From the sum of `v` for each byte value, the sum `Σ ±m_μ` over `patterns` patterns for each.
fn spread(mut bins: [f64; 256], patterns: usize) -> [f64; 256] {
    let mut overlaps = [0.0; 8];
    for bit in (0..patterns).rev() {
        let (clear, set) = bins[..2 << bit].split_at_mut(1 << bit);
        let total = |bins: &[f64]| ndarray::aview1(bins).sum();
        overlaps[bit] = total(set) - total(clear);
        clear.iter_mut().zip(set).for_each(|(clear, set)| *clear += *set);
    }
    bins[0] = -overlaps.iter().sum::<f64>();
    for (bit, overlap) in overlaps[..patterns].iter().enumerate() {
        let (clear, set) = bins.split_at_mut(1 << bit);
        set.iter_mut().zip(clear).for_each(|(set, clear)| *set = *clear + 2.0 * overlap);
    }
    bins
}
