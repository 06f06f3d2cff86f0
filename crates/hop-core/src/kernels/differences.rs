//! Counting the bits in which a few rows differ from each of 64 others, by byte shuffles.

use std::array::from_ref;

use fearless_simd::{Simd, prelude::*, u8x16};

use super::layout::Strip;

/// The rows that are compared together, so that they share the loading and unpacking of strips.
pub(crate) const ROWS_TOGETHER: usize = 8;

/// The pairs of rows. A pair shares each look-up, with its second row in the upper half of a byte.
const PAIRS: usize = ROWS_TOGETHER / 2;

/// The nibbles whose differences add up within half a byte.
const NIBBLES_TOGETHER: usize = 3;

/// For each nibble, the number of known bits in which it differs from one given nibble.
type Table = [u8; 16];

/// For one strip, the tables of the low and the high nibble of each pair of rows.
#[derive(Debug, Clone, Copy)]
pub(super) struct StripTables([[Table; PAIRS]; 2]);

/// The table for each nibble of known bits, and each given nibble.
static TABLES: [[Table; 16]; 16] = {
    let mut tables = [[[0; 16]; 16]; 16];
    let mut index = 0_usize;
    while index < 16 * 16 * 16 {
        let known = index / 256;
        let given = index / 16 % 16;
        let nibble = index % 16;
        tables[known][given][nibble] = ((given ^ nibble) & known).count_ones() as u8;
        index += 1;
    }
    tables
};

impl StripTables {
    /// From a byte of each row, of which only the `known` bits count.
    #[inline]
    pub(super) fn new(bytes: [u8; ROWS_TOGETHER], known: [u8; ROWS_TOGETHER]) -> Self {
        let mut sides = [[Table::default(); PAIRS]; 2];
        for (side, tables) in sides.iter_mut().enumerate() {
            let nibble = |byte: u8| usize::from((byte >> (4 * side)) & 15);
            let table_of = |row: usize| &TABLES[nibble(known[row])][nibble(bytes[row])];
            for (pair, table) in tables.iter_mut().enumerate() {
                let first = u128::from_ne_bytes(*table_of(2 * pair));
                let second = u128::from_ne_bytes(*table_of(2 * pair + 1));
                *table = (first | (second << 4)).to_ne_bytes();
            }
        }
        Self(sides)
    }
}

/// The differences of each row from each of the 64 in the strips. A byte holds those of 31 strips.
#[inline(always)]
pub(super) fn count_differences<S: Simd>(
    simd: S,
    strips: &[Strip],
    tables: &[StripTables],
) -> [[u8; 64]; ROWS_TOGETHER] {
    let width = S::u8s::LEN;
    let (strip_groups, last_strips) = strips.as_chunks::<NIBBLES_TOGETHER>();
    let (table_groups, last_tables) = tables.as_chunks::<NIBBLES_TOGETHER>();
    let mut differences = [[0; 64]; ROWS_TOGETHER];
    for start in (0..64).step_by(width) {
        let zeros = S::u8s::splat(simd, 0);
        let mut counts = [PairCounts::<S> { whole: zeros, shifted: zeros }; PAIRS];
        for (strips, tables) in strip_groups.iter().zip(table_groups) {
            add_strips(simd, strips, tables, start, &mut counts);
        }
        for (strip, tables) in last_strips.iter().zip(last_tables) {
            add_strips(simd, from_ref(strip), from_ref(tables), start, &mut counts);
        }
        for (counts, [first, second]) in counts.iter().zip(differences.as_chunks_mut().0) {
            let [first_counts, second_counts] = counts.separate();
            first_counts.store_slice(&mut first[start..][..width]);
            second_counts.store_slice(&mut second[start..][..width]);
        }
    }
    differences
}

/// Adds the differences in a few strips, from the row `start` of each on.
#[inline(always)]
fn add_strips<S: Simd, const STRIPS: usize>(
    simd: S,
    strips: &[Strip; STRIPS],
    tables: &[StripTables; STRIPS],
    start: usize,
    counts: &mut [PairCounts<S>; PAIRS],
) {
    let zeros = S::u8s::splat(simd, 0);
    for side in 0..2 {
        let mut nibbles = [zeros; STRIPS];
        for (nibbles, strip) in nibbles.iter_mut().zip(strips) {
            let bytes = S::u8s::from_slice(simd, &strip.0[start..][..S::u8s::LEN]);
            *nibbles = if side == 0 { bytes & 15 } else { bytes >> 4 };
        }
        for (pair, counts) in counts.iter_mut().enumerate() {
            let mut halves = zeros;
            for (tables, nibbles) in tables.iter().zip(nibbles) {
                let table = u8x16::load_array_ref(simd, &tables.0[side][pair]);
                halves += S::u8s::block_splat(table).swizzle_dyn_within_blocks(nibbles);
            }
            counts.whole += halves;
            counts.shifted += (halves.bitcast::<S::u16s>() >> 4).bitcast::<S::u8s>();
        }
    }
}

/// The counts of a pair of rows, still mixed. All sums are modulo 256.
#[derive(Clone, Copy)]
struct PairCounts<S: Simd> {
    /// The first row's count, plus 16 times the second's.
    whole: S::u8s,
    /// The second row's count. Shifts move two bytes as one, so the lower byte of each two also has
    /// 16 times the first row's count in the upper.
    shifted: S::u8s,
}

impl<S: Simd> PairCounts<S> {
    #[inline(always)]
    fn separate(&self) -> [S::u8s; 2] {
        // What is mixed into a byte is a multiple of 16, so the low half of each byte is right.
        let strays = (self.whole.bitcast::<S::u16s>() >> 4) & 0x00f0;
        let second = self.shifted - strays.bitcast::<S::u8s>();
        [self.whole - (self.shifted << 4), second]
    }
}
