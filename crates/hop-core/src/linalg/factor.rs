//! The factorisations, which are the only use of faer.

use faer::{Mat, MatMut, Side};
use ndarray::{Array1, Array2, ArrayView2};
use rayon::prelude::*;

use crate::control::{Observer, TaskCounter};
use crate::error::{Error, Result};

/// Rows in each task of a triangular solve. It is fixed, so that threads do not change results.
const SOLVE_ROWS: usize = 256;

/// A column is clearly independent when this share of its squared length is outside the span of
/// those before it. Below that, Cholesky's factor loses too many digits.
const INDEPENDENT_SHARE: f64 = 1e-3;

fn to_faer(matrix: ArrayView2<'_, f64>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[[row, column]])
}

/// Makes clearly independent columns orthonormal, given their Gram matrix.
///
/// It returns false, and leaves the columns as they are, if they are not clearly independent.
pub(super) fn divide_by_cholesky_factor(
    columns: &mut Array2<f64>,
    gram: ArrayView2<'_, f64>,
    observer: Observer<'_>,
) -> Result<bool> {
    let size = gram.nrows();
    let Ok(cholesky) = to_faer(gram).llt(Side::Lower) else { return Ok(false) };
    let factor = cholesky.L();
    if !(0..size).all(|i| factor[(i, i)].powi(2) > INDEPENDENT_SHARE * gram[[i, i]]) {
        return Ok(false);
    }
    let counter = TaskCounter::new(columns.nrows().div_ceil(SOLVE_ROWS), observer);
    let entries = columns.as_slice_mut().expect("the columns are stored row by row");
    entries.par_chunks_mut(SOLVE_ROWS * size).try_for_each(|rows| {
        let count = rows.len() / size;
        let transposed = MatMut::from_column_major_slice_mut(rows, size, count);
        factor.solve_lower_triangular_in_place(transposed);
        counter.finish_task()
    })?;
    Ok(true)
}

/// The eigenvectors, as columns, and the rising eigenvalues of a symmetric matrix.
pub(super) fn eigen(symmetric: ArrayView2<'_, f64>) -> Result<(Array2<f64>, Array1<f64>)> {
    let eigen =
        to_faer(symmetric).self_adjoint_eigen(Side::Lower).map_err(|_| Error::NotConverged)?;
    let vectors = Array2::from_shape_fn(symmetric.dim(), |place| eigen.U()[place]);
    let values = eigen.S().column_vector().iter().copied().collect();
    Ok((vectors, values))
}
