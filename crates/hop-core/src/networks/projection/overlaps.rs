//! Estimates of a projection's fields from the overlaps, in work that grows with the rank.

use std::cmp::Ordering;

use fearless_simd::{Level, Simd, dispatch, i32x16, mask32x16, prelude::*};
use fearless_simd_macros::simd;
use ndarray::{Array2, Zip};

use super::span::Span;
use crate::coding::Coding;
use crate::cue::Spins;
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

/// The overlaps of some spins with the patterns.
#[derive(Debug, Clone)]
pub struct Overlaps {
    pub(super) exact: Vec<i32>,
    short: Vec<[i16; 32]>,
    /// The sum of the sizes of the short overlaps.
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

    pub(super) fn overlaps(&self, span: &Span, spins: &Spins) -> Overlaps {
        let short = vec![[0; 32]; self.rows.ncols()];
        let mut overlaps = Overlaps { exact: span.overlaps(spins), short, total: 0.0 };
        self.shift(span, &mut overlaps, 0, 0);
        overlaps
    }

    /// Updates the overlaps after a neuron's spin has moved by `change`.
    #[inline(always)]
    pub(super) fn shift(&self, span: &Span, overlaps: &mut Overlaps, neuron: usize, change: i8) {
        let column = |index| span.bank.column_word(neuron, index);
        dispatch!(self.level, simd => shift(simd, column, change.into(), self.dropped_bits, overlaps));
    }

    #[inline(always)]
    pub(super) fn estimate(
        &self,
        span: &Span,
        overlaps: &Overlaps,
        spin: i8,
        neuron: usize,
    ) -> Estimate {
        let row = self.rows.row(neuron).to_slice().expect("a new array is stored row by row");
        let sum = kernels::dot_short(self.level, row, &overlaps.short);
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

/// Adds `change` times a column of signs to the exact overlaps, and shortens them anew.
#[simd]
fn shift<S: Simd>(
    simd: S,
    column: impl Fn(usize) -> u64,
    change: i32,
    dropped_bits: u32,
    overlaps: &mut Overlaps,
) {
    let steps = |sixteen: usize| {
        let is_high = mask32x16::from_bitmask(simd, column(sixteen / 4) >> (16 * (sixteen % 4)));
        is_high.select(i32x16::splat(simd, change), i32x16::splat(simd, -change))
    };
    let (sixteens, rest) = overlaps.exact.as_chunks_mut::<16>();
    for (index, exact) in sixteens.iter_mut().enumerate() {
        (i32x16::load_array_ref(simd, exact) + steps(index)).store_array(exact);
    }
    if !rest.is_empty() {
        for (exact, step) in rest.iter_mut().zip(steps(sixteens.len()).to_array()) {
            *exact += step;
        }
    }
    let mut total = 0;
    for (short, exact) in overlaps.short.as_flattened_mut().iter_mut().zip(&overlaps.exact) {
        *short = (exact >> dropped_bits) as i16;
        total += (exact >> dropped_bits).abs();
    }
    overlaps.total = f64::from(total);
}

/// The signs of all fields, from a sum of the patterns with rounded coefficients.
pub(super) fn survey(span: &Span, overlaps: &Overlaps, spins: &Spins) -> Signs {
    let coefficients = span.coefficients(&overlaps.exact);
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
    let mut sums = vec![[0.0; 64]; neurons.div_ceil(64)];
    span.bank.combine(&rounded, 0..neurons, &mut sums);
    let fields = &mut sums.as_flattened_mut()[..neurons];
    let levels = spins.levels(Coding::Bipolar);
    for ((field, diagonal), level) in fields.iter_mut().zip(&span.diagonal).zip(levels) {
        let estimate = unit * *field - diagonal * level;
        *field = if estimate.abs() > error { estimate } else { 0.0 };
    }
    let true_sign = |neuron| -> Ordering {
        span.field(&overlaps.exact, spins.get(neuron), neuron).total_cmp(&0.0)
    };
    resolve_doubts(Signs::of(fields), 0, true_sign)
}
