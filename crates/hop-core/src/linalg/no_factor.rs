//! What takes the place of the factorisations when the `linalg` feature is off.

use ndarray::{Array1, Array2, ArrayView2};

use crate::error::{Error, Result};

pub(super) fn definite_inverse(_symmetric: ArrayView2<'_, f64>) -> Result<Option<Array2<f64>>> {
    Err(Error::NeedsLinalg)
}

pub(super) fn eigen(_symmetric: ArrayView2<'_, f64>) -> Result<(Array2<f64>, Array1<f64>)> {
    Err(Error::NeedsLinalg)
}
