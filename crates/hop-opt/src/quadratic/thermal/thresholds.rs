//! What a sweep asks of its source of randomness.

use fearless_simd::Simd;

use crate::quadratic::layout::lane::Lane;

/// A stream of random thresholds, in the units of the lanes.
pub(crate) trait Thresholds<T: Lane> {
    /// One threshold for each lane. Implementations are `#[inline(always)]`, so that they are
    /// compiled for the caller's SIMD level.
    fn draw<S: Simd>(&mut self, simd: S) -> T::Vector<S>;
}
