//! A quick exponential and logarithm, made by reading a float's bits as an integer.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

/// How much the bits of an `f32`, read as an integer, grow when its value doubles.
const BITS_PER_DOUBLING: f32 = (1 << 23) as f32;

/// The exponent field of the `f32` 1.0.
const EXPONENT_BIAS: f32 = 127.0;

/// The largest power of two, of either sign. The ratio of two such numbers is still a normal `f32`.
const LARGEST_POWER: f32 = 60.0;

/// `2ˣ`, in straight lines between the whole powers. It is at most 6.2% high, which is close enough
/// to anneal with.
#[inline(always)]
pub(super) fn exp2<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    let power = x.max(-LARGEST_POWER).min(LARGEST_POWER);
    let bits = power.mul_add(BITS_PER_DOUBLING, EXPONENT_BIAS * BITS_PER_DOUBLING);
    bits.to_int::<i32x8<S>>().bitcast()
}

/// The inverse of [`exp2`], as a natural logarithm.
#[inline(always)]
pub(super) fn ln<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    let bits = x.bitcast::<i32x8<S>>().to_float::<f32x8<S>>();
    (bits / BITS_PER_DOUBLING - EXPONENT_BIAS) * std::f32::consts::LN_2
}
