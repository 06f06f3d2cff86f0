//! Kernels on real vectors.

use std::f32::consts::LN_2;

use fearless_simd::{Level, Simd, dispatch, f32x16, f64x8, prelude::*};
use fearless_simd_macros::simd;

/// The squared distance between two vectors, leaving out the entries that are NaN.
pub(crate) fn squared_distance(level: Level, a: &[f32], b: &[f32]) -> f64 {
    #[simd]
    fn run<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f64 {
        let (a_blocks, a_rest) = a.as_chunks::<16>();
        let (b_blocks, b_rest) = b.as_chunks::<16>();
        let mut sums = [f64x8::splat(simd, 0.0); 2];
        for (a, b) in a_blocks.iter().zip(b_blocks) {
            let (a_first, a_second) = f32x16::load_array_ref(simd, a).widen();
            let (b_first, b_second) = f32x16::load_array_ref(simd, b).widen();
            for (sum, gap) in sums.iter_mut().zip([a_first - b_first, a_second - b_second]) {
                *sum = gap.is_nan().select(*sum, *sum + gap * gap);
            }
        }
        let mut total: f64 = (sums[0] + sums[1]).to_array().into_iter().sum();
        for (&a, &b) in a_rest.iter().zip(b_rest) {
            let gap = f64::from(a) - f64::from(b);
            // The larger of NaN and zero is zero.
            total += gap.powi(2).max(0.0);
        }
        total
    }
    dispatch!(level, simd => run(simd, a, b))
}

/// Adds `share · values` to the sums.
pub(crate) fn add_share(level: Level, sums: &mut [f64], share: f64, values: &[f32]) {
    #[simd]
    fn run<S: Simd>(_simd: S, sums: &mut [f64], share: f64, values: &[f32]) {
        for (sum, &value) in sums.iter_mut().zip(values) {
            *sum += share * f64::from(value);
        }
    }
    dispatch!(level, simd => run(simd, sums, share, values));
}

/// The sum of the sizes of the gaps between two vectors, leaving out the entries that are NaN.
pub(crate) fn manhattan_distance(level: Level, a: &[f32], b: &[f32]) -> f64 {
    #[simd]
    fn run<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f64 {
        let mut sums = [f64x8::splat(simd, 0.0); 2];
        for (a, b) in a.chunks(16).zip(b.chunks(16)) {
            for ((sum, a), b) in sums.iter_mut().zip(widened(simd, a)).zip(widened(simd, b)) {
                let gap = (a - b).abs();
                *sum = gap.is_nan().select(*sum, *sum + gap);
            }
        }
        (sums[0] + sums[1]).to_array().into_iter().sum()
    }
    dispatch!(level, simd => run(simd, a, b))
}

/// The dot products among a pattern and a state, over the entries that the state knows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Products {
    pub(crate) mixed: f64,
    pub(crate) pattern: f64,
    pub(crate) state: f64,
}

/// The [`Products`] of a pattern and a state, whose unknown entries are NaN.
pub(crate) fn products(level: Level, pattern: &[f32], state: &[f32]) -> Products {
    #[simd]
    fn run<S: Simd>(simd: S, pattern: &[f32], state: &[f32]) -> Products {
        let zero = f64x8::splat(simd, 0.0);
        let mut sums = [zero; 3];
        for (a, b) in pattern.chunks(16).zip(state.chunks(16)) {
            for (a, b) in widened(simd, a).into_iter().zip(widened(simd, b)) {
                let is_unknown = b.is_nan();
                let a = is_unknown.select(zero, a);
                let b = is_unknown.select(zero, b);
                sums = [sums[0] + a * b, sums[1] + a * a, sums[2] + b * b];
            }
        }
        Products {
            mixed: sums[0].to_array().into_iter().sum(),
            pattern: sums[1].to_array().into_iter().sum(),
            state: sums[2].to_array().into_iter().sum(),
        }
    }
    dispatch!(level, simd => run(simd, pattern, state))
}

/// Up to 16 values in double precision, filled up with zeros.
#[inline(always)]
fn widened<S: Simd>(simd: S, values: &[f32]) -> [f64x8<S>; 2] {
    let block = match values.first_chunk() {
        Some(block) => f32x16::load_array_ref(simd, block),
        None => {
            let mut padded = [0.0; 16];
            padded[..values.len()].copy_from_slice(values);
            f32x16::load_array_ref(simd, &padded)
        }
    };
    let (first, second) = block.widen();
    [first, second]
}

/// Two to these powers, whose results must be normal numbers.
#[inline(always)]
pub(super) fn power_of_two<S: Simd>(simd: S, exponent: S::f32s) -> S::f32s {
    let whole = exponent.round_ties_even();
    let rest = (exponent - whole) * LN_2;
    // Seven terms of Taylor's series are enough for a rest below 0.35.
    let mut series = S::f32s::splat(simd, 1.0 / 720.0);
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, coefficient);
    }
    let exponent_bits = S::i32s::truncate_from(whole) << (f32::MANTISSA_DIGITS - 1);
    (series.bitcast::<S::i32s>() + exponent_bits).bitcast()
}

/// Replaces each value `v` by `a v + b w + c`, where `w` is at the same place among the others.
pub(crate) fn mix(level: Level, values: &mut [f32], others: &[f32], factors: [f32; 3]) {
    #[simd]
    fn run<S: Simd>(_simd: S, values: &mut [f32], others: &[f32], factors: [f32; 3]) {
        let [own_factor, other_factor, constant] = factors;
        for (value, &other) in values.iter_mut().zip(others) {
            *value = own_factor * *value + other_factor * other + constant;
        }
    }
    dispatch!(level, simd => run(simd, values, others, factors));
}
