//! The number types that a SIMD lane can hold.

use fearless_simd::{Simd, f32x16, f64x8, i8x32, i16x32, prelude::*};

/// A number for weights and fields. Integers wrap on the way, and [`Scale`](super::scale::Scale)
/// proves that every finished field fits.
pub(super) trait Lane:
    Copy + Default + Send + Sync + PartialOrd + From<i8> + Into<f64> + 'static
{
    /// The lanes in a vector: the same on every CPU, so that seeds reproduce.
    const COUNT: usize;
    type Vector<S: Simd>: SimdBase<S, Element = Self>;

    /// The nearest value.
    fn from_real(value: f64) -> Self;
    /// The largest value not above the product.
    fn threshold(temperature: f64, variate: f32) -> Self;
    fn plus(self, other: Self) -> Self;

    /// Each value times its sign, which is -1, 0 or 1.
    #[inline(always)]
    fn signed<S: Simd>(signs: Self::Vector<S>, values: Self::Vector<S>) -> Self::Vector<S> {
        signs * values
    }
}

macro_rules! integer_lane {
    ($type:ty, $vector:ident, $($extra:item)?) => {
        impl Lane for $type {
            const COUNT: usize = 32;
            type Vector<S: Simd> = $vector<S>;

            fn from_real(value: f64) -> Self {
                (value + 0.5_f64.copysign(value)) as i64 as Self
            }

            /// Adding 2^23 leaves the whole part in the low bits; unlike a cast, that becomes SIMD.
            #[inline(always)]
            fn threshold(temperature: f64, variate: f32) -> Self {
                ((temperature as f32 * variate - 0.5).clamp(0.0, Self::MAX.into()) + 8_388_608.0).to_bits() as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            $($extra)?
        }
    };
}

macro_rules! real_lane {
    ($type:ty, $vector:ident, $count:literal) => {
        impl Lane for $type {
            const COUNT: usize = $count;
            type Vector<S: Simd> = $vector<S>;

            fn from_real(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn threshold(temperature: f64, variate: f32) -> Self {
                temperature as Self * Self::from(variate)
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self + other
            }
        }
    };
}

integer_lane!(
    i8,
    i8x32,
    /// x86 cannot multiply bytes.
    #[inline(always)]
    fn signed<S: Simd>(signs: i8x32<S>, values: i8x32<S>) -> i8x32<S> {
        (values & signs.simd_gt(0).to_vector()) - (values & signs.simd_lt(0).to_vector())
    }
);
integer_lane!(i16, i16x32,);
real_lane!(f32, f32x16, 16);
real_lane!(f64, f64x8, 8);

/// Numbers that start on a cache line, so that no vector straddles two.
pub(super) struct Aligned<T> {
    storage: Vec<T>,
    range: std::ops::Range<usize>,
}

impl<T: Lane> Aligned<T> {
    pub(super) fn zeros(length: usize) -> Self {
        let storage = vec![T::default(); length + 64];
        let start = storage.as_ptr().align_offset(64).min(64);
        Self { storage, range: start..start + length }
    }
}

impl<T> std::ops::Deref for Aligned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.storage[self.range.clone()]
    }
}

impl<T> std::ops::DerefMut for Aligned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.range.clone()]
    }
}
