//! Kernels on real vectors.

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
