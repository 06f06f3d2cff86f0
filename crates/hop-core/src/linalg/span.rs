//! Pseudo-inverses and projectors of semidefinite matrices, and the test for such a matrix.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::factor::{definite_inverse, eigen};
use crate::control::{Observer, checkpoint};
use crate::error::Result;

/// The roundings, for each row of a matrix, that its computed eigenvalues may be off by.
const ROUNDINGS_PER_ROW: f64 = 4.0;

/// A matrix with a larger condition number may be singular but for rounding.
const CLEARLY_INVERTIBLE: f64 = 1e10;

/// The most rows of a matrix whose factorisation ends within a small part of a second.
const QUICK_ROWS: usize = 256;

/// How often the observer is called during a longer factorisation.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A function of a semidefinite matrix that is zero on its null space.
pub(crate) struct OnRange {
    pub(crate) matrix: Array2<f64>,
    pub(crate) rank: usize,
    /// About the ratio of the largest eigenvalue to the smallest positive one.
    pub(crate) condition: f64,
}

/// The pseudo-inverse of a semidefinite matrix.
pub(crate) fn pseudo_inverse(matrix: Array2<f64>, observer: Observer<'_>) -> Result<OnRange> {
    factorise(matrix, observer, |matrix| match invert(matrix)? {
        Some(inverse) => Ok(inverse),
        None => map_eigenvalues(matrix, f64::recip),
    })
}

/// The projector onto the range of a semidefinite matrix.
pub(crate) fn range_projector(matrix: Array2<f64>, observer: Observer<'_>) -> Result<OnRange> {
    factorise(matrix, observer, |matrix| match invert(matrix)? {
        Some(inverse) => Ok(OnRange { matrix: Array2::eye(inverse.rank), ..inverse }),
        None => map_eigenvalues(matrix, |_| 1.0),
    })
}

/// faer cannot be stopped, so a long factorisation gets a thread, which is left to end by itself if
/// the observer cancels.
fn factorise(
    matrix: Array2<f64>,
    observer: Observer<'_>,
    work: fn(ArrayView2<'_, f64>) -> Result<OnRange>,
) -> Result<OnRange> {
    if matrix.nrows() <= QUICK_ROWS {
        return work(matrix.view());
    }
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work(matrix.view())).is_ok());
    loop {
        checkpoint(observer, 0.0)?;
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => panic!("the factorisation panicked"),
        }
    }
}

/// The inverse, if there clearly is one.
fn invert(matrix: ArrayView2<'_, f64>) -> Result<Option<OnRange>> {
    let Some(inverse) = definite_inverse(matrix)? else { return Ok(None) };
    let row_sums = matrix.map_axis(Axis(1), |row| row.fold(0.0, |sum, entry| sum + entry.abs()));
    let condition = largest_size(&row_sums) * largest_size(&inverse.diag().to_owned());
    let found = OnRange { matrix: inverse, rank: matrix.nrows(), condition };
    Ok((condition < CLEARLY_INVERTIBLE).then_some(found))
}

/// Applies a function to the positive eigenvalues of a matrix that is not zero.
fn map_eigenvalues(matrix: ArrayView2<'_, f64>, function: fn(f64) -> f64) -> Result<OnRange> {
    let (vectors, values) = eigen(matrix)?;
    let rounding = rounding_error(&values);
    let nullity = values.iter().filter(|&&value| value <= rounding).count();
    let vectors = vectors.slice_axis(Axis(0), (nullity..).into());
    let factors = values.slice_axis(Axis(0), (nullity..).into()).mapv(function);
    let product = (&vectors.t() * &factors).dot(&vectors);
    Ok(OnRange {
        matrix: product.as_standard_layout().into_owned(),
        rank: factors.len(),
        condition: largest_size(&values) / values[nullity],
    })
}

/// Whether no eigenvalue is negative. It is false when the `linalg` feature is off.
pub(crate) fn is_semidefinite(symmetric: ArrayView2<'_, f64>) -> bool {
    eigen(symmetric).is_ok_and(|(_, values)| values[0] >= -rounding_error(&values))
}

fn rounding_error(eigenvalues: &Array1<f64>) -> f64 {
    largest_size(eigenvalues) * eigenvalues.len() as f64 * ROUNDINGS_PER_ROW * f64::EPSILON
}

fn largest_size(values: &Array1<f64>) -> f64 {
    values.fold(0.0, |largest, value| value.abs().max(largest))
}
