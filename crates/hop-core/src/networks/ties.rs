//! Telling a zero field from rounding error.

/// A field below this share of the terms that sum to it is rounding error: about 500 roundings.
const TIE_TOLERANCE: f64 = 1e-13;

/// Whole numbers add exactly up to this size, with room for a flip to double a term.
const EXACT_SUM: f64 = 2e15;

/// Whether a number has no fraction.
pub(super) fn is_whole(value: f64) -> bool {
    value == (value as i64) as f64
}

/// The size up to which a field is a tie.
///
/// `bound` is the sum of the sizes of its terms, and `unit` a power of two that they are all
/// multiples of, if there is one. Such terms add exactly.
pub(super) fn tolerance(bound: f64, unit: Option<f64>) -> f64 {
    match unit {
        Some(unit) if bound < EXACT_SUM * unit => 0.0,
        _ => TIE_TOLERANCE * bound,
    }
}

/// The field, or exactly 0 if it is within the tolerance.
#[inline]
pub(super) fn round_to_tie(field: f64, tolerance: f64) -> f64 {
    if field.abs() > tolerance { field } else { 0.0 }
}
