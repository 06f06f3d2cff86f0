//! Products and transposes of large matrices.

use ndarray::linalg::general_mat_mul;
use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, NdFloat};

/// Rows in each task of a product. It is fixed, so that threads do not change results.
const BLOCK: usize = 128;

/// Entries on the side of a tile. A tile and its mirror image fit in the first-level cache.
const TILE: usize = 32;

/// Matrices are halved at a multiple of this many rows, which fills the product kernel's registers.
const KERNEL_ROWS: usize = 16;

/// `left · right`.
pub(crate) fn product<T: NdFloat>(left: ArrayView2<'_, T>, right: ArrayView2<'_, T>) -> Array2<T> {
    let mut out = Array2::zeros((left.nrows(), right.ncols()));
    let blocks = out.axis_chunks_iter_mut(Axis(0), BLOCK).into_par_iter();
    blocks
        .zip(left.axis_chunks_iter(Axis(0), BLOCK))
        .for_each(|(mut out, left)| general_mat_mul(T::one(), &left, &right, T::zero(), &mut out));
    out
}

/// The transpose in row order, copied by tiles so that both sides stay in the cache.
pub(crate) fn transposed(matrix: ArrayView2<'_, f64>) -> Array2<f64> {
    let mut out = Array2::zeros(matrix.t().dim());
    let bands = out.axis_chunks_iter_mut(Axis(0), TILE).into_par_iter();
    bands.zip(matrix.axis_chunks_iter(Axis(1), TILE)).for_each(|(mut rows, columns)| {
        let tiles = rows.axis_chunks_iter_mut(Axis(1), TILE);
        for (mut tile, source) in tiles.zip(columns.axis_chunks_iter(Axis(0), TILE)) {
            tile.assign(&source.t());
        }
    });
    out
}

/// Whether a square matrix equals its transpose, compared by tiles so that both stay in the cache.
pub(crate) fn is_symmetric(matrix: ArrayView2<'_, f64>) -> bool {
    let bands = matrix.axis_chunks_iter(Axis(0), TILE);
    bands.zip(matrix.axis_chunks_iter(Axis(1), TILE)).all(|(rows, columns)| {
        let tiles = rows.axis_chunks_iter(Axis(1), TILE);
        tiles.zip(columns.axis_chunks_iter(Axis(0), TILE)).all(|(tile, mirror)| tile == mirror.t())
    })
}

/// `A Aᵀ`, of which one half is computed and the other copied.
pub(crate) fn times_own_transpose<T: NdFloat>(a: ArrayView2<'_, T>) -> Array2<T> {
    let mut out = Array2::zeros((a.nrows(), a.nrows()));
    fill_square(a, out.view_mut());
    out
}

/// Writes `A Aᵀ` as two smaller squares on the diagonal, and the two corners beside them.
fn fill_square<T: NdFloat>(a: ArrayView2<'_, T>, mut out: ArrayViewMut2<'_, T>) {
    if a.nrows() <= BLOCK {
        general_mat_mul(T::one(), &a, &a.t(), T::zero(), &mut out);
        return;
    }
    let half = (a.nrows() / 2).next_multiple_of(KERNEL_ROWS);
    let (top, bottom) = a.split_at(Axis(0), half);
    let (upper, lower) = out.split_at(Axis(0), half);
    let (upper_left, upper_right) = upper.split_at(Axis(1), half);
    let (lower_left, lower_right) = lower.split_at(Axis(1), half);
    rayon::join(
        || fill_corners(top, bottom, upper_right, lower_left),
        || rayon::join(|| fill_square(top, upper_left), || fill_square(bottom, lower_right)),
    );
}

/// Writes `top · bottomᵀ` to `corner`, and its transpose to `mirror`.
fn fill_corners<T: NdFloat>(
    top: ArrayView2<'_, T>,
    bottom: ArrayView2<'_, T>,
    mut corner: ArrayViewMut2<'_, T>,
    mut mirror: ArrayViewMut2<'_, T>,
) {
    let rows = corner.axis_chunks_iter_mut(Axis(0), 2 * BLOCK).into_par_iter();
    let columns = mirror.axis_chunks_iter_mut(Axis(1), 2 * BLOCK);
    let tasks = rows.zip(columns).zip(top.axis_chunks_iter(Axis(0), 2 * BLOCK));
    tasks.for_each(|((mut rows, mut columns), top)| {
        general_mat_mul(T::one(), &top, &bottom.t(), T::zero(), &mut rows);
        columns.zip_mut_with(&rows.t(), |copy, &value| *copy = value);
    });
}
