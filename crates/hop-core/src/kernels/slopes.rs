//! The slopes and curvatures of a dense memory's terms, for all overlaps at once in single precision.

use std::f32::consts::LN_2;

use fearless_simd::{Level, Simd, dispatch, i16x32, i32x16, prelude::*};
use fearless_simd_macros::simd;

use super::layout::{LANES, Lanes};

/// The blocks that are summed in single precision. Each lane then takes at most 256 terms.
const BLOCKS_PER_SUM: usize = 64;

/// Exponentials stop falling at 2 to this power, which is nothing beside the largest one.
const LEAST_EXPONENT: f32 = -80.0;

/// The most floors that a curve has.
pub(crate) const MAX_FLOORS: usize = 3;

/// Stands for a number of coefficients that is known only at run time.
const ANY_LENGTH: usize = 0;

/// A slope and a curvature, as functions of the overlap `m`.
#[derive(Debug, Clone)]
pub(crate) enum Curve {
    Exponential(Exponential),
    Polynomial(Polynomial),
}

/// Each is its factor times `2^(rate · (m - best))`.
#[derive(Debug, Clone)]
pub(crate) struct Exponential {
    pub(crate) rate: f32,
    pub(crate) best: f32,
    pub(crate) factors: Point<f32>,
}

/// Each is a polynomial in `x²`, for `x = m · scale`. One of the two is also multiplied by `x`.
#[derive(Debug, Clone)]
pub(crate) struct Polynomial {
    pub(crate) scale: f32,
    /// The highest comes first.
    pub(crate) coefficients: Vec<Point<f32>>,
    pub(crate) is_slope_odd: bool,
}

/// A slope and a curvature.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Point<T> {
    pub(crate) slope: T,
    pub(crate) curvature: T,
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
    let least = floors[0].overlap;
    for (overlaps, out) in overlaps.chunks(BLOCKS_PER_SUM).zip(out.chunks_mut(BLOCKS_PER_SUM)) {
        // The kernel is compiled for each short polynomial, so that it needs no inner loop.
        macro_rules! follow {
            ($curve:expr) => {
                dispatch!(level, simd => follow_curve(simd, &$curve, least, overlaps, out, &mut sums))
            };
        }
        match curve {
            Curve::Exponential(curve) => follow!(*curve),
            Curve::Polynomial(curve) => match curve.coefficients.len() {
                1 => follow!(Unrolled::<1>(curve)),
                2 => follow!(Unrolled::<2>(curve)),
                3 => follow!(Unrolled::<3>(curve)),
                _ => follow!(Unrolled::<ANY_LENGTH>(curve)),
            },
        }
        dispatch!(level, simd => lay_floors(simd, floors, overlaps, out, &mut sums));
    }
    sums
}

#[simd]
fn follow_curve<S: Simd, C: Evaluate>(
    simd: S,
    curve: &C,
    least: i16,
    overlaps: &[Lanes],
    out: &mut [Lanes],
    sums: &mut CurveSums,
) {
    let width = S::i16s::LEN;
    let mut slope_sum = S::f32s::splat(simd, 0.0);
    let mut curvature_sum = slope_sum;
    for (overlaps, out) in overlaps.iter().zip(out) {
        for part in 0..LANES / width {
            let overlaps = S::i16s::from_slice(simd, &overlaps.0[part * width..][..width]);
            let (first, second) = overlaps.max(least).widen();
            let first = curve.at(simd, S::f32s::float_from(first));
            let second = curve.at(simd, S::f32s::float_from(second));
            slope_sum += first.slope + second.slope;
            curvature_sum += first.curvature + second.curvature;
            let rounded = S::i32s::truncate_from(first.slope)
                .saturating_narrow(S::i32s::truncate_from(second.slope));
            rounded.store_slice(&mut out.0[part * width..][..width]);
        }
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
            if floor.slope == 0 {
                (slopes & !is_floored.to_vector()).store_array(&mut out.0);
            } else {
                is_floored.select(i16x32::splat(simd, floor.slope), slopes).store_array(&mut out.0);
            }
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

/// Rounding here differs between CPUs. It only moves the bound on the error, and never an answer.
trait Evaluate {
    fn at<S: Simd>(&self, simd: S, overlaps: S::f32s) -> Point<S::f32s>;
}

impl Evaluate for Exponential {
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, overlaps: S::f32s) -> Point<S::f32s> {
        let exponent = ((overlaps - self.best) * self.rate).max(LEAST_EXPONENT);
        let whole = exponent.round_ties_even();
        let rest = (exponent - whole) * LN_2;
        // Seven terms of Taylor's series are enough for a rest below 0.35.
        let mut series = S::f32s::splat(simd, 1.0 / 720.0);
        for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = series.mul_add(rest, coefficient);
        }
        let exponent_bits = S::i32s::truncate_from(whole) << (f32::MANTISSA_DIGITS - 1);
        let power: S::f32s = (series.bitcast::<S::i32s>() + exponent_bits).bitcast();
        Point { slope: power * self.factors.slope, curvature: power * self.factors.curvature }
    }
}

/// A polynomial with this many coefficients.
struct Unrolled<'a, const LENGTH: usize>(&'a Polynomial);

impl<const LENGTH: usize> Evaluate for Unrolled<'_, LENGTH> {
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, overlaps: S::f32s) -> Point<S::f32s> {
        let Polynomial { scale, coefficients, is_slope_odd } = self.0;
        let length = if LENGTH == ANY_LENGTH { coefficients.len() } else { LENGTH };
        let x = overlaps * *scale;
        let square = x * x;
        let mut slope = S::f32s::splat(simd, coefficients[0].slope);
        let mut curvature = S::f32s::splat(simd, coefficients[0].curvature);
        for coefficient in &coefficients[1..length] {
            slope = slope.mul_add(square, coefficient.slope);
            curvature = curvature.mul_add(square, coefficient.curvature);
        }
        if *is_slope_odd {
            Point { slope: slope * x, curvature }
        } else {
            Point { slope, curvature: curvature * x }
        }
    }
}
