//! Products of bits with real numbers, by the method of the Four Russians.
//!
//! Four rows have only sixteen signed sums. With those in a table, one addition does the work of
//! four multiplications and four additions.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::octet::Real;

/// The signed sums of up to 64 rows, in a table for every four of them.
pub(crate) struct SignedSums<T> {
    /// The tables are in fours, one for each nibble of 16 bits.
    tables: [[[T; 16]; 4]; 4],
}

impl<T: Real> SignedSums<T> {
    pub(crate) fn new() -> Self {
        Self { tables: [[[T::default(); 16]; 4]; 4] }
    }

    /// For each word, adds to its sum the rows whose bit is set, and `low` times the other rows.
    pub(crate) fn add(
        &mut self,
        level: Level,
        rows: &[T],
        low: f64,
        words: &[u64],
        sums: &mut [T],
    ) {
        let tables = &mut self.tables[..rows.len().div_ceil(16)];
        dispatch!(level, simd => tabulate(simd, rows, low, tables.as_flattened_mut()));
        match tables.len() {
            0 => {}
            1 => dispatch!(level, simd => look_up::<_, T, 1>(simd, tables, words, sums)),
            2 => dispatch!(level, simd => look_up::<_, T, 2>(simd, tables, words, sums)),
            3 => dispatch!(level, simd => look_up::<_, T, 3>(simd, tables, words, sums)),
            _ => dispatch!(level, simd => look_up::<_, T, 4>(simd, tables, words, sums)),
        }
    }
}

#[simd]
fn tabulate<S: Simd, T: Real>(_: S, rows: &[T], low: f64, tables: &mut [[T; 16]]) {
    let zero = T::default();
    for (index, table) in tables.iter_mut().enumerate() {
        let row = |bit: usize| *rows.get(4 * index + bit).unwrap_or(&zero);
        let first_pair = sums_of_pair(row(0), row(1), low);
        let second_pair = sums_of_pair(row(2), row(3), low);
        for (nibble, entry) in table.iter_mut().enumerate() {
            *entry = first_pair[nibble % 4] + second_pair[nibble / 4];
        }
    }
}

#[inline(always)]
fn sums_of_pair<T: Real>(first: T, second: T, low: f64) -> [T; 4] {
    [first * low + second * low, first + second * low, first * low + second, first + second]
}

/// The number of tables is a constant, so that the loop over them is unrolled.
#[simd]
fn look_up<S: Simd, T: Real, const FOURS: usize>(
    _: S,
    tables: &[[[T; 16]; 4]],
    words: &[u64],
    sums: &mut [T],
) {
    let tables = &tables[..FOURS];
    for (&word, sum) in words.iter().zip(sums) {
        let mut total = *sum;
        for (index, [a, b, c, d]) in tables.iter().enumerate() {
            let nibble = |place: usize| (word >> (16 * index + 4 * place)) as usize % 16;
            total = total + ((a[nibble(0)] + b[nibble(1)]) + (c[nibble(2)] + d[nibble(3)]));
        }
        *sum = total;
    }
}
