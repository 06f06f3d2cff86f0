//! Orthonormal bases, and the test for a semidefinite matrix.

use ndarray::{Array1, Array2, ArrayView2, Axis, Slice};

use super::factor::{divide_by_cholesky_factor, eigen};
use super::products::product;
use crate::control::{Observer, checkpoint};
use crate::error::Result;

/// The roundings, for each row of a matrix, that its computed eigenvalues may be off by.
const ROUNDINGS_PER_ROW: f64 = 4.0;

/// The eigenvectors of a semidefinite matrix outside its null space.
pub(crate) struct RangeBasis {
    /// One eigenvector a column.
    pub(crate) vectors: Array2<f64>,
    /// Their eigenvalues.
    pub(crate) values: Array1<f64>,
}

/// An orthonormal basis for the span of some columns, given their Gram matrix.
pub(crate) fn orthonormalise(
    mut columns: Array2<f64>,
    gram: ArrayView2<'_, f64>,
    observer: Observer<'_>,
) -> Result<Array2<f64>> {
    if divide_by_cholesky_factor(&mut columns, gram, observer)? {
        return Ok(columns);
    }
    checkpoint(observer, 0.0)?;
    let RangeBasis { vectors, values } = range_basis(gram)?;
    checkpoint(observer, 0.5)?;
    Ok(product(columns.view(), (vectors / values.sqrt()).view()))
}

pub(crate) fn range_basis(matrix: ArrayView2<'_, f64>) -> Result<RangeBasis> {
    let (vectors, values) = eigen(matrix)?;
    let rounding = rounding_error(&values);
    let nullity = values.iter().filter(|&&value| value <= rounding).count();
    let range = Slice::from(nullity..);
    Ok(RangeBasis {
        vectors: vectors.slice_axis(Axis(1), range).as_standard_layout().into_owned(),
        values: values.slice_axis_move(Axis(0), range),
    })
}

/// Whether no eigenvalue is negative. It is false when the `linalg` feature is off.
pub(crate) fn is_semidefinite(symmetric: ArrayView2<'_, f64>) -> bool {
    eigen(symmetric).is_ok_and(|(_, values)| values[0] >= -rounding_error(&values))
}

fn rounding_error(eigenvalues: &Array1<f64>) -> f64 {
    let largest = eigenvalues.fold(0.0, |largest, value| value.abs().max(largest));
    largest * eigenvalues.len() as f64 * ROUNDINGS_PER_ROW * f64::EPSILON
}
