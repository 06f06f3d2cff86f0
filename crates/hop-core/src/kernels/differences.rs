//! Counting the bits in which a few rows differ from each of 64 others, by byte shuffles.

use fearless_simd::{Simd, prelude::*, u8x16};

use super::layout::Strip;

/// The rows that are compared together, so that they share the loading and unpacking of strips.
pub(crate) const ROWS_TOGETHER: usize = 8;

/// For each nibble, the number of known bits in which it differs from one given nibble.
type Table = [u8; 16];

/// For one strip, the tables of the low and the high nibble of each row.
pub(super) type StripTables = [[Table; 2]; ROWS_TOGETHER];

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

/// The tables of one row's byte, of which only the `known` bits count.
#[inline]
pub(super) fn tables_of(byte: u8, known: u8) -> [Table; 2] {
    let table = |byte: u8, known: u8| TABLES[usize::from(known)][usize::from(byte)];
    [table(byte & 15, known & 15), table(byte >> 4, known >> 4)]
}

/// The differences of each row from each of the 64 in the strips. A byte holds those of 31 strips.
#[inline(always)]
pub(super) fn count_differences<S: Simd>(
    simd: S,
    strips: &[Strip],
    tables: &[StripTables],
) -> [[u8; 64]; ROWS_TOGETHER] {
    let width = S::u8s::LEN;
    let mut differences = [[0; 64]; ROWS_TOGETHER];
    for part in 0..64 / width {
        let mut counts = [S::u8s::splat(simd, 0); ROWS_TOGETHER];
        for (strip, tables) in strips.iter().zip(tables) {
            let bytes = S::u8s::from_slice(simd, &strip.0[part * width..][..width]);
            let nibbles = [bytes & 15, bytes >> 4];
            for row in 0..ROWS_TOGETHER {
                for side in 0..2 {
                    let table = u8x16::load_array_ref(simd, &tables[row][side]);
                    counts[row] +=
                        S::u8s::block_splat(table).swizzle_dyn_within_blocks(nibbles[side]);
                }
            }
        }
        for row in 0..ROWS_TOGETHER {
            counts[row].store_slice(&mut differences[row][part * width..][..width]);
        }
    }
    differences
}
