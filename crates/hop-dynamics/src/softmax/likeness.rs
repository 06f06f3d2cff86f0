//! How alike two real states are.

use hop_core::{Result, SoftmaxMemory, check};
use ndarray::ArrayView1;

/// Two entries are the same if they differ by at most this share of their size. It is about ten
/// rounding errors of an `f32`.
const TOLERANCE: f64 = 1e-6;

/// The cosine between two vectors, over the entries that both know. It is 1 if both are zero.
///
/// # Errors
/// If their lengths differ.
pub fn cosine(a: ArrayView1<'_, f32>, b: ArrayView1<'_, f32>) -> Result<f64> {
    check::size("entries in the other vector", a.len(), b.len())?;
    let mut product = 0.0;
    let mut a_squared = 0.0;
    let mut b_squared = 0.0;
    for (&a, &b) in a.iter().zip(b) {
        let a = f64::from(a);
        let b = f64::from(b);
        if !(a + b).is_nan() {
            product += a * b;
            a_squared += a * a;
            b_squared += b * b;
        }
    }
    if a_squared * b_squared > 0.0 {
        Ok(product / (a_squared * b_squared).sqrt())
    } else if a_squared == b_squared {
        Ok(1.0)
    } else {
        Ok(0.0)
    }
}

/// The squared distance between two vectors, over the entries that both know.
pub(super) fn squared_distance(a: ArrayView1<'_, f32>, b: ArrayView1<'_, f32>) -> f64 {
    // The larger of NaN and zero is zero.
    a.iter().zip(b).map(|(&a, &b)| (f64::from(a) - f64::from(b)).powi(2).max(0.0)).sum()
}

/// A quick test for the usual case. A pass with no early exit runs in vectors.
pub(super) fn are_equal(a: ArrayView1<'_, f32>, b: ArrayView1<'_, f32>) -> bool {
    let (Some(a), Some(b)) = (a.to_slice(), b.to_slice()) else { return false };
    a.iter().zip(b).fold(true, |all, (a, b)| all & (a == b))
}

pub(super) fn are_same(
    memory: &SoftmaxMemory,
    a: ArrayView1<'_, f32>,
    b: ArrayView1<'_, f32>,
) -> bool {
    if are_equal(a, b) {
        return true;
    }
    // An entry near zero has no size to go by, so the width of a pattern's basin is added to it.
    let (low, high) = memory.range();
    let width = memory.beta().sqrt().recip().min(f64::from(high) - f64::from(low));
    let is_close =
        |(&a, &b): (&f32, &f32)| f64::from(a - b).abs() <= TOLERANCE * (f64::from(b).abs() + width);
    a.iter().zip(b).all(is_close)
}
