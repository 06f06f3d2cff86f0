//! Matrix products on rayon's threads, and the factorisations that need faer.

use ndarray::linalg::general_mat_mul;
use ndarray::parallel::prelude::*;
use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, NdFloat, Slice};

use crate::{Error, Result};

/// Rows in each task of a product. It is fixed so that results do not depend on the thread count.
const BLOCK: usize = 128;
const TILE: usize = 32;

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
    let copy = |(mut rows, columns): (ArrayViewMut2<'_, f64>, ArrayView2<'_, f64>)| {
        let tiles =
            rows.axis_chunks_iter_mut(Axis(1), TILE).zip(columns.axis_chunks_iter(Axis(0), TILE));
        tiles.for_each(|(mut tile, source)| tile.assign(&source.t()));
    };
    let bands = out.axis_chunks_iter_mut(Axis(0), TILE).into_par_iter();
    bands.zip(matrix.axis_chunks_iter(Axis(1), TILE)).for_each(copy);
    out
}

/// Compares by tiles, for the same reason.
pub(crate) fn is_symmetric(matrix: ArrayView2<'_, f64>) -> bool {
    let mut bands =
        matrix.axis_chunks_iter(Axis(0), TILE).zip(matrix.axis_chunks_iter(Axis(1), TILE));
    bands.all(|(rows, columns)| {
        let mut tiles =
            rows.axis_chunks_iter(Axis(1), TILE).zip(columns.axis_chunks_iter(Axis(0), TILE));
        tiles.all(|(tile, mirror)| tile == mirror.t())
    })
}

/// `A Aᵀ`, of which one half is computed and the other copied.
pub(crate) fn times_own_transpose<T: NdFloat>(a: ArrayView2<'_, T>) -> Array2<T> {
    fn fill<T: NdFloat>(a: ArrayView2<'_, T>, mut out: ArrayViewMut2<'_, T>) {
        if a.nrows() <= BLOCK {
            return general_mat_mul(T::one(), &a, &a.t(), T::zero(), &mut out);
        }
        let half = (a.nrows() / 2).next_multiple_of(16);
        let (top, bottom) = a.split_at(Axis(0), half);
        let (above, below) = out.view_mut().split_at(Axis(0), half);
        let ((first, mut upper), (mut lower, second)) =
            (above.split_at(Axis(1), half), below.split_at(Axis(1), half));
        let corner = || {
            let rows = upper.axis_chunks_iter_mut(Axis(0), 2 * BLOCK).into_par_iter();
            let columns = lower.axis_chunks_iter_mut(Axis(1), 2 * BLOCK);
            rows.zip(columns).zip(top.axis_chunks_iter(Axis(0), 2 * BLOCK)).for_each(
                |((mut rows, mut columns), top)| {
                    general_mat_mul(T::one(), &top, &bottom.t(), T::zero(), &mut rows);
                    columns.zip_mut_with(&rows.t(), |mirror, &value| *mirror = value);
                },
            );
        };
        rayon::join(corner, || rayon::join(|| fill(top, first), || fill(bottom, second)));
    }
    let mut out = Array2::zeros((a.nrows(), a.nrows()));
    fill(a, out.view_mut());
    out
}

/// An orthonormal basis for the span of some columns, given their Gram matrix.
pub(crate) fn orthonormalise(
    mut columns: Array2<f64>,
    gram: ArrayView2<'_, f64>,
) -> Result<Array2<f64>> {
    if divide_by_cholesky_factor(&mut columns, gram) {
        return Ok(columns);
    }
    let (vectors, values) = range_basis(gram)?;
    Ok(product(columns.view(), (vectors / values.sqrt()).view()))
}

/// The quick way, which is safe only for columns that are clearly independent.
#[cfg(feature = "linalg")]
fn divide_by_cholesky_factor(columns: &mut Array2<f64>, gram: ArrayView2<'_, f64>) -> bool {
    let size = gram.nrows();
    let factor = faer::Mat::from_fn(size, size, |row, column| gram[[row, column]])
        .llt(faer::Side::Lower)
        .ok();
    let factor =
        factor.filter(|factor| (0..size).all(|i| factor.L()[(i, i)].powi(2) > 1e-3 * gram[[i, i]]));
    let Some((factor, rows)) = factor.zip(columns.as_slice_mut()) else { return false };
    rayon::slice::ParallelSliceMut::par_chunks_mut(rows, 2 * BLOCK * size).for_each(|rows| {
        let count = rows.len() / size;
        factor.L().solve_lower_triangular_in_place(faer::MatMut::from_column_major_slice_mut(
            rows, size, count,
        ));
    });
    true
}

#[cfg(not(feature = "linalg"))]
fn divide_by_cholesky_factor(_: &mut Array2<f64>, _: ArrayView2<'_, f64>) -> bool {
    false
}

/// The eigenvectors, as columns, and eigenvalues of a semidefinite matrix outside its null space.
pub(crate) fn range_basis(matrix: ArrayView2<'_, f64>) -> Result<(Array2<f64>, Array1<f64>)> {
    let (vectors, values) = eigen(matrix)?;
    let rounding = rounding_error(&values);
    let range = Slice::from(values.iter().filter(|&&value| value <= rounding).count()..);
    let vectors = vectors.slice_axis(Axis(1), range).as_standard_layout().into_owned();
    Ok((vectors, values.slice_axis_move(Axis(0), range)))
}

/// False, too, when the `linalg` feature is off: nothing is then promised.
pub(crate) fn is_semidefinite(symmetric: ArrayView2<'_, f64>) -> bool {
    eigen(symmetric).is_ok_and(|(_, values)| values[0] >= -rounding_error(&values))
}

fn rounding_error(values: &Array1<f64>) -> f64 {
    values.fold(0.0, |largest: f64, value| largest.max(value.abs()))
        * values.len() as f64
        * 4.0
        * f64::EPSILON
}

/// Eigenvectors and rising eigenvalues of a symmetric matrix.
#[cfg(feature = "linalg")]
fn eigen(symmetric: ArrayView2<'_, f64>) -> Result<(Array2<f64>, Array1<f64>)> {
    let size = symmetric.nrows();
    let eigen = faer::Mat::from_fn(size, size, |row, column| symmetric[[row, column]])
        .self_adjoint_eigen(faer::Side::Lower)
        .map_err(|_| Error::Invalid("the eigenvalues of the patterns did not converge".into()))?;
    let vectors = Array2::from_shape_fn((size, size), |place| eigen.U()[place]);
    Ok((vectors, eigen.S().column_vector().iter().copied().collect()))
}

#[cfg(not(feature = "linalg"))]
fn eigen(_: ArrayView2<'_, f64>) -> Result<(Array2<f64>, Array1<f64>)> {
    Err(Error::Invalid("this rule needs hop-core's `linalg` feature".into()))
}
