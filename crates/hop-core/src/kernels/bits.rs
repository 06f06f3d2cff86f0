//! Kernels between packed bits and numbers.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;

/// Stands for a length of row that is known only at run time.
const ANY_LENGTH: usize = 0;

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
