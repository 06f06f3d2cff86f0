//! The factorisations, which are the only use of faer.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, MatRef, Side};
use ndarray::{Array1, Array2, ArrayView2};

use crate::error::{Error, Result};

fn to_faer(symmetric: ArrayView2<'_, f64>) -> Mat<f64> {
    // faer stores columns in one piece, and here they equal the rows.
    Mat::from_fn(symmetric.nrows(), symmetric.ncols(), |row, column| symmetric[[column, row]])
}

/// The columns of a square matrix, as rows.
fn from_faer(matrix: MatRef<'_, f64>) -> Array2<f64> {
    Array2::from_shape_fn(matrix.shape(), |(row, column)| matrix[(column, row)])
}

/// The inverse of a symmetric matrix, if Cholesky's method finds it positive definite.
pub(super) fn definite_inverse(symmetric: ArrayView2<'_, f64>) -> Result<Option<Array2<f64>>> {
    let Ok(cholesky) = to_faer(symmetric).llt(Side::Lower) else { return Ok(None) };
    Ok(Some(from_faer(cholesky.inverse().as_ref())))
}

/// The eigenvectors, as rows, and the rising eigenvalues of a symmetric matrix.
pub(super) fn eigen(symmetric: ArrayView2<'_, f64>) -> Result<(Array2<f64>, Array1<f64>)> {
    let eigen =
        to_faer(symmetric).self_adjoint_eigen(Side::Lower).map_err(|_| Error::NotConverged)?;
    let values = eigen.S().column_vector().iter().copied().collect();
    Ok((from_faer(eigen.U()), values))
}
