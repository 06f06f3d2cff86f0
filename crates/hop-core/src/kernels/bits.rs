//! Kernels between packed bits and numbers.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*, u64x8};
use fearless_simd_macros::simd;

/// Stands for a length of row that is known only at run time.
const ANY_LENGTH: usize = 0;

/// The words that carry-save adders reduce to one vector: eight of the widest.
const WORDS_PER_ROUND: usize = 64;

/// The dot product of each packed row with the known spins.
pub(crate) fn overlaps(level: Level, rows: &[u64], high: &[u64], known: &[u64], out: &mut [i32]) {
    #[simd]
    fn run<S: Simd, const WORDS: usize>(
        simd: S,
        rows: &[u64],
        high: &[u64],
        known: &[u64],
        out: &mut [i32],
    ) {
        let length = if WORDS == ANY_LENGTH { high.len() } else { WORDS };
        let high = &high[..length];
        let known = &known[..length];
        let total: u32 = known.iter().map(|word| word.count_ones()).sum();
        let (high_eights, high_rest) = high.as_chunks::<8>();
        let (known_eights, known_rest) = known.as_chunks::<8>();
        for (row, overlap) in rows.chunks_exact(length).zip(out) {
            // Left to itself, the compiler would gather the words of several long rows, which is slow.
            let (eights, rest) = row.as_chunks::<8>();
            let mut counts = u64x8::splat(simd, 0);
            for ((row, high), known) in eights.iter().zip(high_eights).zip(known_eights) {
                let differing =
                    u64x8::load_array_ref(simd, row) ^ u64x8::load_array_ref(simd, high);
                counts += (differing & u64x8::load_array_ref(simd, known)).count_ones();
            }
            let mut differing = counts.reduce_sum();
            for ((row, high), known) in rest.iter().zip(high_rest).zip(known_rest) {
                differing += u64::from(((row ^ high) & known).count_ones());
            }
            *overlap = total as i32 - 2 * differing as i32;
        }
    }
    if high.len() >= WORDS_PER_ROUND {
        let rounds = known.len() / WORDS_PER_ROUND * WORDS_PER_ROUND;
        if known[..rounds].iter().all(|&word| word == u64::MAX) {
            return dispatch!(level, simd => long_overlaps::<_, false>(simd, rows, high, known, out));
        }
        return dispatch!(level, simd => long_overlaps::<_, true>(simd, rows, high, known, out));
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

/// [`overlaps`] by Harley and Seal's method, which counts the bits of only one vector in eight.
#[simd]
fn long_overlaps<S: Simd, const HAS_UNKNOWN: bool>(
    simd: S,
    rows: &[u64],
    high: &[u64],
    known: &[u64],
    out: &mut [i32],
) {
    let total: u32 = known.iter().map(|word| word.count_ones()).sum();
    let (high_rounds, high_rest) = high.as_chunks::<WORDS_PER_ROUND>();
    let (known_rounds, known_rest) = known.as_chunks::<WORDS_PER_ROUND>();
    let width = S::u64s::LEN;
    for (row, overlap) in rows.chunks_exact(high.len()).zip(out) {
        let (rounds, rest) = row.as_chunks::<WORDS_PER_ROUND>();
        let mut ones = S::u64s::splat(simd, 0);
        let mut twos = ones;
        let mut fours = ones;
        let mut count = ones;
        for ((row, high), known) in rounds.iter().zip(high_rounds).zip(known_rounds) {
            for part in 0..WORDS_PER_ROUND / (8 * width) {
                let mut differing = [ones; 8];
                for (vector, differing) in differing.iter_mut().enumerate() {
                    let words = (8 * part + vector) * width..(8 * part + vector + 1) * width;
                    *differing = S::u64s::from_slice(simd, &row[words.clone()]);
                    *differing ^= S::u64s::from_slice(simd, &high[words.clone()]);
                    if HAS_UNKNOWN {
                        *differing &= S::u64s::from_slice(simd, &known[words]);
                    }
                }
                let [a, b, c, d, e, f, g, h] = differing;
                let first_twos =
                    [add_bits::<S>(&mut ones, [a, b]), add_bits::<S>(&mut ones, [c, d])];
                let last_twos =
                    [add_bits::<S>(&mut ones, [e, f]), add_bits::<S>(&mut ones, [g, h])];
                let new_fours =
                    [add_bits::<S>(&mut twos, first_twos), add_bits::<S>(&mut twos, last_twos)];
                count += add_bits::<S>(&mut fours, new_fours).count_ones();
            }
        }
        for digit in [fours, twos, ones] {
            count = count + count + digit.count_ones();
        }
        let mut differing = count.reduce_sum();
        for ((row, high), known) in rest.iter().zip(high_rest).zip(known_rest) {
            differing += u64::from(((row ^ high) & known).count_ones());
        }
        *overlap = total as i32 - 2 * differing as i32;
    }
}

/// Adds two bits to each bit of a sum, and returns the carries.
#[inline(always)]
fn add_bits<S: Simd>(sum: &mut S::u64s, [a, b]: [S::u64s; 2]) -> S::u64s {
    let one_of_them = a ^ b;
    let carries = (a & b) | (one_of_them & *sum);
    *sum ^= one_of_them;
    carries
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
