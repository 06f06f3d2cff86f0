//! The slopes and curvatures of a dense memory's terms, for all overlaps at once in single precision.

use std::f32::consts::LN_2;

use fearless_simd::{Level, Simd, dispatch, f32x16, i16x32, i32x16, prelude::*};
use fearless_simd_macros::simd;

use super::layout::Lanes;

/// The blocks that are summed in single precision. Each lane then takes at most 64 terms.
const BLOCKS_PER_SUM: usize = 64;

/// Exponentials stop falling at 2 to this power, which is nothing beside the largest one.
const LEAST_EXPONENT: f32 = -80.0;

/// The most floors that a curve has.
pub(crate) const MAX_FLOORS: usize = 3;

/// A slope and a curvature, as functions of the overlap `m`.
#[derive(Debug, Clone)]
pub(crate) enum Curve {
    /// Each is its factor times `2^(rate · (m - best))`.
    Exponential { rate: f32, best: f32, slope: f32, curvature: f32 },
    /// Each is a polynomial in `x²`, for `x = m · scale`, with its highest coefficient first. One of
    /// the two is also multiplied by `x`.
    Polynomial { scale: f32, slope: Vec<f32>, curvature: Vec<f32>, is_slope_odd: bool },
}

/// The slope of all overlaps up to this one, where the curve does not hold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Floor {
    pub(crate) overlap: i16,
    pub(crate) slope: i16,
}

/// Sums over all lanes. For the first two, an overlap below the first floor counts as that floor.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct CurveSums {
    pub(crate) slopes: f64,
    pub(crate) curvatures: f64,
    /// The sum of the slopes as they were written.
    pub(crate) written: f64,
    /// The number of lanes at or below each floor.
    pub(crate) floored: [u32; MAX_FLOORS],
}

/// Writes each slope, rounded down. The floors come highest first, and there is at least one.
pub(crate) fn slopes(
    level: Level,
    curve: &Curve,
    floors: &[Floor],
    overlaps: &[Lanes],
    out: &mut [Lanes],
) -> CurveSums {
    let mut sums = CurveSums::default();
    for (overlaps, out) in overlaps.chunks(BLOCKS_PER_SUM).zip(out.chunks_mut(BLOCKS_PER_SUM)) {
        dispatch!(level, simd => follow_curve(simd, curve, floors[0].overlap, overlaps, out, &mut sums));
        dispatch!(level, simd => lay_floors(simd, floors, overlaps, out, &mut sums));
    }
    sums
}

#[simd]
fn follow_curve<S: Simd>(
    simd: S,
    curve: &Curve,
    least: i16,
    overlaps: &[Lanes],
    out: &mut [Lanes],
    sums: &mut CurveSums,
) {
    let mut slope_sum = f32x16::splat(simd, 0.0);
    let mut curvature_sum = slope_sum;
    for (overlaps, out) in overlaps.iter().zip(out) {
        let (first, second) = i16x32::load_array_ref(simd, &overlaps.0).max(least).widen();
        let first = evaluate(simd, curve, first.to_float());
        let second = evaluate(simd, curve, second.to_float());
        slope_sum += first.slope + second.slope;
        curvature_sum += first.curvature + second.curvature;
        let rounded = i32x16::truncate_from(first.slope);
        rounded.saturating_narrow(i32x16::truncate_from(second.slope)).store_array(&mut out.0);
    }
    sums.slopes += f64::from(slope_sum.reduce_sum());
    sums.curvatures += f64::from(curvature_sum.reduce_sum());
}

#[simd]
fn lay_floors<S: Simd>(
    simd: S,
    floors: &[Floor],
    overlaps: &[Lanes],
    out: &mut [Lanes],
    sums: &mut CurveSums,
) {
    for (floor, floored) in floors.iter().zip(&mut sums.floored) {
        let mut negated_count = i16x32::splat(simd, 0);
        for (overlaps, out) in overlaps.iter().zip(&mut *out) {
            let is_floored = i16x32::load_array_ref(simd, &overlaps.0).simd_lt(floor.overlap + 1);
            let slopes = i16x32::load_array_ref(simd, &out.0);
            is_floored.select(i16x32::splat(simd, floor.slope), slopes).store_array(&mut out.0);
            negated_count += is_floored.to_vector();
        }
        *floored += u32::from(negated_count.reduce_sum().unsigned_abs());
    }
    let mut written = i32x16::splat(simd, 0);
    for slopes in out {
        written += i16x32::load_array_ref(simd, &slopes.0).pairwise_dot_product(1);
    }
    sums.written += f64::from(written.reduce_sum());
}

struct Point<S: Simd> {
    slope: f32x16<S>,
    curvature: f32x16<S>,
}

#[inline(always)]
fn evaluate<S: Simd>(simd: S, curve: &Curve, overlaps: f32x16<S>) -> Point<S> {
    match curve {
        Curve::Exponential { rate, best, slope, curvature } => {
            let power = exp2(simd, ((overlaps - *best) * *rate).max(LEAST_EXPONENT));
            Point { slope: power * *slope, curvature: power * *curvature }
        }
        Curve::Polynomial { scale, slope, curvature, is_slope_odd } => {
            let x = overlaps * *scale;
            let square = x * x;
            let slope = horner(simd, slope, square);
            let curvature = horner(simd, curvature, square);
            if *is_slope_odd {
                Point { slope: slope * x, curvature }
            } else {
                Point { slope, curvature: curvature * x }
            }
        }
    }
}

/// Rounding here differs between CPUs. It only moves the bound on the error, and never an answer.
#[inline(always)]
fn horner<S: Simd>(simd: S, coefficients: &[f32], x: f32x16<S>) -> f32x16<S> {
    let mut value = f32x16::splat(simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        value = value.mul_add(x, coefficient);
    }
    value
}

#[inline(always)]
fn exp2<S: Simd>(simd: S, exponent: f32x16<S>) -> f32x16<S> {
    // Seven terms of Taylor's series are enough for a rest below 0.35.
    const SERIES: [f32; 7] = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let whole = exponent.round_ties_even();
    let of_rest = horner(simd, &SERIES, (exponent - whole) * LN_2);
    let exponent_bits = i32x16::truncate_from(whole) << (f32::MANTISSA_DIGITS - 1);
    (of_rest.bitcast::<i32x16<S>>() + exponent_bits).bitcast()
}
