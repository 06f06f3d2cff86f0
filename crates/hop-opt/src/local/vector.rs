//! The update of many fields at once.

use fearless_simd::{Level, Simd, dispatch};

/// Adds `factor · row` to `sums`. Nothing is fused, so every CPU rounds alike.
pub(crate) fn add_multiple(level: Level, sums: &mut [f64], factor: f64, row: &[f64]) {
    dispatch!(level, simd => add_row(simd, sums, factor, row));
}

/// Adds the outer product of `column` and `row` to a matrix that is laid out by rows.
pub(crate) fn add_outer(level: Level, matrix: &mut [f64], column: &[f64], row: &[f64]) {
    dispatch!(level, simd => {
        for (sums, &factor) in matrix.chunks_exact_mut(row.len()).zip(column) {
            if factor != 0.0 {
                add_row(simd, sums, factor, row);
            }
        }
    });
}

#[inline(always)]
fn add_row<S: Simd>(_: S, sums: &mut [f64], factor: f64, row: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(row) {
        *sum += factor * value;
    }
}
