//! Rows of the Hebbian matrix, by counting the patterns in which two neurons differ.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x16, u8x32};
use fearless_simd_macros::simd;

use super::Strip;

/// Rows made together, so that they share the unpacking of nibbles.
pub(crate) const OUTER_ROWS: usize = 8;

/// A strip adds at most 8 to a count that is kept in a byte.
const STRIPS_PER_COUNT: usize = 31;

type Table = [u8; 16];

/// Writes `Σ_μ ξ_iμ ξ_jμ`, diagonal included, for up to [`OUTER_ROWS`] rows from `first` on.
///
/// The rows start as zeros, `first` is a multiple of [`OUTER_ROWS`], and `count` patterns fit in `T`.
pub(crate) fn outer_rows<T>(
    level: Level,
    strips: &[Strip],
    count: usize,
    first: usize,
    rows: &mut [&mut [T]],
) where
    T: From<i16> + std::ops::AddAssign,
{
    let depth = count.div_ceil(8);
    let differences: [Table; 16] =
        std::array::from_fn(|a| std::array::from_fn(|b| (a ^ b).count_ones() as u8));
    let tables: Vec<[[Table; 2]; OUTER_ROWS]> = strips[first / 64 * depth..][..depth]
        .iter()
        .map(|strip| {
            std::array::from_fn(|row| {
                let byte = usize::from(strip.0[first % 64 + row]);
                [differences[byte & 15], differences[byte >> 4]]
            })
        })
        .collect();
    dispatch!(level, simd => run(simd, strips, &tables, count, rows));
}

#[simd]
fn run<S: Simd, T>(
    simd: S,
    strips: &[Strip],
    tables: &[[[Table; 2]; OUTER_ROWS]],
    count: usize,
    rows: &mut [&mut [T]],
) where
    T: From<i16> + std::ops::AddAssign,
{
    for (tile, strips) in strips.chunks_exact(tables.len()).enumerate() {
        let parts = strips.chunks(STRIPS_PER_COUNT).zip(tables.chunks(STRIPS_PER_COUNT));
        for (part, (strips, tables)) in parts.enumerate() {
            let patterns = (count - part * 8 * STRIPS_PER_COUNT).min(8 * STRIPS_PER_COUNT) as i16;
            let mut differing = [[0; 64]; OUTER_ROWS];
            for half in [0, 32] {
                let mut counts = [u8x32::splat(simd, 0); OUTER_ROWS];
                for (strip, tables) in strips.iter().zip(tables) {
                    let bytes = u8x32::from_slice(simd, &strip.0[half..][..32]);
                    let nibbles = [bytes & 15, bytes >> 4];
                    for row in 0..OUTER_ROWS {
                        for side in 0..2 {
                            let table =
                                u8x32::block_splat(u8x16::load_array_ref(simd, &tables[row][side]));
                            counts[row] += table.swizzle_dyn_within_blocks(nibbles[side]);
                        }
                    }
                }
                for row in 0..OUTER_ROWS {
                    counts[row].store_slice(&mut differing[row][half..][..32]);
                }
            }
            for (row, differing) in rows.iter_mut().zip(&differing) {
                let weight = |differing: u8| T::from(patterns - 2 * i16::from(differing));
                let row = &mut row[64 * tile..];
                match (part, row.first_chunk_mut::<64>()) {
                    // A first write that reads nothing touches each fresh page once, not twice.
                    (0, Some(row)) => (0..64).for_each(|j| row[j] = weight(differing[j])),
                    (_, Some(row)) => (0..64).for_each(|j| row[j] += weight(differing[j])),
                    _ => row.iter_mut().zip(differing).for_each(|(w, &d)| *w += weight(d)),
                }
            }
        }
    }
}
