//! The projection rule as a network.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::OnceLock;

use ndarray::parallel::prelude::*;
use ndarray::{Array2, Axis, NdFloat};

use super::low_rank::{self, ShortDual};
use super::overlaps::Overlaps;
use super::span::Span;
use crate::coding::Coding;
use crate::control::{Observer, Status, unobserved};
use crate::cue::Spins;
use crate::error::Result;
use crate::estimates::{Estimates, Signs};
use crate::limits::{MAX_MATRIX_NEURONS, check_matrix_size};
use crate::linalg::{self, LinearMap};
use crate::network::{Cached, Network, Pairwise};
use crate::networks::estimate::Estimate;
use crate::networks::rounded::{Rounded, Sums};
use crate::pages;
use crate::patterns::Patterns;

/// With up to this many neurons a pattern, a rounded matrix is quicker than the low-rank form.
const NEURONS_PER_PATTERN: usize = 6;

/// Building the rounded matrix takes about as long as one cue for each this many neurons.
const NEURONS_PER_CUE: usize = 32;

/// Counting the overlaps anew costs about one flip for each this many neurons.
const NEURONS_PER_FLIP: usize = 32;

/// The rows of the matrix that are built at a time.
const BAND: usize = 64;

/// The weights `X⁺X` with a zero diagonal. Patterns may be dependent or repeated.
///
/// Memory is ten bytes for each neuron and distinct pattern. At a high load, the first large batch
/// of cues adds a matrix of two bytes a weight.
#[derive(Debug, Clone)]
pub struct Projection {
    span: Span,
    short_dual: ShortDual,
    rounded: OnceLock<Box<Rounded>>,
}

/// The overlaps, and the sums of the rounded matrix if the run uses it. Signs are the same either way.
#[derive(Debug, Clone)]
pub struct ProjectionCache {
    overlaps: Overlaps,
    sums: Option<Sums>,
}

impl Projection {
    /// Stores the patterns.
    ///
    /// # Errors
    /// [`Error::FullRank`](crate::Error::FullRank) when the patterns span the whole space,
    /// [`Error::TooLarge`](crate::Error::TooLarge), and
    /// [`Error::NeedsLinalg`](crate::Error::NeedsLinalg) without that feature.
    pub fn new(patterns: &Patterns) -> Result<Self> {
        Self::fit(patterns, &unobserved)
    }

    pub(crate) fn fit(patterns: &Patterns, observer: Observer<'_>) -> Result<Self> {
        let span = Span::of(patterns, observer)?;
        Ok(Self { short_dual: ShortDual::new(&span), span, rounded: OnceLock::new() })
    }

    /// The number of linearly independent patterns.
    pub fn rank(&self) -> usize {
        self.span.rank
    }

    /// Builds the matrix in `f32` or `f64`.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) past [`MAX_MATRIX_NEURONS`].
    pub fn weights<T: NdFloat>(&self) -> Result<Array2<T>> {
        self.weights_observed(&unobserved)
    }

    pub(crate) fn weights_observed<T: NdFloat>(&self, observer: Observer<'_>) -> Result<Array2<T>> {
        let neurons = self.neurons();
        check_matrix_size(neurons)?;
        let mut weights = pages::zeros(neurons, neurons);
        let bands = weights.axis_chunks_iter_mut(Axis(0), BAND).into_par_iter().enumerate();
        bands.try_for_each(|(band, mut rows)| -> Result<()> {
            let end = band * BAND + rows.nrows();
            let found = self.span.weights_into(band * BAND..end, end, observer)?;
            let tiles = found.axis_chunks_iter(Axis(1), BAND);
            let mut rows = rows.slice_axis_mut(Axis(1), (..end).into());
            for (mut out, tile) in rows.axis_chunks_iter_mut(Axis(1), BAND).zip(tiles) {
                out.zip_mut_with(&tile, |out, &weight| {
                    *out = T::from(weight).expect("a float converts to any float");
                });
            }
            Ok(())
        })?;
        linalg::symmetrise(weights.view_mut(), &|lower, _| lower);
        Ok(weights)
    }

    fn round(&self, observer: Observer<'_>) -> Result<Rounded> {
        let neurons = self.neurons();
        let mut rounded = Rounded::new(neurons, Coding::Bipolar, |targets| {
            let weights =
                self.span.weights_into(targets, neurons, &|_| observer(Status::new(0.0)))?;
            Ok(linalg::in_row_order(weights.view()).into())
        })?;
        rounded.set_offsets(&vec![0.0; neurons], &vec![self.span.tolerance; neurons]);
        Ok(rounded)
    }

    #[inline(always)]
    fn matrix(&self) -> &Rounded {
        self.rounded.get().expect("a cache holds sums only once the matrix is built")
    }

    #[inline(always)]
    fn low_rank_estimate(&self, overlaps: &Overlaps, spins: &Spins, neuron: usize) -> Estimate {
        self.short_dual.estimate(self.span.level, &self.span, overlaps, spins.get(neuron), neuron)
    }
}

impl Network for Projection {
    type Cache = ProjectionCache;

    fn neurons(&self) -> usize {
        self.span.neurons()
    }

    fn cache(&self, spins: &Spins) -> ProjectionCache {
        ProjectionCache { overlaps: Overlaps::new(&self.span.bank, spins), sums: None }
    }

    fn field(&self, cache: &ProjectionCache, spins: &Spins, neuron: usize) -> f64 {
        self.span.field(&cache.overlaps, spins.get(neuron), neuron)
    }

    #[inline(always)]
    fn sign(&self, cache: &ProjectionCache, spins: &Spins, neuron: usize) -> Ordering {
        let true_field = || self.field(cache, spins, neuron);
        match &cache.sums {
            Some(sums) => self.matrix().sign(sums, neuron, true_field),
            None => self.low_rank_estimate(&cache.overlaps, spins, neuron).compare(0.0, true_field),
        }
    }

    #[inline(always)]
    fn exceeds(
        &self,
        cache: &ProjectionCache,
        spins: &Spins,
        neuron: usize,
        threshold: f64,
    ) -> bool {
        let true_field = || self.field(cache, spins, neuron);
        match &cache.sums {
            Some(sums) => self.matrix().exceeds(sums, neuron, threshold, true_field),
            None => self
                .low_rank_estimate(&cache.overlaps, spins, neuron)
                .compare(threshold, true_field)
                .is_gt(),
        }
    }

    #[inline(always)]
    fn shift(&self, cache: &mut ProjectionCache, spins: &Spins, neuron: usize, old: i8) {
        cache.overlaps.shift(self.span.level, &self.span.bank, spins, neuron, old);
        if let Some(sums) = &mut cache.sums {
            self.matrix().shift(sums, spins, neuron);
        }
    }

    fn energy(&self, cache: &ProjectionCache, spins: &Spins) -> f64 {
        self.span.energy(&cache.overlaps, spins)
    }

    fn survey(
        &self,
        cache: &mut ProjectionCache,
        spins: &Spins,
        range: Range<usize>,
    ) -> Option<Signs> {
        let is_partial = range.len() < self.neurons();
        if is_partial && cache.sums.is_some() {
            return None;
        }
        if self.span.is_on_pattern(&cache.overlaps) {
            return Some(
                self.short_dual.signs_on_pattern(&spins.state().slice(range.clone()), range.start),
            );
        }
        if let Some(sums) = &mut cache.sums {
            self.matrix().catch_up(sums);
        }
        match &cache.sums {
            Some(sums) => Some(self.matrix().signs(sums, |neuron| self.sign(cache, spins, neuron))),
            None if is_partial => None,
            None => Some(low_rank::survey(&self.span, &cache.overlaps, spins)),
        }
    }

    fn snapshot(&self, cache: &mut ProjectionCache, spins: &Spins) -> Option<Estimates> {
        Some(match &mut cache.sums {
            Some(sums) => self.matrix().estimate_all(sums),
            None => low_rank::estimate_all(&self.span, &cache.overlaps, spins),
        })
    }

    #[inline(always)]
    fn first_in_doubt(
        &self,
        cache: &ProjectionCache,
        spins: &Spins,
        range: Range<usize>,
    ) -> Option<usize> {
        match &cache.sums {
            Some(sums) => self.matrix().first_in_doubt(sums, range),
            None => self.short_dual.first_in_doubt(&self.span, &cache.overlaps, spins, range),
        }
    }

    fn rebuild_cost(&self) -> usize {
        self.neurons() / NEURONS_PER_FLIP
    }

    fn rebuild(&self, cache: &mut ProjectionCache, spins: &Spins, _: Range<usize>) {
        self.rebuild_batch(&mut [Cached { cache, spins }]);
    }

    fn prepare_batch(&self, cues: usize, observer: Observer<'_>) -> Result<()> {
        let neurons = self.neurons();
        let is_loaded =
            neurons <= MAX_MATRIX_NEURONS.min(NEURONS_PER_PATTERN * self.span.bank.count());
        if is_loaded && cues > neurons / NEURONS_PER_CUE && self.rounded.get().is_none() {
            // It is built outside the lock, since a thread that waits for rayon may come back here.
            let rounded = self.round(observer)?;
            self.rounded.get_or_init(|| Box::new(rounded));
        }
        Ok(())
    }

    fn batch_size(&self) -> usize {
        self.rounded.get().map_or(1, |matrix| matrix.batch_size())
    }

    fn caches(&self, batch: &[&Spins]) -> Vec<ProjectionCache> {
        let Some(matrix) = self.rounded.get() else {
            return batch.iter().map(|spins| self.cache(spins)).collect();
        };
        let cache = |(spins, sums): (&&Spins, Sums)| ProjectionCache {
            sums: Some(sums),
            ..self.cache(spins)
        };
        batch.iter().zip(matrix.sums_of_batch(batch)).map(cache).collect()
    }

    fn rebuild_batch(&self, batch: &mut [Cached<'_, ProjectionCache>]) {
        let mut summed = Vec::new();
        for Cached { cache, spins } in batch {
            cache.overlaps = Overlaps::new(&self.span.bank, spins);
            if let Some(sums) = &mut cache.sums {
                summed.push((sums, *spins));
            }
        }
        if !summed.is_empty() {
            self.matrix().follow_batch(summed.into_iter());
        }
    }
}

impl Pairwise for Projection {
    fn size(&self) -> usize {
        self.neurons()
    }

    fn apply(&self, outputs: &[f64], products: &mut [f64]) {
        self.span.map_one(outputs, products);
    }

    fn apply_batch(&self, outputs: &[&[f64]], products: &mut [&mut [f64]]) {
        self.span.map_each(outputs, products);
    }
}
