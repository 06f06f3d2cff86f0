//! Rows of the Hebbian matrix, by counting the patterns in which two neurons differ.

use std::ops::AddAssign;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x16, u8x32};
use fearless_simd_macros::simd;

use super::layout::Strip;

/// Rows made together, so that they share the unpacking of nibbles.
pub(crate) const OUTER_ROWS: usize = 8;

/// The strips that are counted in one pass. Each adds at most 8 to a count that is kept in a byte.
const STRIPS_PER_PASS: usize = 31;

/// The patterns that are counted in one pass.
const PATTERNS_PER_PASS: usize = 8 * STRIPS_PER_PASS;

/// For each nibble, the number of bits in which it differs from one given nibble.
type Table = [u8; 16];

/// For one strip, the tables of the low and the high nibble of each row's neuron.
type StripTables = [[Table; 2]; OUTER_ROWS];

/// Writes `Σ_μ ξ_iμ ξ_jμ`, diagonal included, for up to [`OUTER_ROWS`] rows from `first` on.
///
/// The rows start as zeros, `first` is a multiple of [`OUTER_ROWS`], and `count` patterns fit in `T`.
pub(crate) fn outer_rows<T: From<i16> + AddAssign>(
    level: Level,
    strips: &[Strip],
    count: usize,
    first: usize,
    rows: &mut [&mut [T]],
) {
    let differences: [Table; 16] =
        std::array::from_fn(|a| std::array::from_fn(|b| (a ^ b).count_ones() as u8));
    let tables_of = |strip: &Strip| -> StripTables {
        std::array::from_fn(|row| {
            let byte = usize::from(strip.0[first % 64 + row]);
            [differences[byte & 15], differences[byte >> 4]]
        })
    };
    let strips_per_tile = count.div_ceil(8);
    let own_tile = &strips[first / 64 * strips_per_tile..][..strips_per_tile];
    let tables: Vec<StripTables> = own_tile.iter().map(tables_of).collect();
    dispatch!(level, simd => fill_rows(simd, strips, &tables, count, rows));
}

#[simd]
fn fill_rows<S: Simd, T: From<i16> + AddAssign>(
    simd: S,
    strips: &[Strip],
    tables: &[StripTables],
    count: usize,
    rows: &mut [&mut [T]],
) {
    for (tile, strips) in strips.chunks_exact(tables.len()).enumerate() {
        let passes = strips.chunks(STRIPS_PER_PASS).zip(tables.chunks(STRIPS_PER_PASS));
        for (pass, (strips, tables)) in passes.enumerate() {
            let patterns = (count - pass * PATTERNS_PER_PASS).min(PATTERNS_PER_PASS) as i16;
            let differences = count_differences(simd, strips, tables);
            for (row, differences) in rows.iter_mut().zip(&differences) {
                add_weights(&mut row[64 * tile..], differences, patterns, pass == 0);
            }
        }
    }
}

/// For each row and each neuron of a tile, the number of patterns in which the two differ.
#[inline(always)]
fn count_differences<S: Simd>(
    simd: S,
    strips: &[Strip],
    tables: &[StripTables],
) -> [[u8; 64]; OUTER_ROWS] {
    let mut differences = [[0; 64]; OUTER_ROWS];
    for half in [0, 32] {
        let mut counts = [u8x32::splat(simd, 0); OUTER_ROWS];
        for (strip, tables) in strips.iter().zip(tables) {
            let bytes = u8x32::from_slice(simd, &strip.0[half..][..32]);
            let nibbles = [bytes & 15, bytes >> 4];
            for row in 0..OUTER_ROWS {
                for side in 0..2 {
                    let table = u8x32::block_splat(u8x16::load_array_ref(simd, &tables[row][side]));
                    counts[row] += table.swizzle_dyn_within_blocks(nibbles[side]);
                }
            }
        }
        for row in 0..OUTER_ROWS {
            counts[row].store_slice(&mut differences[row][half..][..32]);
        }
    }
    differences
}

/// Adds the weights of one pass to the start of a row. A whole tile gets a loop of fixed length.
#[inline(always)]
fn add_weights<T: From<i16> + AddAssign>(
    row: &mut [T],
    differences: &[u8; 64],
    patterns: i16,
    is_first_pass: bool,
) {
    let weight = |column: usize| T::from(patterns - 2 * i16::from(differences[column]));
    match row.first_chunk_mut::<64>() {
        // Writing without reading makes the system map each fresh page once, not twice.
        Some(tile) if is_first_pass => {
            for (column, entry) in tile.iter_mut().enumerate() {
                *entry = weight(column);
            }
        }
        Some(tile) => {
            for (column, entry) in tile.iter_mut().enumerate() {
                *entry += weight(column);
            }
        }
        None => {
            for (column, entry) in row.iter_mut().enumerate() {
                *entry += weight(column);
            }
        }
    }
}
