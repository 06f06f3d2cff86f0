//! Sums of rows of bytes.

use fearless_simd::{Level, Simd, dispatch, i32x16, prelude::*, u8x64, u16x32};
use fearless_simd_macros::simd;

/// Adds `sign` times the sum of up to 256 rows to the sums. The sign is 1 or -1.
pub(crate) fn add_byte_rows(level: Level, rows: &[&[u8]], sign: i32, sums: &mut [i32]) {
    #[simd]
    fn run<S: Simd>(simd: S, rows: &[&[u8]], sign: i32, sums: &mut [i32]) {
        let (tiles, rest) = sums.as_chunks_mut::<64>();
        for (tile, sums) in tiles.iter_mut().enumerate() {
            let mut totals = [u16x32::splat(simd, 0); 2];
            for row in rows {
                let (first, second) = u8x64::from_slice(simd, &row[64 * tile..][..64]).widen();
                totals = [totals[0] + first, totals[1] + second];
            }
            let (first, second) = totals[0].widen();
            let (third, fourth) = totals[1].widen();
            for (sums, total) in
                sums.as_chunks_mut().0.iter_mut().zip([first, second, third, fourth])
            {
                let old = i32x16::load_array_ref(simd, sums);
                let total: i32x16<S> = total.bitcast();
                (if sign > 0 { old + total } else { old - total }).store_array(sums);
            }
        }
        for row in rows {
            for (sum, &count) in rest.iter_mut().zip(&row[64 * tiles.len()..]) {
                *sum += sign * i32::from(count);
            }
        }
    }
    dispatch!(level, simd => run(simd, rows, sign, sums));
}
