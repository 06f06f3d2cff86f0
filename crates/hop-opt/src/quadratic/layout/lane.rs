//! The number types that a SIMD lane can hold.

use fearless_simd::{Simd, f32x16, f64x8, i8x64, i16x32, prelude::*, u8x64};

/// The most lanes in a vector of any type.
pub(crate) const MOST_LANES: usize = 64;

/// 1.5 · 2²³. Adding it to a small `f32` leaves the nearest whole number in the low bits of the
/// sum. Unlike a cast, that compiles to SIMD instructions.
const ROUNDING_SHIFT: f32 = 12_582_912.0;

/// The same for an `f64`: 1.5 · 2⁵². Taking it off again leaves the whole number itself.
pub(super) const WIDE_ROUNDING_SHIFT: f64 = 6_755_399_441_055_744.0;

/// The result of comparing two vectors.
pub(crate) type Mask<T, S> = <<T as Lane>::Vector<S> as SimdBase<S>>::Mask;

/// A number type for spins, weights and fields.
///
/// Integers may wrap in the middle of a sum. The type is chosen so that every whole field fits.
pub(crate) trait Lane:
    Copy + Default + Send + Sync + PartialOrd + From<i8> + Into<f64> + 'static
{
    /// The lanes in a vector. They fill 512 bits on every CPU, so that seeds reproduce.
    const COUNT: usize;

    /// Below every field.
    const LOWEST: Self;

    /// Not below any field.
    const HIGHEST: Self;

    type Vector<S: Simd>: SimdBase<S, Element = Self, ByteVector = u8x64<S>>;

    /// The nearest value. An integer that does not fit wraps.
    fn nearest(value: f64) -> Self;

    /// The largest value that is not above `value`, within the range of the type.
    fn at_most(value: f32) -> Self;

    /// A quicker [`Lane::at_most`] of a product that is not negative. A product that is exactly a
    /// whole number may give one less.
    fn at_most_product(temperature: f64, variate: f32) -> Self;

    /// The sum, which wraps for integers.
    fn plus(self, other: Self) -> Self;

    /// The first [`Lane::COUNT`] values as a vector.
    #[inline(always)]
    fn load<S: Simd>(simd: S, values: &[Self]) -> Self::Vector<S> {
        Self::Vector::<S>::from_slice(simd, &values[..Self::COUNT])
    }

    /// The first lane from `start` on that is set in a mask. It goes by way of bytes, since the
    /// bits of wider lanes are gathered with an instruction that some CPUs run very slowly.
    #[inline(always)]
    fn first_set<S: Simd>(simd: S, mask: Mask<Self, S>, start: usize) -> Option<usize> {
        let splat = |value: i8| Self::Vector::<S>::splat(simd, Self::from(value));
        let zero_bytes = mask.select(splat(1), splat(0)).to_bytes().simd_eq(0).to_bitmask();
        let bytes = (!zero_bytes).unbounded_shr((start * size_of::<Self>()) as u32);
        (bytes != 0).then(|| start + bytes.trailing_zeros() as usize / size_of::<Self>())
    }
}

macro_rules! integer_arithmetic {
    () => {
        const LOWEST: Self = Self::MIN;
        const HIGHEST: Self = Self::MAX;

        #[inline(always)]
        fn nearest(value: f64) -> Self {
            (value + WIDE_ROUNDING_SHIFT).to_bits() as Self
        }

        #[inline(always)]
        fn at_most(value: f32) -> Self {
            let whole = value.floor().clamp(Self::MIN.into(), Self::MAX.into());
            (whole + ROUNDING_SHIFT).to_bits() as Self
        }

        #[inline(always)]
        fn at_most_product(temperature: f64, variate: f32) -> Self {
            // Taking off a half turns rounding to the nearest into rounding down.
            let lowered = (temperature as f32 * variate - 0.5).clamp(0.0, Self::MAX.into());
            (lowered + ROUNDING_SHIFT).to_bits() as Self
        }

        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            self.wrapping_add(other)
        }
    };
}

macro_rules! float_arithmetic {
    () => {
        const LOWEST: Self = Self::MIN;
        const HIGHEST: Self = Self::MAX;

        #[inline(always)]
        fn nearest(value: f64) -> Self {
            value as Self
        }

        #[inline(always)]
        fn at_most(value: f32) -> Self {
            Self::from(value)
        }

        #[inline(always)]
        fn at_most_product(temperature: f64, variate: f32) -> Self {
            temperature as Self * Self::from(variate)
        }

        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            self + other
        }
    };
}

impl Lane for i8 {
    const COUNT: usize = 64;
    type Vector<S: Simd> = i8x64<S>;
    integer_arithmetic!();
}

impl Lane for i16 {
    const COUNT: usize = 32;
    type Vector<S: Simd> = i16x32<S>;
    integer_arithmetic!();
}

impl Lane for f32 {
    const COUNT: usize = 16;
    type Vector<S: Simd> = f32x16<S>;
    float_arithmetic!();
}

impl Lane for f64 {
    const COUNT: usize = 8;
    type Vector<S: Simd> = f64x8<S>;
    float_arithmetic!();
}
