//! Products of bits with real numbers, by the method of the Four Russians.
//!
//! Four rows have only sixteen signed sums. With those in a table, one addition does the work of
//! four multiplications and four additions.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::octet::Real;

/// For each word, adds to its sum the rows whose bit is set, and `low` times the other rows.
///
/// There are at most 64 rows.
pub(crate) fn add_signed_sums<T: Real>(
    level: Level,
    rows: &[T],
    low: f64,
    words: &[u64],
    sums: &mut [T],
) {
    // The kernel is compiled for several numbers of tables, so that the loop over them is unrolled.
    match rows.len() {
        0..=16 => dispatch!(level, simd => run::<_, T, 4>(simd, rows, low, words, sums)),
        17..=32 => dispatch!(level, simd => run::<_, T, 8>(simd, rows, low, words, sums)),
        33..=48 => dispatch!(level, simd => run::<_, T, 12>(simd, rows, low, words, sums)),
        _ => dispatch!(level, simd => run::<_, T, 16>(simd, rows, low, words, sums)),
    }
}

#[simd]
fn run<S: Simd, T: Real, const TABLES: usize>(
    simd: S,
    rows: &[T],
    low: f64,
    words: &[u64],
    sums: &mut [T],
) {
    // On the stack, the tables need no register each for their addresses.
    let zero = T::default();
    let mut tables = [[zero.load(simd); 16]; TABLES];
    for (index, table) in tables.iter_mut().enumerate() {
        let row = |bit: usize| *rows.get(4 * index + bit).unwrap_or(&zero);
        let first_pair = sums_of_pair(simd, row(0), row(1), low);
        let second_pair = sums_of_pair(simd, row(2), row(3), low);
        for (nibble, entry) in table.iter_mut().enumerate() {
            *entry = first_pair[nibble % 4] + second_pair[nibble / 4];
        }
    }
    for (&word, sum) in words.iter().zip(sums) {
        let entry = |table: usize| tables[table][(word >> (4 * table)) as usize % 16];
        let mut total = sum.load(simd);
        for four in 0..TABLES / 4 {
            let first = 4 * four;
            total =
                total + ((entry(first) + entry(first + 1)) + (entry(first + 2) + entry(first + 3)));
        }
        *sum = T::from_vector(total);
    }
}

#[inline(always)]
fn sums_of_pair<S: Simd, T: Real>(simd: S, first: T, second: T, low: f64) -> [T::Vector<S>; 4] {
    let first_low = (first * low).load(simd);
    let second_low = (second * low).load(simd);
    let first = first.load(simd);
    let second = second.load(simd);
    [first_low + second_low, first + second_low, first_low + second, first + second]
}
