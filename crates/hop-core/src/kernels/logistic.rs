//! Logistic variates from random bits.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::{Level, Simd, dispatch, f32x16, i32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;

/// The bit of an `f32` that makes it negative.
const SIGN: u32 = 1 << 31;

/// The bits of an `f32` below its exponent.
const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// Turns 32 random bits into `ln(u / (1 - u))`, for a uniform `u`.
///
/// It uses only correctly rounded operations, so every CPU gives the same numbers.
pub(crate) fn logistic(level: Level, bits: &[u32; 64], out: &mut [f32; 64]) {
    #[simd]
    fn run<S: Simd>(simd: S, bits: &[u32; 64], out: &mut [f32; 64]) {
        for (bits, out) in bits.as_chunks::<16>().0.iter().zip(out.as_chunks_mut::<16>().0) {
            let bits = u32x16::load_array_ref(simd, bits);
            // One bit gives the sign, so that both tails are as fine as small numbers are.
            let rank: f32x16<S> = (bits & !SIGN).bitcast::<i32x16<S>>().to_float();
            let odds = f32x16::splat(simd, 2.0 * SIGN as f32) / (rank + 0.5) - 1.0;
            let signed = ln(odds).bitcast::<u32x16<S>>() ^ (bits & SIGN);
            signed.bitcast::<f32x16<S>>().store_array(out);
        }
    }
    dispatch!(level, simd => run(simd, bits, out));
}

/// The logarithm of positive numbers, to the precision of an `f32`.
#[inline(always)]
fn ln<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    let bits: i32x16<S> = value.bitcast();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> FRACTION_BITS;
    let near_one: f32x16<S> = (bits - (exponent << FRACTION_BITS)).bitcast();
    // This is the series of 2 artanh(ratio), and the ratio is below 0.18.
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    let square = ratio * ratio;
    let series = ((square * (2.0 / 7.0) + 2.0 / 5.0) * square + 2.0 / 3.0) * square + 2.0;
    exponent.to_float::<f32x16<S>>() * LN_2 + ratio * series
}
