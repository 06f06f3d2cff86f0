//! Patterns laid out neuron by neuron, for the fields of outer-product memories.

use std::ops::Range;

use fearless_simd::Level;
use ndarray::{Array2, Zip};
use rayon::prelude::*;

use crate::columns::{Columns, strips_of};
use crate::estimates::Estimates;
use crate::kernels::{self, LaneBits, PARALLEL_WORK, Real, Strip, Tables};
use crate::linalg;
use crate::pages;
use crate::patterns::Patterns;

/// The words of patterns that are worth a task of their own to transpose: about 0.1 ms.
const WORDS_PER_TASK: usize = 1 << 13;

/// Patterns with the layouts that make `Σ_μ ξ_iμ m_μ` fast, for one neuron or for many.
///
/// This is the part that [`Hebb`](crate::Hebb) shares with two-layer memories. Coefficient slices
/// have one entry a pattern, each at most [`MAX_NEURONS`](crate::MAX_NEURONS) in size. As with a
/// slice, an index past the last neuron is a bug, and may panic.
///
/// ```
/// use hop_core::{Estimates, PatternBank, Patterns};
///
/// let bank = PatternBank::new(Patterns::new(["110".parse()?, "011".parse()?])?);
/// let mut sums = Estimates::default();
/// bank.combine(&[10, 1], 0..3, &mut sums);
/// assert_eq!((sums.get(1), sums.error()), (Some(11.0), 0.0));
/// assert_eq!(bank.combine_one(&[10, 1], 2), -9);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct PatternBank {
    patterns: Patterns,
    /// For each tile of 64 neurons, a strip for every eight patterns.
    strips: Vec<Strip>,
    columns: Columns,
    count: usize,
}

impl PatternBank {
    /// Transposes the patterns.
    pub fn new(patterns: Patterns) -> Self {
        let count = patterns.count();
        let strips_per_tile = count.div_ceil(8);
        let mut strips = pages::filled(patterns.stride() * strips_per_tile, Strip([0; 64]));
        let tiles = strips.par_chunks_mut(strips_per_tile).enumerate();
        tiles.with_min_len(WORDS_PER_TASK.div_ceil(count)).for_each(|(tile, strips)| {
            for (place, strip) in strips.iter_mut().zip(strips_of(&patterns, tile)) {
                *place = strip;
            }
        });
        let columns = Columns::from_strips(&strips, &patterns);
        Self { patterns, strips, columns, count }
    }

    /// The patterns.
    pub fn patterns(&self) -> &Patterns {
        &self.patterns
    }

    /// Estimates `Σ_μ ξ_iμ m_μ` for the neurons `i` in `range`, and the others in their tiles of 64.
    ///
    /// The error is 0 while the sizes of the coefficients sum to well under 2^24.
    pub fn combine(&self, coefficients: &[i32], range: Range<usize>, out: &mut Estimates) {
        let tiles = range.start / 64..range.end.div_ceil(64);
        let strips_per_tile = self.count.div_ceil(8);
        let strips = &self.strips[tiles.start * strips_per_tile..tiles.end * strips_per_tile];
        let tables = Tables::new(Level::new(), coefficients);
        out.neurons = 64 * tiles.start..self.patterns.neurons().min(64 * tiles.end);
        // Hebb's rule takes the diagonal out of these sums, and again after a neuron's own flip.
        out.error = tables.rounding(3 * self.count);
        if out.tiles.len() <= tiles.len() {
            out.tiles.resize(tiles.len() + 1, [0.0; 64]);
        }
        let sums = &mut out.tiles[..tiles.len()];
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
    }

    /// `Σ_μ ξ_iμ m_μ` for one neuron.
    pub fn combine_one(&self, coefficients: &[i32], neuron: usize) -> i64 {
        let column = self.column(neuron);
        kernels::dot_wide(Level::new(), |block| u32::from_le_bytes(column[block]), coefficients)
    }

    /// Hebb's weights `Σ_μ ξ_iμ η_jμ` from every neuron `i` here to one neuron `j` of a bank of as
    /// many patterns.
    pub fn weights_to(&self, target: &Self, neuron: usize) -> Vec<i32> {
        self.columns.dots(target.column(neuron))
    }

    /// The matrix `Σ_μ ξ_μ η_μᵀ`, with a row for each neuron here, and a column for each neuron of a
    /// bank of as many patterns.
    pub fn outer_products(&self, other: &Self) -> Array2<f64> {
        let mut weights = pages::zeros(self.patterns.neurons(), other.patterns.neurons());
        Zip::indexed(weights.rows_mut()).par_for_each(|neuron, mut row| {
            for (entry, weight) in row.iter_mut().zip(other.weights_to(self, neuron)) {
                *entry = weight.into();
            }
        });
        weights
    }

    /// Updates the overlaps after a neuron's spin has moved by `change`.
    pub fn shift_overlaps(&self, overlaps: &mut [i32], neuron: usize, change: i8) {
        kernels::add_wide(Level::new(), self.column(neuron), change.into(), overlaps);
    }

    /// The overlap `ξ·v` of each pattern with a real vector.
    pub(crate) fn real_overlaps<T: Real>(&self, vector: &[T]) -> Vec<T> {
        let mut overlaps = vec![T::default(); self.count];
        let rows = |pattern, index| self.patterns.row(pattern)[index];
        linalg::signs_times_vector(rows, vector, &mut overlaps);
        overlaps
    }

    /// Replaces each entry of a vector by `merge(neuron, Σ_μ ξ_iμ m_μ, entry)`, for real `m`.
    pub(crate) fn combine_reals<T: Real>(
        &self,
        coefficients: &[T],
        vector: &mut [T],
        merge: impl Fn(usize, T, T) -> T,
    ) {
        let mut sums = vec![T::default(); vector.len()];
        let columns = |neuron, index| self.column_word(neuron, index);
        linalg::signs_times_vector(columns, coefficients, &mut sums);
        for (neuron, (entry, sum)) in vector.iter_mut().zip(sums).enumerate() {
            *entry = merge(neuron, sum, *entry);
        }
    }

    /// A neuron's bits in the 64 patterns from `64 · index` on. Those past the last pattern are arbitrary.
    #[inline]
    pub(crate) fn column_word(&self, neuron: usize, index: usize) -> u64 {
        self.columns.word(neuron, index)
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(crate) fn column(&self, neuron: usize) -> &[LaneBits] {
        self.columns.column(neuron)
    }

    #[inline]
    pub(crate) fn column_sum(&self, neuron: usize) -> i32 {
        self.columns.sum(neuron)
    }

    pub(crate) fn strips(&self) -> &[Strip] {
        &self.strips
    }
}
