//! Kernels on real vectors.

use fearless_simd::{Level, Simd, dispatch, f32x16, f64x8, prelude::*};
use fearless_simd_macros::simd;

/// The squared distance between two vectors, leaving out the entries that are NaN.
pub(crate) fn squared_distance(level: Level, a: &[f32], b: &[f32]) -> f64 {
    #[simd]
    fn run<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f64 {
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
        let mut sums = [f64x8::splat(simd, 0.0); 2];
        for (a, b) in a.iter().zip(b) {
            let (a, b) =
                (f32x16::load_array_ref(simd, a).widen(), f32x16::load_array_ref(simd, b).widen());
            for (sum, gap) in sums.iter_mut().zip([a.0 - b.0, a.1 - b.1]) {
                *sum = gap.is_nan().select(*sum, *sum + gap * gap);
            }
        }
        let rest = a_rest
            .iter()
            .zip(b_rest)
            .map(|(&a, &b)| (f64::from(a) - f64::from(b)).powi(2).max(0.0));
        (sums[0] + sums[1]).to_array().into_iter().chain(rest).sum()
    }
    dispatch!(level, simd => run(simd, a, b))
}
