//! The slopes and curvatures of a dense memory's terms, for all overlaps at once in single precision.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use std::fmt::Debug;

use super::layout::{LANES, Lanes};
use super::real::power_of_two;

/// The blocks that are summed in single precision. Each lane then takes at most 256 terms.
const BLOCKS_PER_SUM: usize = 64;

/// Exponentials stop falling at 2 to this power, which is nothing beside the largest one.
const LEAST_EXPONENT: f32 = -80.0;

/// The most floors that a curve has.
const MAX_FLOORS: usize = 3;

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
                dispatch!(level, simd => follow_curve(simd, $curve, least, overlaps, out, &mut sums))
            };
        }
        match curve {
            Curve::Exponential(curve) => follow!(curve.clone()),
            Curve::Polynomial(curve) => match curve.coefficients.len() {
                1 => follow!(Horner::<[_; 1]>::new(curve)),
                2 => follow!(Horner::<[_; 2]>::new(curve)),
                3 => follow!(Horner::<[_; 3]>::new(curve)),
                _ => follow!(Horner::<&[_]>::new(curve)),
            },
        }
        match *floors {
            [a] => dispatch!(level, simd => lay_floors(simd, [a], overlaps, out, &mut sums)),
            [a, b] => dispatch!(level, simd => lay_floors(simd, [a, b], overlaps, out, &mut sums)),
            [a, b, c] => {
                dispatch!(level, simd => lay_floors(simd, [a, b, c], overlaps, out, &mut sums))
            }
            _ => unreachable!("a curve has from one to three floors"),
        }
    }
    sums
}

#[simd]
fn follow_curve<S: Simd, C: Evaluate>(
    simd: S,
    curve: C,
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
fn lay_floors<S: Simd, const FLOORS: usize>(
    simd: S,
    floors: [Floor; FLOORS],
    overlaps: &[Lanes],
    out: &mut [Lanes],
    sums: &mut CurveSums,
) {
    let width = S::i16s::LEN;
    let mut negated_counts = [S::i16s::splat(simd, 0); FLOORS];
    let mut written = S::i32s::splat(simd, 0);
    for (overlaps, out) in overlaps.iter().zip(out) {
        for part in 0..LANES / width {
            let overlaps = S::i16s::from_slice(simd, &overlaps.0[part * width..][..width]);
            let out = &mut out.0[part * width..][..width];
            let mut slopes = S::i16s::from_slice(simd, out);
            for (floor, negated_count) in floors.iter().zip(&mut negated_counts) {
                let is_floored = overlaps.simd_lt(floor.overlap + 1);
                slopes = is_floored.select(S::i16s::splat(simd, floor.slope), slopes);
                *negated_count += is_floored.to_vector();
            }
            slopes.store_slice(out);
            written += slopes.pairwise_dot_product(1);
        }
    }
    for (floored, negated_count) in sums.floored.iter_mut().zip(negated_counts) {
        *floored += u32::from(negated_count.reduce_sum().unsigned_abs());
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
        let power = power_of_two(simd, exponent);
        Point { slope: power * self.factors.slope, curvature: power * self.factors.curvature }
    }
}

/// A polynomial whose coefficients are a slice, or an array that the compiler can keep in registers.
struct Horner<C> {
    scale: f32,
    coefficients: C,
    is_slope_odd: bool,
}

impl<'a, C: TryFrom<&'a [Point<f32>], Error: Debug>> Horner<C> {
    fn new(polynomial: &'a Polynomial) -> Self {
        let coefficients = C::try_from(&polynomial.coefficients).expect("the length was checked");
        Self { scale: polynomial.scale, coefficients, is_slope_odd: polynomial.is_slope_odd }
    }
}

impl<C: AsRef<[Point<f32>]>> Evaluate for Horner<C> {
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, overlaps: S::f32s) -> Point<S::f32s> {
        let coefficients = self.coefficients.as_ref();
        let x = overlaps * self.scale;
        let square = x * x;
        let mut slope = S::f32s::splat(simd, coefficients[0].slope);
        let mut curvature = S::f32s::splat(simd, coefficients[0].curvature);
        for coefficient in &coefficients[1..] {
            slope = slope.mul_add(square, coefficient.slope);
            curvature = curvature.mul_add(square, coefficient.curvature);
        }
        if self.is_slope_odd {
            Point { slope: slope * x, curvature }
        } else {
            Point { slope, curvature: curvature * x }
        }
    }
}
