//! Estimates of a projection's fields from the overlaps, in work that grows with the rank.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ndarray::{Array2, Zip};

use super::span::Span;
use crate::coding::Coding;
use crate::cue::Spins;
use crate::estimates::Estimates;
use crate::kernels::{self, Sizes};
use crate::network::Signs;
use crate::networks::estimate::{Estimate, resolve_doubts};
use crate::state::State;

/// The largest size of a sum of products, in units. It leaves half of an `i32` for rounding errors.
const LARGEST_SUM: f64 = (1 << 29) as f64;

/// The most that a survey's rounded coefficients move a field. Few fields are so near zero.
const SURVEY_ERROR: f64 = 1.0 / 256.0;

/// The largest coefficient that [`PatternBank::combine`](crate::PatternBank::combine) takes.
const LARGEST_COEFFICIENT: f64 = crate::limits::MAX_NEURONS as f64;

/// The dual basis, rounded to 16 bits.
#[derive(Debug, Clone)]
pub(super) struct ShortDual {
    rows: Array2<[i16; 32]>,
    scales: Vec<Scale>,
    /// The low bits that an overlap loses, so as to fit 16 bits.
    dropped_bits: u32,
    /// The neurons whose field on a stored pattern is not a tie.
    firm: State,
    level: Level,
}

/// How the row of one neuron was rounded.
#[derive(Debug, Clone, Copy)]
struct Scale {
    unit: f64,
    /// The part of a field's error that does not grow with the overlaps.
    error: f64,
}

/// The overlaps of some spins with the patterns, cut to 16 bits.
#[derive(Debug, Clone)]
pub(super) struct ShortOverlaps {
    values: Vec<[i16; 32]>,
    /// The sum of their sizes.
    total: f64,
}

impl ShortDual {
    pub(super) fn new(span: &Span) -> Self {
        let level = Level::new();
        let neurons = span.neurons();
        let dropped_bits = (neurons.ilog2() + 1).saturating_sub(i16::BITS - 1);
        let overlap_unit = f64::from(1 << dropped_bits);
        let mut rows = Array2::from_elem((neurons, span.dual.ncols().div_ceil(32)), [0; 32]);
        let scales = Zip::indexed(span.dual.rows()).and(rows.rows_mut());
        let scales = scales.par_map_collect(|neuron, row, out| {
            let row = row.to_slice().expect("a new array is stored row by row");
            let out = out.into_slice().expect("a new array is stored row by row");
            let sizes = Sizes::of(level, row);
            // By Cauchy and Schwarz, no projection of spins is larger than this at the neuron.
            let largest_field = (span.diagonal[neuron].abs() * neurons as f64).sqrt();
            let unit = (sizes.largest / f64::from(i16::MAX))
                .max(largest_field / overlap_unit / LARGEST_SUM)
                .max(f64::MIN_POSITIVE);
            kernels::round_row(level, row, unit, out.as_flattened_mut());
            let error = sizes.total * (overlap_unit - 1.0) + 2.0 * span.tolerance;
            Scale { unit: unit * overlap_unit, error }
        });
        let firm = (0..neurons).map(|neuron| span.field_on_pattern(1, neuron) > 0.0).collect();
        Self { rows, scales: scales.to_vec(), dropped_bits, firm, level }
    }

    pub(super) fn shortened(&self, overlaps: &[i32]) -> ShortOverlaps {
        let mut short = ShortOverlaps { values: vec![[0; 32]; self.rows.ncols()], total: 0.0 };
        self.shorten(overlaps, &mut short);
        short
    }

    #[inline(always)]
    pub(super) fn shorten(&self, overlaps: &[i32], short: &mut ShortOverlaps) {
        dispatch!(self.level, simd => shorten(simd, overlaps, self.dropped_bits, short));
    }

    #[inline(always)]
    pub(super) fn estimate(
        &self,
        span: &Span,
        overlaps: &ShortOverlaps,
        spin: i8,
        neuron: usize,
    ) -> Estimate {
        let row = self.rows.row(neuron).to_slice().expect("a new array is stored row by row");
        let sum = kernels::dot_short(self.level, row, &overlaps.values);
        let scale = self.scales[neuron];
        Estimate {
            value: scale.unit * f64::from(sum) - span.diagonal[neuron] * f64::from(spin),
            error: scale.error + scale.unit / 2.0 * overlaps.total,
        }
    }

    /// The signs of the fields on a stored pattern, given some of its neurons from `start` on.
    pub(super) fn signs_on_pattern(&self, part: &State, start: usize) -> Signs {
        let firm = self.firm.slice(start..start + part.len());
        Signs {
            above: firm.zip_with(part, |firm, high| firm & high),
            below: firm.zip_with(part, |firm, high| firm & !high),
        }
    }
}

#[simd]
fn shorten<S: Simd>(_: S, overlaps: &[i32], dropped_bits: u32, short: &mut ShortOverlaps) {
    let mut total = 0;
    for (value, overlap) in short.values.as_flattened_mut().iter_mut().zip(overlaps) {
        *value = (overlap >> dropped_bits) as i16;
        total += (overlap >> dropped_bits).abs();
    }
    short.total = f64::from(total);
}

/// The signs of all fields, from a sum of the patterns with rounded coefficients.
pub(super) fn survey(span: &Span, overlaps: &[i32], spins: &Spins) -> Signs {
    let coefficients = span.coefficients(overlaps);
    let largest = Sizes::of(Level::new(), &coefficients).largest;
    let unit = (2.0 * SURVEY_ERROR / coefficients.len() as f64).max(largest / LARGEST_COEFFICIENT);
    let mut error = 2.0 * span.tolerance;
    let round = |&coefficient: &f64| {
        let rounded = (coefficient / unit + 0.5_f64.copysign(coefficient)) as i32;
        error += (coefficient - unit * f64::from(rounded)).abs();
        rounded
    };
    let rounded: Vec<i32> = coefficients.iter().map(round).collect();

    let neurons = span.neurons();
    let mut sums = Estimates::default();
    span.bank.combine(&rounded, 0..neurons, &mut sums);
    error += unit * f64::from(sums.error());
    let mut fields = spins.levels(Coding::Bipolar);
    for ((field, diagonal), &sum) in
        fields.iter_mut().zip(&span.diagonal).zip(sums.tiles.as_flattened())
    {
        let estimate = unit * f64::from(sum) - diagonal * *field;
        *field = if estimate.abs() > error { estimate } else { 0.0 };
    }
    let true_sign = |neuron| span.field(overlaps, spins.get(neuron), neuron).total_cmp(&0.0);
    resolve_doubts(Signs::of(&fields), 0, true_sign)
}
