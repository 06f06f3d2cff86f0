//! Eight real vectors side by side, so that one instruction works on all of them.

use std::ops::{Add, Mul};

use fearless_simd::{Simd, f64x2, f64x8, prelude::*};

/// One number, or several that are treated alike. Either way, each number is rounded the same.
pub(crate) trait Real:
    Copy + Default + Send + Sync + Add<Output = Self> + Mul<f64, Output = Self>
{
    /// The same numbers in registers. Given plain arrays, the compiler may instead put several
    /// turns of a loop side by side, and gather their operands slowly.
    type Vector<S: Simd>: Copy + Add<Output = Self::Vector<S>>;

    fn load<S: Simd>(self, simd: S) -> Self::Vector<S>;

    fn from_vector<S: Simd>(vector: Self::Vector<S>) -> Self;
}

impl Real for f64 {
    /// A lone number takes the narrowest vector.
    type Vector<S: Simd> = f64x2<S>;

    #[inline(always)]
    fn load<S: Simd>(self, simd: S) -> f64x2<S> {
        f64x2::splat(simd, self)
    }

    #[inline(always)]
    fn from_vector<S: Simd>(vector: f64x2<S>) -> Self {
        vector[0]
    }
}

/// Makes a wrapped array a [`Real`], given the vector that holds as many numbers.
macro_rules! real_in_vector {
    ($type:ty, $vector:ident) => {
        impl Real for $type {
            type Vector<S: Simd> = $vector<S>;

            #[inline(always)]
            fn load<S: Simd>(self, simd: S) -> $vector<S> {
                $vector::load_array(simd, self.0)
            }

            #[inline(always)]
            fn from_vector<S: Simd>(vector: $vector<S>) -> Self {
                Self(vector.to_array())
            }
        }
    };
}
pub(super) use real_in_vector;

real_in_vector!(Octet, f64x8);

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
