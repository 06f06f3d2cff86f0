//! Kernels on a column: one neuron's bit in every pattern, read as ±1.
//!
//! Callers keep the sum of the absolute lane values within `i32`.

use fearless_simd::{Level, Simd, dispatch, i16x16, i32x8, mask16x16, prelude::*};
use fearless_simd_macros::simd;

use super::layout::Lanes;

/// `Σ ξ_μ v_μ` over the lanes `v`.
#[inline(always)]
pub(crate) fn dot_column(level: Level, column: &[u16], lanes: &[Lanes]) -> i32 {
    #[simd]
    fn run<S: Simd>(simd: S, column: &[u16], lanes: &[Lanes]) -> i32 {
        let mut sum = i32x8::splat(simd, 0);
        for (&bits, lanes) in column.iter().zip(lanes) {
            sum += negated_signs(simd, bits)
                .pairwise_dot_product(i16x16::load_array_ref(simd, &lanes.0));
        }
        -sum.reduce_sum()
    }
    dispatch!(level, simd => run(simd, column, lanes))
}

/// Adds `change · ξ_μ` to the first `count` lanes, and returns the sum of their absolute values.
#[inline(always)]
pub(crate) fn add_column(
    level: Level,
    column: &[u16],
    change: i16,
    lanes: &mut [Lanes],
    count: usize,
) -> i32 {
    #[simd]
    fn run<S: Simd>(
        simd: S,
        column: &[u16],
        change: i16,
        lanes: &mut [Lanes],
        count: usize,
    ) -> i32 {
        let mut sum = i32x8::splat(simd, 0);
        let step = i16x16::splat(simd, change);
        let mut add = |bits: u16, lanes: &mut Lanes, step: i16x16<S>| {
            let updated = i16x16::load_array_ref(simd, &lanes.0) - negated_signs(simd, bits) * step;
            updated.store_array(&mut lanes.0);
            sum += updated.abs().pairwise_dot_product(1);
        };
        let (whole, last) = lanes.split_at_mut(count / 16);
        for (&bits, lanes) in column.iter().zip(whole) {
            add(bits, lanes, step);
        }
        // Lanes past the last pattern must stay zero.
        if let [lanes] = last {
            let used = mask16x16::from_bitmask(simd, (1 << (count % 16)) - 1);
            add(column[count / 16], lanes, step & used.to_vector());
        }
        sum.reduce_sum()
    }
    dispatch!(level, simd => run(simd, column, change, lanes, count))
}

/// -1 for a set bit and +1 for a clear one, which is one instruction cheaper than the reverse.
#[inline(always)]
fn negated_signs<S: Simd>(simd: S, bits: u16) -> i16x16<S> {
    mask16x16::from_bitmask(simd, bits.into()).to_vector() | 1
}
