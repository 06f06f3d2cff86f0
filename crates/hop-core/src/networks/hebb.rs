//! Hebbian weights that are never built: `field_i = Σ_μ ξ_iμ m_μ - P s_i`.

use std::cmp::Ordering;
use std::ops::{AddAssign, Range};

use fearless_simd::Level;
use ndarray::Array2;
use ndarray::parallel::prelude::*;

use crate::kernels::{self, Lanes, OUTER_ROWS};
use crate::{
    MAX_MATRIX_NEURONS, Network, Pairwise, PatternBank, Patterns, Result, Signs, Spins, check,
};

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

/// Overlaps, and the fields from the last survey with how far they can have moved since.
#[derive(Debug, Clone)]
pub struct HebbCache {
    /// The true overlaps are these plus `recent`.
    overlaps: Vec<i32>,
    recent: Vec<Lanes>,
    /// How many more shifts `recent` can take without overflow.
    room: usize,
    fields: Vec<[f64; 64]>,
    /// Where the true field is within `drift` of `fields`; outside it, `fields` are zero.
    surveyed: Range<usize>,
    /// The sum of `|recent|`, plus `old_drift`.
    drift: f64,
    /// The drift that was folded into `overlaps` after the survey, if any was.
    old_drift: Option<f64>,
}

impl HebbCache {
    fn current_overlaps(&self) -> impl Iterator<Item = i32> + '_ {
        self.overlaps
            .iter()
            .zip(self.recent.iter().flat_map(|lanes| &lanes.0))
            .map(|(&m, &change)| m + i32::from(change))
    }

    fn fold_recent(&mut self) {
        for (overlaps, changes) in self.overlaps.chunks_mut(16).zip(&mut self.recent) {
            overlaps
                .iter_mut()
                .zip(std::mem::take(changes).0)
                .for_each(|(m, change)| *m += i32::from(change));
        }
        self.old_drift = Some(self.drift);
        self.room = (i16::MAX as usize).min(i32::MAX as usize / self.overlaps.len()) / 2;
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

    /// Builds the matrix in `i16`, `i32`, `f32`, `f64` or the like; refuses a type that would overflow.
    pub fn weights<T>(&self) -> Result<Array2<T>>
    where
        T: ndarray::LinalgScalar + From<i16> + AddAssign + Send + Sync,
    {
        let (neurons, count) = (self.neurons(), self.bank.count());
        check::at_most("neurons in a weight matrix", neurons, MAX_MATRIX_NEURONS)?;
        let exact_up_to = if size_of::<T>() == 2 { i16::MAX as usize } else { 1 << 24 };
        check::at_most("patterns in weights of this type", count, exact_up_to)?;
        let mut weights = Array2::zeros((neurons, neurons));
        let blocks = weights.axis_chunks_iter_mut(ndarray::Axis(0), OUTER_ROWS);
        blocks.into_par_iter().enumerate().for_each(|(block, mut rows)| {
            let mut rows: Vec<_> =
                rows.outer_iter_mut().filter_map(|row| row.into_slice()).collect();
            kernels::outer_rows(
                self.level,
                self.bank.strips(),
                count,
                block * OUTER_ROWS,
                &mut rows,
            );
        });
        weights.diag_mut().fill(T::zero());
        Ok(weights)
    }

    #[cold]
    fn field_from_overlaps(&self, cache: &HebbCache, spins: &Spins, neuron: usize) -> f64 {
        let own = self.bank.count() as i64 * i64::from(spins.get(neuron));
        let recent = kernels::dot_column(self.level, self.bank.column(neuron), &cache.recent);
        (self.bank.combine_one(&cache.overlaps, neuron) + i64::from(recent) - own) as f64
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
            recent: vec![Lanes::default(); self.bank.count().div_ceil(16)],
            room: 0,
            fields: Vec::new(),
            surveyed: 0..0,
            drift: 0.0,
            old_drift: None,
        }
    }

    #[inline(always)]
    fn field(&self, cache: &HebbCache, spins: &Spins, neuron: usize) -> f64 {
        if cache.old_drift.is_some() || !cache.surveyed.contains(&neuron) {
            return self.field_from_overlaps(cache, spins, neuron);
        }
        let recent = kernels::dot_column(self.level, self.bank.column(neuron), &cache.recent);
        cache.fields.as_flattened()[neuron] + f64::from(recent)
    }

    /// Most neurons are far from flipping, so the surveyed field usually settles the sign.
    #[inline(always)]
    fn sign(&self, cache: &HebbCache, spins: &Spins, neuron: usize) -> Ordering {
        let field = match cache.fields.as_flattened().get(neuron) {
            Some(&field) if field.abs() > cache.drift => field,
            _ => self.field(cache, spins, neuron),
        };
        (field > 0.0).cmp(&(field < 0.0))
    }

    #[inline(always)]
    fn shift(&self, cache: &mut HebbCache, spins: &Spins, neuron: usize, old: i8) {
        if cache.room == 0 {
            cache.fold_recent();
        }
        cache.room -= 1;
        let (change, count) = (spins.get(neuron) - old, self.bank.count());
        let column = self.bank.column(neuron);
        let recent =
            kernels::add_column(self.level, column, change.into(), &mut cache.recent, count);
        cache.drift = f64::from(recent) + cache.old_drift.unwrap_or(0.0);
        if cache.surveyed.contains(&neuron) {
            cache.fields.as_flattened_mut()[neuron] -= count as f64 * f64::from(change);
        }
    }

    fn energy(&self, cache: &HebbCache, spins: &Spins) -> f64 {
        let squares: i128 = cache.current_overlaps().map(|m| i128::from(m).pow(2)).sum();
        let diagonal = self.bank.count() as i128 * spins.known().count_ones() as i128;
        (diagonal - squares) as f64 / 2.0
    }

    fn survey(&self, cache: &mut HebbCache, spins: &Spins, range: Range<usize>) -> Option<Signs> {
        cache.fold_recent();
        (cache.drift, cache.old_drift) = (0.0, None);
        cache.fields.resize(self.patterns().stride(), [0.0; 64]);
        let stale = &mut cache.fields[cache.surveyed.start / 64..cache.surveyed.end / 64];
        if range.len() < self.neurons() {
            stale.as_flattened_mut().fill(0.0);
        }
        let tiles = self.bank.combine(&cache.overlaps, range.clone(), &mut cache.fields);
        cache.surveyed = 64 * tiles.start..64 * tiles.end;
        let (high, known) =
            (&spins.state().words()[tiles.clone()], &spins.known().words()[tiles.clone()]);
        kernels::add_spins(
            self.level,
            &mut cache.fields[tiles],
            high,
            known,
            -(self.bank.count() as f64),
        );

        Some(Signs::of(&cache.fields.as_flattened()[range]))
    }

    #[inline(always)]
    fn first_in_doubt(
        &self,
        cache: &HebbCache,
        spins: &Spins,
        range: Range<usize>,
    ) -> Option<usize> {
        let (high, known) = (spins.state().words(), spins.known().words());
        kernels::first_in_doubt(
            self.level,
            cache.fields.as_flattened(),
            cache.drift,
            high,
            known,
            range,
        )
    }

    fn rebuild_cost(&self) -> usize {
        self.neurons() / 20
    }

    fn rebuild(&self, cache: &mut HebbCache, spins: &Spins, _: Range<usize>) {
        cache.fields.clear();
        *cache = HebbCache { fields: std::mem::take(&mut cache.fields), ..self.cache(spins) };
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
        let (count, scale) = (self.bank.count() as f64, 1.0 / self.neurons() as f64);
        for (product, output) in products.iter_mut().zip(outputs) {
            *product = (*product - count * output) * scale;
        }
    }
}
