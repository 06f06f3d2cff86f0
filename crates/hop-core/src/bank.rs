//! Patterns laid out neuron by neuron, for the fields of outer-product memories.

use std::ops::Range;

use fearless_simd::Level;
use rayon::prelude::*;

use crate::kernels::{PARALLEL_WORK, Strip, Tables};
use crate::patterns::Patterns;

/// The words of patterns that are worth a task of their own to transpose: about 0.1 ms.
const WORDS_PER_TASK: usize = 1 << 13;

/// The three steps that transpose a square of 8 × 8 bits, by swapping corners of 1, 2 and 4 bits a
/// side. Each gives the distance between the corners, and the bits of the lower one.
const CORNER_SWAPS: [(u32, u64); 3] =
    [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];

/// Patterns with the layouts that make `Σ_μ ξ_iμ m_μ` fast, for one neuron or for many.
///
/// This is the part that [`Hebb`](crate::Hebb) shares with two-layer memories. Coefficient slices
/// have one entry a pattern, each at most [`MAX_NEURONS`](crate::MAX_NEURONS) in size. As with a
/// slice, an index past the last neuron is a bug, and may panic.
///
/// ```
/// use hop_core::{PatternBank, Patterns};
///
/// let bank = PatternBank::new(Patterns::new(["110".parse()?, "011".parse()?])?);
/// let mut sums = [[0.0; 64]];
/// bank.combine(&[10, 1], 0..3, &mut sums);
/// assert_eq!(sums[0][..3], [9.0, 11.0, -9.0]);
/// assert_eq!(bank.combine_one(&[10, 1], 2), -9);
/// # Ok::<(), hop_core::Error>(())
/// ```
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
        let strips_per_tile = count.div_ceil(8);
        let column_words = count.div_ceil(16);
        let mut strips = vec![Strip([0; 64]); patterns.stride() * strips_per_tile];
        let mut columns = vec![0; patterns.stride() * 64 * column_words];
        let tiles =
            strips.par_chunks_mut(strips_per_tile).zip(columns.par_chunks_mut(64 * column_words));
        let tiles_per_task = WORDS_PER_TASK.div_ceil(count);
        tiles.enumerate().with_min_len(tiles_per_task).for_each(|(tile, (strips, columns))| {
            for (index, strip) in strips.iter_mut().enumerate() {
                let word = |pattern| if pattern < count { patterns.row(pattern)[tile] } else { 0 };
                *strip = transpose(std::array::from_fn(|offset| word(8 * index + offset)));
                for (column, &byte) in columns.chunks_exact_mut(column_words).zip(&strip.0) {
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
        let strips_per_tile = self.count.div_ceil(8);
        let strips = &self.strips[tiles.start * strips_per_tile..tiles.end * strips_per_tile];
        let sums = &mut sums[tiles.clone()];
        let tables = Tables::new(Level::new(), coefficients);
        let work = |(strips, sums)| tables.sums(Level::new(), strips, sums);
        let tiles_per_task = (PARALLEL_WORK / 64).div_ceil(self.count);
        if tiles_per_task < sums.len() {
            strips
                .par_chunks(tiles_per_task * strips_per_tile)
                .zip(sums.par_chunks_mut(tiles_per_task))
                .for_each(work);
        } else if !sums.is_empty() {
            work((strips, sums));
        }
        tiles
    }

    /// `Σ_μ ξ_iμ m_μ` for one neuron.
    pub fn combine_one(&self, coefficients: &[i32], neuron: usize) -> i64 {
        let terms = self.spins_of(neuron).zip(coefficients);
        terms.map(|(spin, &coefficient)| i64::from(spin * coefficient)).sum()
    }

    /// Updates the overlaps after a neuron's spin has moved by `change`.
    pub fn shift_overlaps(&self, overlaps: &mut [i32], neuron: usize, change: i8) {
        for (spin, overlap) in self.spins_of(neuron).zip(overlaps) {
            *overlap += spin * i32::from(change);
        }
    }

    /// A neuron's spin in each pattern.
    fn spins_of(&self, neuron: usize) -> impl Iterator<Item = i32> + '_ {
        let column = self.column(neuron);
        let bit = |pattern: usize| (column[pattern / 16] >> (pattern % 16)) & 1;
        (0..self.count).map(move |pattern| 2 * i32::from(bit(pattern)) - 1)
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(crate) fn column(&self, neuron: usize) -> &[u16] {
        let column_words = self.count.div_ceil(16);
        &self.columns[neuron * column_words..][..column_words]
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
        for (distance, corner) in CORNER_SWAPS {
            let differing = (square ^ (square >> distance)) & corner;
            square ^= differing ^ (differing << distance);
        }
        *out = square.to_le_bytes();
    }
    Strip(strip)
}
