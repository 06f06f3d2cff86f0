//! The span of some patterns, and the exact fields of its projector.

use std::collections::HashSet;
use std::ops::Range;

use fearless_simd::Level;
use ndarray::parallel::prelude::*;
use ndarray::{Array2, Axis, Zip};

use crate::bank::PatternBank;
use crate::check;
use crate::control::{Observer, checkpoint};
use crate::cue::Spins;
use crate::error::{Error, Result};
use crate::kernels::{self, Real};
use crate::limits::MAX_MATRIX_NEURONS;
use crate::linalg::{self, LinearMap, OnRange};
use crate::networks::hebb::Hebb;
use crate::networks::ties::round_to_tie;
use crate::patterns::Patterns;
use crate::state::State;

/// Weights are at most 1 in size, and a field below this is rounding error.
const TIE_TOLERANCE: f64 = 1e-9;

/// The roundings that a field may be off by, for each unit of the patterns' condition number.
const ROUNDINGS: f64 = 16.0;

/// The projector `Xᵀ K X`, less its diagonal.
///
/// The rows of `X` are the distinct patterns, and `K` is the pseudo-inverse of their Gram matrix.
/// If they outnumber the neurons, a basis of the whole space takes their place.
#[derive(Debug, Clone)]
pub(super) struct Span {
    /// The rows of `X`.
    pub(super) bank: PatternBank,
    /// Whether the rows of `X` lie in the span.
    rows_are_patterns: bool,
    /// `K`.
    metric: Array2<f64>,
    /// `Xᵀ K`, whose rows turn overlaps into fields.
    pub(super) dual: Array2<f64>,
    /// The diagonal that the rule removes.
    pub(super) diagonal: Vec<f64>,
    pub(super) rank: usize,
    /// The size up to which a field is a tie.
    pub(super) tolerance: f64,
    level: Level,
}

impl Span {
    pub(super) fn of(patterns: &Patterns, observer: Observer<'_>) -> Result<Self> {
        let neurons = patterns.neurons();
        check::at_most("independent patterns", patterns.count().min(neurons), MAX_MATRIX_NEURONS)?;
        let distinct = few_distinct(patterns)?;
        let rows_are_patterns = distinct.is_some();
        let (rows, metric) = match distinct {
            Some(rows) => {
                let metric = linalg::pseudo_inverse(gram(&rows, observer)?, observer)?;
                (rows, metric)
            }
            None => (whole_basis(neurons)?, metric_in_whole_basis(patterns, observer)?),
        };
        if metric.rank == neurons {
            return Err(Error::FullRank(neurons));
        }

        let bank = PatternBank::new(rows);
        let mut dual = Array2::zeros((neurons, bank.count()));
        let columns = |neuron, index| bank.column_word(neuron, index);
        linalg::add_signed_product(columns, metric.matrix.view(), dual.view_mut(), observer)?;
        let diagonal = Zip::indexed(dual.rows()).par_map_collect(|neuron, row| {
            let spin =
                |row: usize| [-1.0, 1.0][(columns(neuron, row / 64) >> (row % 64)) as usize % 2];
            row.iter().enumerate().map(|(row, entry)| spin(row) * entry).sum::<f64>()
        });
        Ok(Self {
            bank,
            rows_are_patterns,
            metric: metric.matrix,
            dual,
            diagonal: diagonal.to_vec(),
            rank: metric.rank,
            tolerance: TIE_TOLERANCE.max(ROUNDINGS * f64::EPSILON * metric.condition),
            level: Level::new(),
        })
    }

    pub(super) fn neurons(&self) -> usize {
        self.diagonal.len()
    }

    /// `X s`.
    pub(super) fn overlaps(&self, spins: &Spins) -> Vec<i32> {
        self.bank.patterns().dots_unchecked(spins)
    }

    /// Whether these are the overlaps of a stored pattern or its inverse, which projects to itself.
    pub(super) fn is_on_pattern(&self, overlaps: &[i32]) -> bool {
        let largest = overlaps.iter().map(|overlap| overlap.unsigned_abs()).fold(0, u32::max);
        self.rows_are_patterns && largest as usize == self.neurons()
    }

    /// The field of a neuron whose spin is in a stored pattern.
    #[inline]
    pub(super) fn field_on_pattern(&self, spin: i8, neuron: usize) -> f64 {
        round_to_tie((1.0 - self.diagonal[neuron]) * f64::from(spin), self.tolerance)
    }

    pub(super) fn field(&self, overlaps: &[i32], spin: i8, neuron: usize) -> f64 {
        if self.is_on_pattern(overlaps) {
            return self.field_on_pattern(spin, neuron);
        }
        let row = self.dual.row(neuron).to_slice().expect("a new array is stored row by row");
        let projected = kernels::dot(self.level, row, &to_floats(overlaps));
        round_to_tie(projected - self.diagonal[neuron] * f64::from(spin), self.tolerance)
    }

    /// `K X s`: the multiples of the rows of `X` that add up to the projection of `s`.
    pub(super) fn coefficients(&self, overlaps: &[i32]) -> Vec<f64> {
        let overlaps = to_floats(overlaps);
        let metric = self.metric.as_slice().expect("the metric is stored row by row");
        metric.chunks(overlaps.len()).map(|row| kernels::dot(self.level, row, &overlaps)).collect()
    }

    pub(super) fn energy(&self, overlaps: &[i32], spins: &Spins) -> f64 {
        let squared_length = if self.is_on_pattern(overlaps) {
            self.neurons() as f64
        } else {
            kernels::dot(self.level, &self.coefficients(overlaps), &to_floats(overlaps))
        };
        // The whole diagonal of a projector sums to its rank.
        let unknown: f64 = spins.known().inverse().ones().map(|neuron| self.diagonal[neuron]).sum();
        (self.rank as f64 - unknown - squared_length) / 2.0
    }

    /// The weights into a range of neurons from the first `sources` neurons, with a row for each target.
    pub(super) fn weights_into(
        &self,
        targets: Range<usize>,
        sources: usize,
        observer: Observer<'_>,
    ) -> Result<Array2<f64>> {
        let mut outgoing = Array2::zeros((sources, targets.len()));
        let duals = linalg::in_row_order(self.dual.slice_axis(Axis(0), targets.clone().into()).t());
        let columns = |neuron, index| self.bank.column_word(neuron, index);
        linalg::add_signed_product(columns, duals.view(), outgoing.view_mut(), observer)?;
        outgoing.slice_axis_mut(Axis(0), targets.into()).diag_mut().fill(0.0);
        Ok(outgoing.reversed_axes())
    }
}

impl LinearMap for Span {
    fn transform<T: Real>(&self, vector: &mut [T]) {
        let coefficients = linalg::times_vector(&self.metric, &self.bank.real_overlaps(vector));
        self.bank.combine_reals(&coefficients, vector, |neuron, sum, own| {
            sum + own * -self.diagonal[neuron]
        });
    }
}

fn to_floats(overlaps: &[i32]) -> Vec<f64> {
    overlaps.iter().copied().map(f64::from).collect()
}

/// The patterns without repeats and inverses, unless even those outnumber the neurons.
fn few_distinct(patterns: &Patterns) -> Result<Option<Patterns>> {
    let mut seen = HashSet::new();
    let is_new = |pattern: &State| {
        seen.insert(if pattern.get(0) { pattern.clone() } else { pattern.inverse() })
    };
    let distinct = Patterns::new(patterns.iter().filter(is_new).take(patterns.neurons() + 1))?;
    Ok((distinct.count() <= patterns.neurons()).then_some(distinct))
}

fn gram(patterns: &Patterns, observer: Observer<'_>) -> Result<Array2<f64>> {
    let mut gram = Array2::zeros((patterns.count(), patterns.count()));
    gram.outer_iter_mut().into_par_iter().zip(patterns.par_iter()).try_for_each(
        |(row, pattern)| {
            for (entry, dot) in row.into_iter().zip(patterns.dots_unchecked(&pattern.into())) {
                *entry = f64::from(dot);
            }
            checkpoint(observer, 0.0)
        },
    )?;
    Ok(gram)
}

/// The states with one low neuron. From three neurons on, they are a basis of the whole space.
fn whole_basis(neurons: usize) -> Result<Patterns> {
    Patterns::new((0..neurons).map(|low| (0..neurons).map(|neuron| neuron != low).collect()))
}

/// `X⁻¹ Π X⁻¹`, for the projector `Π` and the symmetric `X` of [`whole_basis`].
fn metric_in_whole_basis(patterns: &Patterns, observer: Observer<'_>) -> Result<OnRange> {
    let mut scatter = Hebb::new(patterns.clone()).weights::<f64>()?;
    scatter.diag_mut().fill(patterns.count() as f64);
    let mut metric = linalg::range_projector(scatter, observer)?;
    // `X` is `J - 2 I` for the matrix of ones `J`, so its inverse is `(J / (N - 2) - I) / 2`.
    let divisor = patterns.neurons() as f64 - 2.0;
    for axis in [Axis(0), Axis(1)] {
        let shares = (metric.matrix.sum_axis(axis) / divisor).insert_axis(axis);
        metric.matrix.zip_mut_with(&shares, |entry, share| *entry = (share - *entry) / 2.0);
    }
    Ok(metric)
}
