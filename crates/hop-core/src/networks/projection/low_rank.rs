//! Estimates of a projection's fields from the overlaps, in work that grows with the rank.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::overlaps::Overlaps;
use super::span::Span;
use crate::coding::Coding;
use crate::cue::Spins;
use crate::estimates::{Estimates, Signs};
use crate::kernels::{self, LANES, Lanes, Sizes};
use crate::networks::estimate::{Estimate, resolve_doubts};
use crate::state::State;

/// The largest size of a sum of products, in units. It leaves most of an `i32` for rounding errors.
const LARGEST_SUM: f64 = (1 << 29) as f64;

/// The most that a survey's rounded coefficients move a field. Few fields are so near zero.
const SURVEY_ERROR: f64 = 1.0 / 256.0;

/// The largest coefficient that [`PatternBank::combine`](crate::PatternBank::combine) takes.
const LARGEST_COEFFICIENT: f64 = crate::limits::MAX_NEURONS as f64;

/// The dual basis, rounded to 16 bits.
#[derive(Debug, Clone)]
pub(super) struct ShortDual {
    /// A row for each neuron.
    rows: Vec<Lanes>,
    row_length: usize,
    /// What a 1 stands for in each row.
    units: Vec<f64>,
    /// The neurons whose field on a stored pattern is not a tie.
    firm: State,
}

impl ShortDual {
    pub(super) fn new(span: &Span) -> Self {
        let neurons = span.neurons();
        let row_length = span.bank.count().div_ceil(LANES);
        let mut rows = vec![Lanes::default(); neurons * row_length];
        let round = |(neuron, out): (usize, &mut [Lanes])| {
            let row = span.dual_row(neuron);
            // By Cauchy and Schwarz, no projection of spins is larger than this at the neuron.
            let largest_field = (span.diagonal[neuron].abs() * neurons as f64).sqrt();
            let finest_unit = Sizes::of(span.level, row).largest / f64::from(i16::MAX);
            let unit = finest_unit.max(largest_field / LARGEST_SUM).max(f64::MIN_POSITIVE);
            for (part, lanes) in row.chunks(LANES).zip(out) {
                let mut rounded = [0; LANES];
                kernels::round_row(span.level, part, unit, &mut rounded);
                *lanes = Lanes::from_patterns(rounded);
            }
            unit
        };
        let units = rows.par_chunks_mut(row_length).enumerate().map(round).collect();
        let firm = (0..neurons).map(|neuron| span.field_on_pattern(1, neuron) > 0.0).collect();
        Self { rows, row_length, units, firm }
    }

    #[inline(always)]
    pub(super) fn estimate(
        &self,
        level: Level,
        span: &Span,
        overlaps: &Overlaps,
        spin: i8,
        neuron: usize,
    ) -> Estimate {
        let sum = overlaps.dot(level, &self.rows[neuron * self.row_length..][..self.row_length]);
        let unit = self.units[neuron];
        // Past this total the rounding errors could make the sum overflow.
        let total =
            if overlaps.total() < 4.0 * LARGEST_SUM { overlaps.total() } else { f64::INFINITY };
        Estimate {
            value: unit * f64::from(sum) - span.diagonal[neuron] * f64::from(spin),
            error: unit / 2.0 * total + 2.0 * span.tolerance,
        }
    }

    /// The first neuron of a range whose estimate is not surely on the side of its spin.
    pub(super) fn first_in_doubt(
        &self,
        span: &Span,
        overlaps: &Overlaps,
        spins: &Spins,
        range: Range<usize>,
    ) -> Option<usize> {
        #[simd]
        fn run<S: Simd>(
            simd: S,
            dual: &ShortDual,
            span: &Span,
            overlaps: &Overlaps,
            spins: &Spins,
            mut range: Range<usize>,
        ) -> Option<usize> {
            loop {
                let neuron = range.next()?;
                let spin = spins.get(neuron);
                let estimate = dual.estimate(simd.level(), span, overlaps, spin, neuron);
                if estimate.value * f64::from(spin) <= estimate.error {
                    return Some(neuron);
                }
            }
        }
        dispatch!(span.level, simd => run(simd, self, span, overlaps, spins, range))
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

/// The signs of all fields.
pub(super) fn survey(span: &Span, overlaps: &Overlaps, spins: &Spins) -> Signs {
    let sure_signs = estimate_all(span, overlaps, spins).sure_signs(0..span.neurons());
    let true_sign = |neuron| span.field(overlaps, spins.get(neuron), neuron).total_cmp(&0.0);
    resolve_doubts(sure_signs, true_sign)
}

/// Estimates all fields, as a sum of the patterns with rounded coefficients.
pub(super) fn estimate_all(span: &Span, overlaps: &Overlaps, spins: &Spins) -> Estimates {
    let coefficients = span.coefficients(&overlaps.to_vec());
    let largest = Sizes::of(span.level, &coefficients).largest;
    let unit = (2.0 * SURVEY_ERROR / coefficients.len() as f64).max(largest / LARGEST_COEFFICIENT);
    let mut error = 2.0 * span.tolerance;
    let round = |&coefficient: &f64| {
        let rounded = (coefficient / unit + 0.5_f64.copysign(coefficient)) as i32;
        error += (coefficient - unit * f64::from(rounded)).abs();
        rounded
    };
    let rounded: Vec<i32> = coefficients.iter().map(round).collect();

    let neurons = span.neurons();
    let mut estimates = Estimates::default();
    span.bank.combine(&rounded, 0..neurons, &mut estimates);
    error += unit * f64::from(estimates.error());
    let levels = spins.levels(Coding::Bipolar);
    let fields = estimates.tiles.as_flattened_mut();
    for ((field, diagonal), spin) in fields.iter_mut().zip(&span.diagonal).zip(levels) {
        *field = (unit * f64::from(*field) - diagonal * spin) as f32;
    }
    // A projection is no longer than the spins, and the diagonal is at most 1.
    estimates.allow_for_rounding(error, (neurons as f64).sqrt() + 1.0 + error);
    estimates
}
