//! The terms `F(m)` of a dense memory for all overlaps at once, in single precision.

use std::f32::consts::LN_2;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::layout::{LANES, Lanes};

/// The overlap in a lane that has no pattern. Its terms are zero.
pub(crate) const NO_PATTERN: i16 = -i16::MAX;

/// The blocks that are summed in single precision. Each lane then takes at most 512 terms.
const BLOCKS_PER_SUM: usize = 64;

/// More than the relative error of such a sum, and of an exponential.
const SUM_ERROR: f64 = 4e-5;

/// More than the relative error that each degree adds to a power.
const ERROR_PER_DEGREE: f64 = 2e-7;

/// Exponentials stop falling at 2 to this power, which is nothing beside the largest term of 1.
const LEAST_EXPONENT: f32 = -100.0;

/// The function `F`, scaled so that it is 1 one flip above the largest overlap.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Curve {
    /// `2^(rate · (m - best - 2))`.
    Exponential { rate: f32, best: f32 },
    /// `max(m · scale, 0)^degree`.
    Power { scale: f32, degree: u16 },
}

impl Curve {
    /// The most that a sum of terms is off by, as a share of it.
    pub(crate) fn relative_error(self) -> f64 {
        match self {
            Self::Exponential { .. } => SUM_ERROR,
            Self::Power { degree, .. } => SUM_ERROR + ERROR_PER_DEGREE * f64::from(degree),
        }
    }
}

/// Sums over all patterns.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct TermSums {
    /// `Σ F(m - 2)`.
    pub(crate) lowered: f64,
    /// `Σ F(m)`.
    pub(crate) present: f64,
    /// `Σ F(m + 2)`.
    pub(crate) raised: f64,
    /// The sum of the slopes as they were written.
    pub(crate) slopes: f64,
}

/// Writes each slope `F(m + 2) - F(m - 2)` times `scale`, rounded down, and sums the terms.
pub(crate) fn slopes(
    level: Level,
    curve: Curve,
    overlaps: &[Lanes],
    scale: f32,
    out: &mut [Lanes],
) -> TermSums {
    let mut sums = TermSums::default();
    for (overlaps, out) in overlaps.chunks(BLOCKS_PER_SUM).zip(out.chunks_mut(BLOCKS_PER_SUM)) {
        dispatch!(level, simd => add_blocks(simd, curve, overlaps, scale, out, &mut sums));
    }
    sums
}

/// The largest number in any lane.
pub(crate) fn largest(level: Level, lanes: &[Lanes]) -> i16 {
    #[simd]
    fn run<S: Simd>(simd: S, lanes: &[Lanes]) -> i16 {
        let mut largest = fearless_simd::i16x32::splat(simd, i16::MIN);
        for lanes in lanes {
            largest = largest.max(lanes.0);
        }
        largest.reduce_max()
    }
    dispatch!(level, simd => run(simd, lanes))
}

#[simd]
fn add_blocks<S: Simd>(
    simd: S,
    curve: Curve,
    overlaps: &[Lanes],
    scale: f32,
    out: &mut [Lanes],
    sums: &mut TermSums,
) {
    let width = S::i16s::LEN;
    let fall = match curve {
        Curve::Exponential { rate, .. } => (-2.0 * rate).exp2(),
        Curve::Power { .. } => 0.0,
    };
    let mut term_sums = [S::f32s::splat(simd, 0.0); 3];
    let mut slope_sum = S::i32s::splat(simd, 0);
    for (overlaps, out) in overlaps.iter().zip(out) {
        for part in 0..LANES / width {
            let (first, second) =
                S::i16s::from_slice(simd, &overlaps.0[part * width..][..width]).widen();
            let overlaps = [S::f32s::float_from(first), S::f32s::float_from(second)];
            let terms = match curve {
                Curve::Exponential { rate, best } => [
                    exponentials(simd, overlaps[0], rate, best, fall),
                    exponentials(simd, overlaps[1], rate, best, fall),
                ],
                Curve::Power { scale, degree } => powers::<S>(overlaps, scale, degree),
            };
            for step in 0..3 {
                term_sums[step] += terms[0][step] + terms[1][step];
            }
            let first = S::i32s::truncate_from((terms[0][2] - terms[0][0]) * scale);
            let second = S::i32s::truncate_from((terms[1][2] - terms[1][0]) * scale);
            let slopes = first.saturating_narrow(second);
            slopes.store_slice(&mut out.0[part * width..][..width]);
            slope_sum += slopes.pairwise_dot_product(1);
        }
    }
    sums.lowered += f64::from(term_sums[0].reduce_sum());
    sums.present += f64::from(term_sums[1].reduce_sum());
    sums.raised += f64::from(term_sums[2].reduce_sum());
    sums.slopes += f64::from(slope_sum.reduce_sum());
}

/// The terms one flip below, at and one flip above two vectors of overlaps.
#[inline(always)]
fn powers<S: Simd>(overlaps: [S::f32s; 2], scale: f32, degree: u16) -> [[S::f32s; 3]; 2] {
    let mut bases = [[overlaps[0]; 3], [overlaps[1]; 3]];
    for bases in &mut bases {
        for (base, change) in bases.iter_mut().zip([-2.0, 0.0, 2.0]) {
            *base = (*base + change).max(0.0) * scale;
        }
    }
    let mut terms = bases;
    for bit in (0..degree.ilog2()).rev() {
        for term in terms.as_flattened_mut() {
            *term *= *term;
        }
        if (degree >> bit) & 1 == 1 {
            for (term, base) in terms.as_flattened_mut().iter_mut().zip(bases.as_flattened()) {
                *term *= *base;
            }
        }
    }
    terms
}

/// The terms one flip below, at and one flip above a vector of overlaps. A flip down is a factor `fall`.
#[inline(always)]
fn exponentials<S: Simd>(
    simd: S,
    overlaps: S::f32s,
    rate: f32,
    best: f32,
    fall: f32,
) -> [S::f32s; 3] {
    let exponent = ((overlaps - best) * rate).max(LEAST_EXPONENT);
    let whole = exponent.round_ties_even();
    let rest = (exponent - whole) * LN_2;
    // Seven terms of Taylor's series are enough for a rest below 0.35.
    let mut series = S::f32s::splat(simd, 1.0 / 720.0);
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series * rest + coefficient;
    }
    let exponent_bits = S::i32s::truncate_from(whole) << (f32::MANTISSA_DIGITS - 1);
    let raised: S::f32s = (series.bitcast::<S::i32s>() + exponent_bits).bitcast();
    let raised = overlaps.simd_gt(f32::from(NO_PATTERN)).select(raised, S::f32s::splat(simd, 0.0));
    [raised * fall * fall, raised * fall, raised]
}
