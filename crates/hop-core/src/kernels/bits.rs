//! Kernels between packed bits and numbers.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, f64x4, f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;

/// The dot product of each packed row with the known spins.
pub(crate) fn overlaps(level: Level, rows: &[u64], high: &[u64], known: &[u64], out: &mut [i32]) {
    /// A `WORDS` other than 0 is the length of a row, so that a short one needs no loop.
    #[simd]
    fn run<S: Simd, const WORDS: usize>(
        _: S,
        rows: &[u64],
        high: &[u64],
        known: &[u64],
        out: &mut [i32],
    ) {
        let length = if WORDS == 0 { high.len() } else { WORDS };
        let (high, known) = (&high[..length], &known[..length]);
        let total: u32 = known.iter().map(|word| word.count_ones()).sum();
        for (row, overlap) in rows.chunks_exact(length).zip(out) {
            let words = row.iter().zip(high).zip(known);
            let differing: u64 = words
                .map(|((row, high), known)| u64::from(((row ^ high) & known).count_ones()))
                .sum();
            *overlap = total as i32 - 2 * differing as i32;
        }
    }
    macro_rules! unrolled_for {
($($words:literal)*) => {
    match high.len() {
        $($words => dispatch!(level, simd => run::<_, $words>(simd, rows, high, known, out)),)*
        _ => dispatch!(level, simd => run::<_, 0>(simd, rows, high, known, out)),
    }
};
}
    unrolled_for!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
}

/// Adds `weight` times each spin to its field.
pub(crate) fn add_spins(
    level: Level,
    fields: &mut [[f64; 64]],
    high: &[u64],
    known: &[u64],
    weight: f64,
) {
    #[simd]
    fn run<S: Simd>(simd: S, fields: &mut [[f64; 64]], high: &[u64], known: &[u64], weight: f64) {
        let [up, down, none] = [weight, -weight, 0.0].map(|value| f64x8::splat(simd, value));
        for ((tile, &high), &known) in fields.iter_mut().zip(high).zip(known) {
            for (byte, fields) in tile.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let mut term = mask64x8::from_bitmask(simd, high >> (8 * byte)).select(up, down);
                if known != u64::MAX {
                    term = mask64x8::from_bitmask(simd, known >> (8 * byte)).select(term, none);
                }
                (f64x8::load_array_ref(simd, fields) + term).store_array(fields);
            }
        }
    }
    dispatch!(level, simd => run(simd, fields, high, known, weight));
}

/// Packed bits for the positive fields and for the negative ones.
pub(crate) fn signs(level: Level, fields: &[f64]) -> (Vec<u64>, Vec<u64>) {
    #[simd]
    fn run<S: Simd>(simd: S, fields: &[f64], above: &mut [u64], below: &mut [u64]) {
        let (tiles, rest) = fields.as_chunks::<64>();
        let mut last = [0.0; 64];
        last[..rest.len()].copy_from_slice(rest);
        for ((tile, above), below) in tiles.iter().chain([&last]).zip(above).zip(below) {
            for (byte, fields) in tile.as_chunks::<8>().0.iter().enumerate() {
                let fields = f64x8::load_array_ref(simd, fields);
                *above |= fields.simd_gt(0.0).to_bitmask() << (8 * byte);
                *below |= fields.simd_lt(0.0).to_bitmask() << (8 * byte);
            }
        }
    }
    let mut above = vec![0; fields.len().div_ceil(64)];
    let mut below = above.clone();
    dispatch!(level, simd => run(simd, fields, &mut above, &mut below));
    (above, below)
}

/// The first neuron of a range that is unknown, or whose field is not past `margin` on the side of its spin.
///
/// `fields` come in whole tiles, or are missing.
#[inline]
pub(crate) fn first_in_doubt(
    level: Level,
    fields: &[f64],
    margin: f64,
    high: &[u64],
    known: &[u64],
    range: Range<usize>,
) -> Option<usize> {
    #[simd]
    fn run<S: Simd>(
        simd: S,
        fields: &[f64],
        margin: f64,
        high: &[u64],
        known: &[u64],
        mut start: usize,
        end: usize,
    ) -> usize {
        while let Some(window) = fields.as_chunks::<16>().0.get(start / 16).filter(|_| start < end)
        {
            let (mut above, mut below) = (0, 0);
            for (quarter, fields) in window.as_chunks::<4>().0.iter().enumerate() {
                let fields = f64x4::load_array_ref(simd, fields);
                above |= fields.simd_gt(margin).to_bitmask() << (4 * quarter);
                below |= fields.simd_lt(-margin).to_bitmask() << (4 * quarter);
            }
            let (high, known) =
                (high[start / 64] >> (start & 48), known[start / 64] >> (start & 48));
            let doubtful = (!(above & high | below & known & !high) & 0xffff) >> (start % 16);
            if doubtful != 0 {
                return start + doubtful.trailing_zeros() as usize;
            }
            start = (start | 15) + 1;
        }
        start
    }
    Some(dispatch!(level, simd => run(simd, fields, margin, high, known, range.start, range.end)))
        .filter(|&neuron| neuron < range.end)
}
