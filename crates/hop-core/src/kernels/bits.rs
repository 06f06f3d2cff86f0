//! Kernels between packed bits and numbers.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, f64x4, f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;

/// Stands for a length of row that is known only at run time.
const ANY_LENGTH: usize = 0;

/// The fields that [`first_in_doubt`] tests at a time. More would often be wasted after a flip.
const WINDOW: usize = 16;

/// The dot product of each packed row with the known spins.
pub(crate) fn overlaps(level: Level, rows: &[u64], high: &[u64], known: &[u64], out: &mut [i32]) {
    #[simd]
    fn run<S: Simd, const WORDS: usize>(
        _: S,
        rows: &[u64],
        high: &[u64],
        known: &[u64],
        out: &mut [i32],
    ) {
        let length = if WORDS == ANY_LENGTH { high.len() } else { WORDS };
        let high = &high[..length];
        let known = &known[..length];
        let total: u32 = known.iter().map(|word| word.count_ones()).sum();
        for (row, overlap) in rows.chunks_exact(length).zip(out) {
            let words = row.iter().zip(high).zip(known);
            let differing: u64 = words
                .map(|((row, high), known)| u64::from(((row ^ high) & known).count_ones()))
                .sum();
            *overlap = total as i32 - 2 * differing as i32;
        }
    }
    // The kernel is compiled for each short length, so that such a row needs no loop.
    macro_rules! run_unrolled_for {
        ($($words:literal)*) => {
            match high.len() {
                $($words => dispatch!(level, simd => run::<_, $words>(simd, rows, high, known, out)),)*
                _ => dispatch!(level, simd => run::<_, ANY_LENGTH>(simd, rows, high, known, out)),
            }
        };
    }
    run_unrolled_for!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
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
        let if_high = f64x8::splat(simd, weight);
        let if_low = f64x8::splat(simd, -weight);
        let if_unknown = f64x8::splat(simd, 0.0);
        for ((tile, &high), &known) in fields.iter_mut().zip(high).zip(known) {
            for (byte, fields) in tile.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let is_high = mask64x8::from_bitmask(simd, high >> (8 * byte));
                let mut term = is_high.select(if_high, if_low);
                if known != u64::MAX {
                    let is_known = mask64x8::from_bitmask(simd, known >> (8 * byte));
                    term = is_known.select(term, if_unknown);
                }
                (f64x8::load_array_ref(simd, fields) + term).store_array(fields);
            }
        }
    }
    dispatch!(level, simd => run(simd, fields, high, known, weight));
}

/// Sets the bits of the positive fields in `above`, and those of the negative ones in `below`.
pub(crate) fn signs(level: Level, fields: &[f64], above: &mut [u64], below: &mut [u64]) {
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
    dispatch!(level, simd => run(simd, fields, above, below));
}

/// The first neuron of a range that is unknown, or whose field is not past `margin` on the side of
/// its spin.
///
/// `fields` come in whole tiles of 64. If there are none, every neuron is in doubt.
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
        let (windows, _) = fields.as_chunks::<WINDOW>();
        while start < end
            && let Some(window) = windows.get(start / WINDOW)
        {
            let mut above = 0;
            let mut below = 0;
            for (quarter, fields) in window.as_chunks::<4>().0.iter().enumerate() {
                let fields = f64x4::load_array_ref(simd, fields);
                above |= fields.simd_gt(margin).to_bitmask() << (4 * quarter);
                below |= fields.simd_lt(-margin).to_bitmask() << (4 * quarter);
            }
            let window_start = start - start % WINDOW;
            let high = high[start / 64] >> (window_start % 64);
            let known = known[start / 64] >> (window_start % 64);
            let certain = (above & high) | (below & known & !high);
            let in_doubt = (!certain & ((1 << WINDOW) - 1)) >> (start % WINDOW);
            if in_doubt != 0 {
                return start + in_doubt.trailing_zeros() as usize;
            }
            start = window_start + WINDOW;
        }
        start
    }
    let Range { start, end } = range;
    let neuron = dispatch!(level, simd => run(simd, fields, margin, high, known, start, end));
    (neuron < end).then_some(neuron)
}
