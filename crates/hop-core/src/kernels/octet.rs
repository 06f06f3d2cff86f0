//! Eight real vectors side by side, so that one instruction works on all of them.

use std::ops::{Add, Mul};

/// One number, or several that are treated alike. Either way, each number is rounded the same.
pub(crate) trait Real:
    Copy + Default + Send + Sync + Add<Output = Self> + Mul<f64, Output = Self>
{
}

impl Real for f64 {}

impl Real for Octet {}

/// The same entry of eight vectors. It fills a cache line, and the widest SIMD register.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub(crate) struct Octet(pub(crate) [f64; 8]);

impl Add for Octet {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for lane in 0..8 {
            self.0[lane] += other.0[lane];
        }
        self
    }
}

impl Mul<f64> for Octet {
    type Output = Self;

    #[inline(always)]
    fn mul(mut self, factor: f64) -> Self {
        for lane in 0..8 {
            self.0[lane] *= factor;
        }
        self
    }
}
