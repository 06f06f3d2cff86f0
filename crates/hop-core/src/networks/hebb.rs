//! Hebbian weights that are never built: `field_i = Σ_μ ξ_iμ m_μ - P s_i`, for overlaps `m`.
//!
//! A survey computes many fields at once. After it, flips only note how the overlaps have changed,
//! in 16-bit numbers that SIMD handles quickly. No field has moved by more than the sum of the
//! sizes of those changes, so most signs can still be read from the survey.

use std::cmp::Ordering;
use std::ops::{AddAssign, Range};

use fearless_simd::Level;
use ndarray::parallel::prelude::*;
use ndarray::{Array2, Axis, LinalgScalar};

use crate::bank::PatternBank;
use crate::check;
use crate::cue::Spins;
use crate::error::Result;
use crate::kernels::{self, Lanes, OUTER_ROWS};
use crate::limits::check_matrix_size;
use crate::network::{Network, Pairwise, Signs};
use crate::patterns::Patterns;

/// Counting the overlaps anew costs about one flip for each this many neurons, as measured.
const NEURONS_PER_FLIP: usize = 20;

/// Every type of weight that is wider than 16 bits counts exactly up to here, even `f32`.
const EXACT_IN_F32: usize = 1 << f32::MANTISSA_DIGITS;

/// The weights `w_ij = Σ_μ ξ_iμ ξ_jμ` with a zero diagonal, held as their patterns.
///
/// Memory is three bits for each bit of a pattern, and every field is an exact integer.
///
/// ```
/// use hop_core::{Hebb, Network, Patterns};
/// use ndarray::array;
///
/// let hebb = Hebb::new(Patterns::from_array(array![[1, 1, -1]].view())?);
/// assert_eq!(hebb.weights::<i16>()?, array![[0, 1, -1], [1, 0, -1], [-1, -1, 0]]);
/// assert_eq!(hebb.energy_of(&"110".parse()?)?, -3.0);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Hebb {
    bank: PatternBank,
    level: Level,
}

/// The overlaps, and the fields of the last survey with a bound on how far they have moved since.
#[derive(Debug, Clone)]
pub struct HebbCache {
    /// The true overlaps are these plus `changes`.
    overlaps: Vec<i32>,
    changes: Vec<Lanes>,
    /// How many more flips `changes` can take without overflow.
    flips_left: usize,
    /// The fields of the last survey, in tiles of 64. They are zero outside `surveyed`.
    fields: Vec<[f64; 64]>,
    surveyed: Range<usize>,
    /// No surveyed field has moved by more than this.
    drift: f64,
    /// The drift at the last time that `changes` were absorbed, if that was after the survey.
    absorbed_drift: Option<f64>,
}

impl HebbCache {
    fn current_overlaps(&self) -> impl Iterator<Item = i32> + '_ {
        let changes = self.changes.iter().flat_map(|lanes| &lanes.0);
        self.overlaps.iter().zip(changes).map(|(&overlap, &change)| overlap + i32::from(change))
    }

    /// Adds `changes` to `overlaps`, and clears them.
    fn absorb_changes(&mut self) {
        for (overlaps, changes) in self.overlaps.chunks_mut(16).zip(&mut self.changes) {
            let Lanes(changes) = std::mem::take(changes);
            for (overlap, change) in overlaps.iter_mut().zip(changes) {
                *overlap += i32::from(change);
            }
        }
        self.absorbed_drift = Some(self.drift);
        // Each change must fit an `i16`, and their sum an `i32`. A flip adds at most 2 to each.
        let largest_change = (i16::MAX as usize).min(i32::MAX as usize / self.overlaps.len());
        self.flips_left = largest_change / 2;
    }
}

impl Hebb {
    /// Stores the patterns.
    pub fn new(patterns: Patterns) -> Self {
        Self { bank: PatternBank::new(patterns), level: Level::new() }
    }

    /// The stored patterns.
    pub fn patterns(&self) -> &Patterns {
        self.bank.patterns()
    }

    /// Builds the matrix in `i16`, `i32`, `f32`, `f64` or the like.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) if there are too many neurons for a matrix, or
    /// too many patterns for the type.
    pub fn weights<T>(&self) -> Result<Array2<T>>
    where
        T: LinalgScalar + From<i16> + AddAssign + Send + Sync,
    {
        let neurons = self.neurons();
        let count = self.bank.count();
        check_matrix_size(neurons)?;
        let exact_up_to = if size_of::<T>() == 2 { i16::MAX as usize } else { EXACT_IN_F32 };
        check::at_most("patterns in weights of this type", count, exact_up_to)?;
        let mut weights = Array2::zeros((neurons, neurons));
        let blocks = weights.axis_chunks_iter_mut(Axis(0), OUTER_ROWS);
        blocks.into_par_iter().enumerate().for_each(|(index, block)| {
            let entries = block.into_slice().expect("a new array is stored row by row");
            let mut rows: Vec<&mut [T]> = entries.chunks_mut(neurons).collect();
            let first_row = index * OUTER_ROWS;
            kernels::outer_rows(self.level, self.bank.strips(), count, first_row, &mut rows);
        });
        weights.diag_mut().fill(T::zero());
        Ok(weights)
    }

    /// What the cache's `changes` add to a neuron's field.
    #[inline(always)]
    fn field_change(&self, cache: &HebbCache, neuron: usize) -> i32 {
        kernels::dot_column(self.level, self.bank.column(neuron), &cache.changes)
    }

    #[cold]
    fn field_from_overlaps(&self, cache: &HebbCache, spins: &Spins, neuron: usize) -> f64 {
        let diagonal = self.bank.count() as i64 * i64::from(spins.get(neuron));
        let change = i64::from(self.field_change(cache, neuron));
        (self.bank.combine_one(&cache.overlaps, neuron) + change - diagonal) as f64
    }
}

impl Network for Hebb {
    type Cache = HebbCache;

    fn neurons(&self) -> usize {
        self.patterns().neurons()
    }

    fn cache(&self, spins: &Spins) -> HebbCache {
        HebbCache {
            overlaps: self.patterns().dots_unchecked(spins),
            changes: vec![Lanes::default(); self.bank.count().div_ceil(16)],
            flips_left: 0,
            fields: Vec::new(),
            surveyed: 0..0,
            drift: 0.0,
            absorbed_drift: None,
        }
    }

    #[inline(always)]
    fn field(&self, cache: &HebbCache, spins: &Spins, neuron: usize) -> f64 {
        if cache.absorbed_drift.is_some() || !cache.surveyed.contains(&neuron) {
            return self.field_from_overlaps(cache, spins, neuron);
        }
        let change = self.field_change(cache, neuron);
        cache.fields.as_flattened()[neuron] + f64::from(change)
    }

    /// Most neurons are far from flipping, so the surveyed field usually settles the sign.
    #[inline(always)]
    fn sign(&self, cache: &HebbCache, spins: &Spins, neuron: usize) -> Ordering {
        let field = match cache.fields.as_flattened().get(neuron) {
            Some(&field) if field.abs() > cache.drift => field,
            _ => self.field(cache, spins, neuron),
        };
        // Comparing the two tests gives the sign without a branch.
        (field > 0.0).cmp(&(field < 0.0))
    }

    #[inline(always)]
    fn shift(&self, cache: &mut HebbCache, spins: &Spins, neuron: usize, old: i8) {
        if cache.flips_left == 0 {
            cache.absorb_changes();
        }
        cache.flips_left -= 1;
        let change = spins.get(neuron) - old;
        let count = self.bank.count();
        let column = self.bank.column(neuron);
        let total_change =
            kernels::add_column(self.level, column, change.into(), &mut cache.changes, count);
        cache.drift = f64::from(total_change) + cache.absorbed_drift.unwrap_or(0.0);
        if cache.surveyed.contains(&neuron) {
            // The diagonal is zero, so a neuron's own flip must leave its field as it was.
            cache.fields.as_flattened_mut()[neuron] -= count as f64 * f64::from(change);
        }
    }

    fn energy(&self, cache: &HebbCache, spins: &Spins) -> f64 {
        let squares = cache.current_overlaps().map(|overlap| i128::from(overlap).pow(2));
        let diagonal = self.bank.count() as i128 * spins.known().count_ones() as i128;
        (diagonal - squares.sum::<i128>()) as f64 / 2.0
    }

    fn survey(&self, cache: &mut HebbCache, spins: &Spins, range: Range<usize>) -> Option<Signs> {
        cache.absorb_changes();
        cache.drift = 0.0;
        cache.absorbed_drift = None;
        cache.fields.resize(self.patterns().stride(), [0.0; 64]);
        let overwrites_all = range.len() == self.neurons();
        if !overwrites_all {
            cache.fields.as_flattened_mut()[cache.surveyed.clone()].fill(0.0);
        }

        let tiles = self.bank.combine(&cache.overlaps, range.clone(), &mut cache.fields);
        cache.surveyed = 64 * tiles.start..64 * tiles.end;
        let high = &spins.state().words()[tiles.clone()];
        let known = &spins.known().words()[tiles.clone()];
        let diagonal = self.bank.count() as f64;
        kernels::add_spins(self.level, &mut cache.fields[tiles], high, known, -diagonal);
        Some(Signs::of(&cache.fields.as_flattened()[range]))
    }

    #[inline(always)]
    fn first_in_doubt(
        &self,
        cache: &HebbCache,
        spins: &Spins,
        range: Range<usize>,
    ) -> Option<usize> {
        let fields = cache.fields.as_flattened();
        let high = spins.state().words();
        let known = spins.known().words();
        kernels::first_in_doubt(self.level, fields, cache.drift, high, known, range)
    }

    fn rebuild_cost(&self) -> usize {
        self.neurons() / NEURONS_PER_FLIP
    }

    fn rebuild(&self, cache: &mut HebbCache, spins: &Spins, _: Range<usize>) {
        // The memory of the fields is kept for the next survey.
        let mut fields = std::mem::take(&mut cache.fields);
        fields.clear();
        *cache = HebbCache { fields, ..self.cache(spins) };
    }

    fn thermal_gain(&self) -> f64 {
        2.0 / self.neurons() as f64
    }
}

impl Pairwise for Hebb {
    fn size(&self) -> usize {
        self.neurons()
    }

    fn apply(&self, outputs: &[f64], products: &mut [f64]) {
        kernels::project(self.bank.strips(), self.bank.count(), outputs, products);
        let diagonal = self.bank.count() as f64;
        let scale = 1.0 / self.neurons() as f64;
        for (product, output) in products.iter_mut().zip(outputs) {
            *product = (*product - diagonal * output) * scale;
        }
    }
}
