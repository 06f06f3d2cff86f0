//! What takes the place of the factorisations when the `linalg` feature is off.

use ndarray::{Array1, Array2, ArrayView2};

use crate::control::Observer;
use crate::error::{Error, Result};

pub(super) fn divide_by_cholesky_factor(
    _columns: &mut Array2<f64>,
    _gram: ArrayView2<'_, f64>,
    _observer: Observer<'_>,
) -> Result<bool> {
    Err(Error::NeedsLinalg)
}

pub(super) fn eigen(_symmetric: ArrayView2<'_, f64>) -> Result<(Array2<f64>, Array1<f64>)> {
    Err(Error::NeedsLinalg)
}
