//! Hebbian weights that are never built: `field_i = Σ_μ ξ_iμ m_μ - P s_i`, for overlaps `m`.
//!
//! Many fields are estimated at once. After that, flips only note how the overlaps have changed,
//! in 16-bit numbers that SIMD handles quickly. No field has moved by more than the sum of the
//! sizes of those changes, so most signs can still be read from the estimates.

use std::cmp::Ordering;
use std::ops::{AddAssign, Range};

use fearless_simd::Level;
use ndarray::parallel::prelude::*;
use ndarray::{Array2, Axis, LinalgScalar};

use super::lead::Lead;
use crate::bank::PatternBank;
use crate::check;
use crate::control::Observer;
use crate::cue::Spins;
use crate::distinct::Distinct;
use crate::error::Result;
use crate::estimates::{Estimates, Signs};
use crate::increments::{FEWEST_FOR_INCREMENTS, Incremental};
use crate::kernels::{self, LANES, Lanes, ROWS_TOGETHER, Real};
use crate::landscape::Landscape;
use crate::limits::check_matrix_size;
use crate::linalg::{self, LinearMap};
use crate::network::{Cached, Network, Pairwise, survey_by_estimates};
use crate::pages;
use crate::patterns::Patterns;
use crate::state::State;

/// Counting the overlaps anew costs about one flip for each this many neurons, as measured.
const NEURONS_PER_FLIP: usize = 20;

/// The runs that share each count of the overlaps, if the patterns outgrow a core's cache.
const RUNS_TOGETHER: usize = 4;

/// From this many patterns, counting only half the matrix saves more than mirroring it costs.
const FEWEST_FOR_MIRRORING: usize = 1024;

/// More than the relative error from adding a large leader's overlap in `f32`.
const LEADER_ROUNDING: f32 = 1e-4;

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

/// The overlaps, and the fields that were last estimated.
#[derive(Debug, Clone)]
pub struct HebbCache {
    /// The true overlaps are these plus `changes`.
    overlaps: Vec<i32>,
    changes: Vec<Lanes>,
    sum_of_changes: i32,
    /// How many more flips `changes` can take without overflow.
    flips_left: usize,
    estimates: Estimates,
    /// The part of the estimates' error that does not come from `changes`. While it is 0, an
    /// estimate and `changes` give the true field.
    earlier_error: f32,
}

impl HebbCache {
    fn new(overlaps: Vec<i32>) -> Self {
        Self {
            changes: vec![Lanes::default(); overlaps.len().div_ceil(LANES)],
            sum_of_changes: 0,
            flips_left: flips_that_fit(overlaps.len()),
            estimates: Estimates::default(),
            earlier_error: 0.0,
            overlaps,
        }
    }

    /// Starts again from these overlaps, and keeps the memory of the estimates.
    fn restart(&mut self, overlaps: Vec<i32>) {
        let mut estimates = std::mem::take(&mut self.estimates);
        estimates.clear();
        *self = Self { estimates, ..Self::new(overlaps) };
    }

    fn current_overlaps(&self) -> impl Iterator<Item = i32> + '_ {
        let changes = self.changes.iter().flat_map(Lanes::by_pattern);
        self.overlaps.iter().zip(changes).map(|(&overlap, change)| overlap + i32::from(change))
    }

    /// Adds `changes` to `overlaps`, and clears them.
    fn absorb_changes(&mut self) {
        kernels::drain_lanes(Level::new(), &mut self.changes, &mut self.overlaps);
        self.sum_of_changes = 0;
        self.earlier_error = self.estimates.error;
        self.flips_left = flips_that_fit(self.overlaps.len());
    }
}

/// Any two changes must fit an `i16`, and the sum of all an `i32`. A flip adds at most 2 to each.
fn flips_that_fit(patterns: usize) -> usize {
    (i16::MAX as usize / 2).min(i32::MAX as usize / patterns) / 2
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
        let mut weights = pages::zeros(neurons, neurons);
        let mirrors = count >= FEWEST_FOR_MIRRORING;
        let blocks = weights.axis_chunks_iter_mut(Axis(0), ROWS_TOGETHER);
        blocks.into_par_iter().enumerate().for_each(|(index, block)| {
            let entries = block.into_slice().expect("a new array is stored row by row");
            let mut rows: Vec<&mut [T]> = entries.chunks_mut(neurons).collect();
            let first_row = index * ROWS_TOGETHER;
            let tiles = if mirrors { first_row / 64 + 1 } else { neurons.div_ceil(64) };
            let strips = &self.bank.strips()[..tiles * count.div_ceil(8)];
            kernels::outer_rows(self.level, strips, count, first_row, &mut rows);
        });
        if mirrors {
            linalg::symmetrise(weights.view_mut(), &|lower, _| lower);
        }
        weights.diag_mut().fill(T::zero());
        Ok(weights)
    }

    /// For each pattern, whether it is a fixed point.
    ///
    /// # Errors
    /// [`Error::Interrupted`](crate::Error::Interrupted) if the observer breaks.
    pub fn stable(&self, observer: Observer<'_>) -> Result<Vec<bool>> {
        let weights_into = |neuron: usize| {
            let mut weights = self.bank.weights_to(&self.bank, neuron);
            weights[neuron] = 0;
            weights
        };
        let is_stable = |pattern: &State| self.is_stable(pattern);
        Distinct::new(self.patterns()).stable_under_hebb(weights_into, is_stable, observer)
    }

    /// Estimates a range of fields from the leader and rounded crosstalk, if that settles most signs.
    fn estimate_roughly(&self, cache: &mut HebbCache, lead: &Lead, range: Range<usize>) {
        let Some(crosstalk) = lead.round_crosstalk(&cache.overlaps) else { return };
        let estimates = &mut cache.estimates;
        self.bank.combine(&crosstalk.overlaps, range.clone(), estimates);
        let tiles = range.start / 64..range.end.div_ceil(64);
        let leader = &self.patterns().row(lead.pattern)[tiles];
        let all_known = vec![u64::MAX; leader.len()];
        kernels::add_spins(
            self.level,
            &mut estimates.tiles,
            leader,
            &all_known,
            lead.overlap as f32,
        );
        estimates.widen(crosstalk.error as f32 + LEADER_ROUNDING * lead.overlap.abs() as f32);
        cache.earlier_error = estimates.error;
    }

    /// What the cache's `changes` add to a neuron's field.
    #[inline(always)]
    fn field_change(&self, cache: &HebbCache, neuron: usize) -> i32 {
        let where_high =
            kernels::sum_where_high(self.level, self.bank.column(neuron), &cache.changes);
        where_high - (cache.sum_of_changes - where_high)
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
        HebbCache::new(self.patterns().dots_unchecked(spins))
    }

    #[inline(always)]
    fn field(&self, cache: &HebbCache, spins: &Spins, neuron: usize) -> f64 {
        match cache.estimates.get(neuron) {
            Some(estimate) if cache.earlier_error == 0.0 => {
                f64::from(estimate) + f64::from(self.field_change(cache, neuron))
            }
            _ => self.field_from_overlaps(cache, spins, neuron),
        }
    }

    /// Most neurons are far from flipping, so the estimate usually settles the sign.
    #[inline(always)]
    fn sign(&self, cache: &HebbCache, spins: &Spins, neuron: usize) -> Ordering {
        if let Some(sign) = cache.estimates.compare(neuron, 0.0) {
            return sign;
        }
        let field = self.field(cache, spins, neuron);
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
        cache.sum_of_changes += i32::from(change) * self.bank.column_sum(neuron);
        let estimates = &mut cache.estimates;
        estimates.error = cache.earlier_error;
        estimates.widen(total_change as f32);
        if estimates.neurons.contains(&neuron) {
            // The diagonal is zero, so a neuron's own flip must leave its field as it was.
            let own = &mut estimates.tiles.as_flattened_mut()[neuron - estimates.neurons.start];
            *own -= count as f32 * f32::from(change);
        }
    }

    fn energy(&self, cache: &HebbCache, spins: &Spins) -> f64 {
        let squares = cache.current_overlaps().map(|overlap| i128::from(overlap).pow(2));
        let diagonal = self.bank.count() as i128 * spins.known().count_ones() as i128;
        (diagonal - squares.sum::<i128>()) as f64 / 2.0
    }

    fn survey(&self, cache: &mut HebbCache, spins: &Spins, range: Range<usize>) -> Option<Signs> {
        if !cache.estimates.covers(&range) {
            cache.absorb_changes();
            let lead = Lead::of(&cache.overlaps);
            if lead.is_decisive() {
                let pattern = self
                    .patterns()
                    .get(lead.pattern)
                    .expect("the leader is a pattern")
                    .slice(range);
                let above = if lead.overlap > 0 { pattern } else { pattern.inverse() };
                return Some(Signs { below: above.inverse(), above });
            }
            self.estimate_roughly(cache, &lead, range.clone());
        }
        survey_by_estimates(self, cache, spins, range)
    }

    fn estimate(&self, cache: &mut HebbCache, spins: &Spins, range: Range<usize>) {
        if cache.estimates.error == 0.0 && cache.estimates.covers(&range) {
            return;
        }
        cache.absorb_changes();
        let estimates = &mut cache.estimates;
        self.bank.combine(&cache.overlaps, range.clone(), estimates);
        cache.earlier_error = estimates.error;

        let tiles = range.start / 64..range.end.div_ceil(64);
        let high = &spins.state().words()[tiles.clone()];
        let known = &spins.known().words()[tiles];
        let diagonal = self.bank.count() as f32;
        kernels::add_spins(self.level, &mut estimates.tiles, high, known, -diagonal);
    }

    #[inline(always)]
    fn estimates<'a>(&self, cache: &'a HebbCache, _: usize) -> Option<&'a Estimates> {
        Some(&cache.estimates)
    }

    fn rebuild_cost(&self) -> usize {
        self.neurons() / NEURONS_PER_FLIP
    }

    fn rebuild(&self, cache: &mut HebbCache, spins: &Spins, _: Range<usize>) {
        cache.restart(self.patterns().dots_unchecked(spins));
    }

    fn batch_size(&self) -> usize {
        if self.patterns().gains_from_batches() { RUNS_TOGETHER } else { 1 }
    }

    fn caches(&self, batch: &[&Spins]) -> Vec<HebbCache> {
        self.patterns().dots_of_batch(batch).into_iter().map(HebbCache::new).collect()
    }

    fn rebuild_batch(&self, batch: &mut [Cached<'_, HebbCache>]) {
        let spins: Vec<&Spins> = batch.iter().map(|run| run.spins).collect();
        for (run, overlaps) in batch.iter_mut().zip(self.patterns().dots_of_batch(&spins)) {
            run.cache.restart(overlaps);
        }
    }

    fn landscape(&self, observer: Observer<'_>) -> Result<Option<Landscape>> {
        let neurons = self.neurons() as i64;
        let energy = |counts: &[u32]| {
            let term = |(distance, &count): (i64, &u32)| {
                i64::from(count) * (neurons - (neurons - 2 * distance).pow(2))
            };
            (0..).zip(counts).map(term).sum::<i64>() as f64 / 2.0
        };
        Landscape::new(self.patterns(), energy, observer).map(Some)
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
        self.map_one(outputs, products);
    }

    fn apply_batch(&self, outputs: &[&[f64]], products: &mut [&mut [f64]]) {
        self.map_each(outputs, products);
    }

    fn incremental(&self) -> Option<&dyn Incremental> {
        (self.neurons() >= FEWEST_FOR_INCREMENTS).then_some(&self.bank)
    }
}

impl LinearMap for Hebb {
    fn transform<T: Real>(&self, vector: &mut [T]) {
        let diagonal = self.bank.count() as f64;
        let scale = 1.0 / self.neurons() as f64;
        let overlaps = self.bank.real_overlaps(vector);
        self.bank.combine_reals(&overlaps, vector, |_, sum, own| (sum + own * -diagonal) * scale);
    }
}
