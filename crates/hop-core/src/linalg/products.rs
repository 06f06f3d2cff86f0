//! Products and transposes of large matrices.

use fearless_simd::Level;
use ndarray::linalg::general_mat_mul;
use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, LinalgScalar, Zip};
use rayon::prelude::{ParallelSlice, ParallelSliceMut};

use crate::kernels::{self, Real};
use crate::pages;

/// Columns in each task of a product. It is fixed, so that threads do not change results.
const TASK_COLUMNS: usize = 128;

/// The parts that long rows are cut into, one for each task. This is fixed too.
const ROW_PARTS: usize = 8;

/// The entries of a matrix that are worth a task of their own to multiply: about 0.1 ms of work.
const TASK_ENTRIES: usize = 1 << 18;

/// The rows of a tile that is read along them.
const TILE: usize = 32;

/// The rows of a tile that is read across them. Rows that are a power of two apart compete for the
/// same eight places in the cache.
const NARROW_TILE: usize = 8;

/// Adds `left · right` to `out`.
pub(crate) fn add_product(
    left: ArrayView2<'_, f64>,
    right: ArrayView2<'_, f64>,
    mut out: ArrayViewMut2<'_, f64>,
) {
    let bands = out.axis_chunks_iter_mut(Axis(1), TASK_COLUMNS).into_par_iter();
    let tasks = bands.zip(right.axis_chunks_iter(Axis(1), TASK_COLUMNS));
    tasks
        .with_min_len(TASK_ENTRIES.div_ceil(left.len().max(1) * TASK_COLUMNS))
        .for_each(|(mut out, right)| general_mat_mul(1.0, &left, &right, 1.0, &mut out));
}

/// `left · rightᵀ`, for rows that are long.
pub(crate) fn row_products(left: ArrayView2<'_, f64>, right: ArrayView2<'_, f64>) -> Array2<f64> {
    let length = left.ncols().div_ceil(ROW_PARTS).max(TASK_COLUMNS);
    let parts = left.axis_chunks_iter(Axis(1), length).into_par_iter();
    let parts = parts.zip(right.axis_chunks_iter(Axis(1), length));
    let parts = parts.with_min_len(TASK_ENTRIES.div_ceil(left.nrows() * right.nrows() * length));
    let products: Vec<_> = parts.map(|(left, right)| left.dot(&right.t())).collect();
    products.into_iter().reduce(|sum, part| sum + part).expect("a row has at least one part")
}

/// Zeros to add to. Fresh memory that is read before it is written would have to be mapped twice.
pub(crate) fn zeros(rows: usize, columns: usize) -> Array2<f64> {
    let mut zeros = pages::zeros(rows, columns);
    let entries = zeros.as_slice_mut().expect("a new array is contiguous");
    entries.par_chunks_mut(TASK_ENTRIES).for_each(|part| part.fill(0.0));
    zeros
}

/// `matrix · vector`, for a matrix that is stored row by row.
pub(crate) fn times_vector<T: Real>(matrix: &Array2<f64>, vector: &[T]) -> Vec<T> {
    let entries = matrix.as_slice().expect("the matrix is stored row by row");
    let mut out = vec![T::default(); matrix.nrows()];
    let work = |(rows, out)| kernels::multiply(Level::new(), rows, vector, out);
    let rows_per_task = TASK_ENTRIES.div_ceil(vector.len()).next_multiple_of(8);
    if rows_per_task < out.len() {
        let tasks = entries.par_chunks(rows_per_task * vector.len());
        tasks.zip(out.par_chunks_mut(rows_per_task)).for_each(work);
    } else {
        work((entries, &mut out));
    }
    out
}

/// A copy in row order, made by tiles so that both sides stay in the cache.
pub(crate) fn in_row_order(matrix: ArrayView2<'_, f64>) -> Array2<f64> {
    let mut out = pages::zeros(matrix.nrows(), matrix.ncols());
    let tile_width = if matrix.is_standard_layout() { matrix.ncols().max(1) } else { NARROW_TILE };
    let bands = out.axis_chunks_iter_mut(Axis(0), TILE).into_par_iter();
    bands.zip(matrix.axis_chunks_iter(Axis(0), TILE)).for_each(|(mut out, band)| {
        let tiles = out.axis_chunks_iter_mut(Axis(1), tile_width);
        for (mut tile, source) in tiles.zip(band.axis_chunks_iter(Axis(1), tile_width)) {
            tile.assign(&source);
        }
    });
    out
}

/// Whether a square matrix equals its transpose, compared by tiles so that both stay in the cache.
pub(crate) fn is_symmetric(matrix: ArrayView2<'_, f64>) -> bool {
    let bands = matrix.axis_chunks_iter(Axis(0), TILE).into_par_iter();
    bands.zip(matrix.axis_chunks_iter(Axis(1), TILE)).enumerate().all(|(band, (rows, columns))| {
        let tiles = rows.axis_chunks_iter(Axis(1), NARROW_TILE);
        let pairs = tiles.zip(columns.axis_chunks_iter(Axis(0), NARROW_TILE));
        pairs.take((band + 1) * TILE / NARROW_TILE).all(|(tile, mirror)| tile == mirror.t())
    })
}

/// Sets each entry below the diagonal, and its mirror image, to `merge(lower, upper)`. The diagonal
/// becomes zero.
pub(crate) fn symmetrise<T: LinalgScalar + Send + Sync>(
    mut matrix: ArrayViewMut2<'_, T>,
    merge: &(impl Fn(T, T) -> T + Sync),
) {
    let size = matrix.nrows();
    if size <= TILE {
        for row in 0..size {
            for column in 0..row {
                matrix[[row, column]] = merge(matrix[[row, column]], matrix[[column, row]]);
                matrix[[column, row]] = matrix[[row, column]];
            }
            matrix[[row, row]] = T::zero();
        }
        return;
    }
    let half = (size / 2).next_multiple_of(TILE);
    let (upper, lower) = matrix.split_at(Axis(0), half);
    let (upper_left, upper_right) = upper.split_at(Axis(1), half);
    let (lower_left, lower_right) = lower.split_at(Axis(1), half);
    rayon::join(
        || merge_corners(lower_left, upper_right.reversed_axes(), merge),
        || rayon::join(|| symmetrise(upper_left, merge), || symmetrise(lower_right, merge)),
    );
}

fn merge_corners<T: Copy + Send + Sync>(
    mut lower: ArrayViewMut2<'_, T>,
    mut upper: ArrayViewMut2<'_, T>,
    merge: &(impl Fn(T, T) -> T + Sync),
) {
    let bands = lower.axis_chunks_iter_mut(Axis(0), TILE).into_par_iter();
    bands.zip(upper.axis_chunks_iter_mut(Axis(0), TILE)).for_each(|(mut lower, mut upper)| {
        let tiles = lower.axis_chunks_iter_mut(Axis(1), NARROW_TILE);
        for (lower, upper) in tiles.zip(upper.axis_chunks_iter_mut(Axis(1), NARROW_TILE)) {
            Zip::from(lower).and(upper).for_each(|lower, upper| {
                *lower = merge(*lower, *upper);
                *upper = *lower;
            });
        }
    });
}
