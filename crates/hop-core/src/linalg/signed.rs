//! Products of a matrix of signs with a real matrix. They take a quarter of the usual additions.

use std::ops::Range;

use fearless_simd::Level;
use ndarray::parallel::prelude::*;
use ndarray::{ArrayView2, ArrayViewMut2, Axis};

use crate::control::{Observer, TaskCounter};
use crate::error::Result;
use crate::kernels::{Octet, Real, SignedSums};

/// The columns of the real matrix that are read together. They fill eight cache lines of each row.
const BAND: usize = 64;

/// The most rows of signs in a task. Their sums over a band stay in the second-level cache.
const SIGN_ROWS: usize = 512;

/// A matrix of signs: given a row and an index, it gives that word of 64 bits.
pub(crate) trait SignMatrix: Fn(usize, usize) -> u64 + Sync {}

impl<F: Fn(usize, usize) -> u64 + Sync> SignMatrix for F {}

/// Writes `signs · vector`, with +1 for a set bit and -1 for a clear one.
pub(crate) fn signs_times_vector<T: Real>(signs: impl SignMatrix, vector: &[T], out: &mut [T]) {
    let level = Level::new();
    let mut tables = SignedSums::new();
    let mut words = vec![0; out.len()];
    out.fill(T::default());
    for (index, values) in vector.chunks(64).enumerate() {
        for (row, word) in words.iter_mut().enumerate() {
            *word = signs(row, index);
        }
        tables.add(level, values, -1.0, &words, out);
    }
}

/// Adds `signs · right` to `out`, with +1 for a set bit and -1 for a clear one.
pub(crate) fn add_signed_product(
    signs: impl SignMatrix,
    right: ArrayView2<'_, f64>,
    mut out: ArrayViewMut2<'_, f64>,
    observer: Observer<'_>,
) -> Result<()> {
    let rows_per_task = out.nrows().div_ceil(out.nrows().div_ceil(SIGN_ROWS));
    let tasks = out.ncols().div_ceil(BAND) * out.nrows().div_ceil(rows_per_task);
    let counter = TaskCounter::new(tasks, observer);
    let bands = out.axis_chunks_iter_mut(Axis(1), BAND).into_par_iter();
    bands.zip(right.axis_chunks_iter(Axis(1), BAND)).try_for_each(|(mut out, band)| {
        for (task, mut out) in out.axis_chunks_iter_mut(Axis(0), rows_per_task).enumerate() {
            let mut sums = BandSums::new(band, out.nrows(), -1.0);
            let own_signs = |row, index| signs(task * rows_per_task + row, index);
            sums.add_words(own_signs, 0..band.nrows().div_ceil(64));
            for (row, mut out) in out.outer_iter_mut().enumerate() {
                let out = out.as_slice_mut().expect("the product is stored row by row");
                for (eight, sums) in out.chunks_mut(8).zip(sums.of_row(row)) {
                    for (out, sum) in eight.iter_mut().zip(sums.0) {
                        *out += sum;
                    }
                }
            }
            counter.finish_task()?;
        }
        Ok(())
    })
}

/// `sᵀ W s` for each of `count` rows of signs `s`, with 1 for a set bit and `low` for a clear one.
///
/// A result does not depend on the other rows. Of a symmetric matrix, only half is read.
pub(crate) fn quadratic_forms(
    signs: impl SignMatrix,
    count: usize,
    low: f64,
    matrix: ArrayView2<'_, f64>,
    is_symmetric: bool,
) -> Vec<f64> {
    if count == 0 {
        return Vec::new();
    }
    let part_of_band = |(index, band): (usize, ArrayView2<'_, f64>)| -> Vec<f64> {
        let mut sums = BandSums::new(band, count, low);
        if is_symmetric {
            sums.add_words(&signs, 0..index);
            sums.double();
            sums.add_words(&signs, index..index + 1);
        } else {
            sums.add_words(&signs, 0..band.nrows().div_ceil(64));
        }
        let part_of_row = |row| {
            let word = signs(row, index);
            let level = |column: usize| [low, 1.0][(word >> column) as usize % 2];
            let sums = sums.of_row(row).flat_map(|sums| sums.0);
            sums.enumerate().map(|(column, sum)| level(column) * sum).sum::<f64>()
        };
        (0..count).map(part_of_row).collect()
    };
    let bands = matrix.axis_chunks_iter(Axis(1), BAND).into_par_iter();
    let parts: Vec<Vec<f64>> = bands.enumerate().map(part_of_band).collect();
    (0..count).map(|row| parts.iter().map(|part| part[row]).sum()).collect()
}

/// The product of some rows of signs with a band of columns, as it is summed.
struct BandSums<'a> {
    band: ArrayView2<'a, f64>,
    sign_rows: usize,
    /// What a clear bit stands for.
    low: f64,
    /// For every eight columns, a sum for each row of signs.
    sums: Vec<Octet>,
}

impl<'a> BandSums<'a> {
    fn new(band: ArrayView2<'a, f64>, sign_rows: usize, low: f64) -> Self {
        let sums = vec![Octet::default(); band.ncols().div_ceil(8) * sign_rows];
        Self { band, sign_rows, low, sums }
    }

    /// Adds the rows of the band that these words of the signs stand for.
    fn add_words(&mut self, signs: impl SignMatrix, indices: Range<usize>) {
        let level = Level::new();
        let mut tables = SignedSums::new();
        let mut panels = [[Octet::default(); 64]; BAND / 8];
        for index in indices {
            let rows = 64 * index..self.band.nrows().min(64 * (index + 1));
            let tile = self.band.slice_axis(Axis(0), rows.into());
            copy_to_panels(tile, &mut panels);
            let words: Vec<u64> = (0..self.sign_rows).map(|row| signs(row, index)).collect();
            for (panel, sums) in panels.iter().zip(self.sums.chunks_mut(self.sign_rows)) {
                tables.add(level, &panel[..tile.nrows()], self.low, &words, sums);
            }
        }
    }

    fn double(&mut self) {
        for sum in &mut self.sums {
            *sum = *sum * 2.0;
        }
    }

    fn of_row(&self, row: usize) -> impl Iterator<Item = &Octet> {
        self.sums[row..].iter().step_by(self.sign_rows)
    }
}

/// Copies each eight columns of a tile to a panel.
fn copy_to_panels(tile: ArrayView2<'_, f64>, panels: &mut [[Octet; 64]; BAND / 8]) {
    for (row, values) in tile.outer_iter().enumerate() {
        if let Some(values) = values.as_slice().and_then(<[f64]>::first_chunk::<BAND>) {
            for (panel, eight) in panels.iter_mut().zip(values.as_chunks::<8>().0) {
                panel[row] = Octet(*eight);
            }
        } else {
            for (column, &value) in values.iter().enumerate() {
                panels[column / 8][row].0[column % 8] = value;
            }
        }
    }
}
