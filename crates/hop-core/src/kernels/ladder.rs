//! The slopes and curvatures of a dense memory's terms, looked up where overlaps take few values.

use fearless_simd::{Level, Simd, dispatch, i16x32, i32x16, prelude::*, u8x64};
use fearless_simd_macros::simd;

use super::layout::Lanes;

/// The entries of a table: as many 16-bit numbers as one shuffle of the widest vector reaches.
pub(crate) const RUNGS: usize = 32;

/// The blocks of 16-bit numbers whose sum fits an `i32`.
const BLOCKS_PER_SUM: usize = 2048;

/// Tables for the overlaps from `top` down, in steps of 2. The last rung also serves all below it.
#[derive(Debug, Clone)]
pub(crate) struct Ladder {
    pub(crate) top: i16,
    pub(crate) slopes: [i16; RUNGS],
    pub(crate) curvatures: [i16; RUNGS],
    pub(crate) errors: [i16; RUNGS],
}

/// The sum of each table's entries over all lanes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LadderSums {
    pub(crate) slopes: i64,
    pub(crate) curvatures: i64,
    pub(crate) errors: i64,
}

impl Ladder {
    /// Writes each slope. No overlap is above the top, and those on the ladder share its parity.
    pub(crate) fn slopes(&self, level: Level, overlaps: &[Lanes], out: &mut [Lanes]) -> LadderSums {
        dispatch!(level, simd => look_up(simd, self, overlaps, out))
    }
}

#[simd]
fn look_up<S: Simd>(simd: S, ladder: &Ladder, overlaps: &[Lanes], out: &mut [Lanes]) -> LadderSums {
    let slopes: u8x64<S> = i16x32::load_array_ref(simd, &ladder.slopes).bitcast();
    let curvatures: u8x64<S> = i16x32::load_array_ref(simd, &ladder.curvatures).bitcast();
    let errors: u8x64<S> = i16x32::load_array_ref(simd, &ladder.errors).bitcast();
    let top = i16x32::splat(simd, ladder.top);
    let bottom = top - 2 * (RUNGS as i16 - 1);
    let mut sums = LadderSums::default();
    for (overlaps, out) in overlaps.chunks(BLOCKS_PER_SUM).zip(out.chunks_mut(BLOCKS_PER_SUM)) {
        let mut slope_sum = i32x16::splat(simd, 0);
        let mut curvature_sum = slope_sum;
        let mut error_sum = slope_sum;
        for (overlaps, out) in overlaps.iter().zip(out) {
            // The gap from the top is the place of an entry's first byte.
            let gaps = top - i16x32::load_array_ref(simd, &overlaps.0).max(bottom);
            let places: u8x64<S> = (gaps | (gaps << 8) | i16::from_ne_bytes([0, 1])).bitcast();
            let slopes: i16x32<S> = slopes.swizzle_dyn(places).bitcast();
            let curvatures: i16x32<S> = curvatures.swizzle_dyn(places).bitcast();
            let errors: i16x32<S> = errors.swizzle_dyn(places).bitcast();
            slopes.store_array(&mut out.0);
            slope_sum += slopes.pairwise_dot_product(1);
            curvature_sum += curvatures.pairwise_dot_product(1);
            error_sum += errors.pairwise_dot_product(1);
        }
        sums.slopes += i64::from(slope_sum.reduce_sum());
        sums.curvatures += i64::from(curvature_sum.reduce_sum());
        sums.errors += i64::from(error_sum.reduce_sum());
    }
    sums
}
