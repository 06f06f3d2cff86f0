//! Rows of the Hebbian matrix, by counting the patterns in which two neurons differ.

use std::ops::AddAssign;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::differences::{ROWS_TOGETHER, StripTables, count_differences};
use super::layout::Strip;

/// The strips that are counted in one pass. Each adds at most 8 to a count that is kept in a byte,
/// and they are quickest in threes.
const STRIPS_PER_PASS: usize = 30;

/// The patterns that are counted in one pass.
const PATTERNS_PER_PASS: usize = 8 * STRIPS_PER_PASS;

/// Writes `Σ_μ ξ_iμ ξ_jμ`, diagonal included, for up to [`ROWS_TOGETHER`] rows from `first` on.
///
/// The rows start as zeros, `first` is a multiple of [`ROWS_TOGETHER`], and `count` patterns fit in `T`.
pub(crate) fn outer_rows<T: From<i16> + AddAssign>(
    level: Level,
    strips: &[Strip],
    count: usize,
    first: usize,
    rows: &mut [&mut [T]],
) {
    debug_assert!(first.is_multiple_of(ROWS_TOGETHER) && rows.len() <= ROWS_TOGETHER);
    let tables_for_rows = |strip: &Strip| {
        let bytes = std::array::from_fn(|row| strip.0[first % 64 + row]);
        StripTables::new(bytes, [u8::MAX; ROWS_TOGETHER])
    };
    let strips_per_tile = count.div_ceil(8);
    let own_tile = &strips[first / 64 * strips_per_tile..][..strips_per_tile];
    let tables: Vec<StripTables> = own_tile.iter().map(tables_for_rows).collect();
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
