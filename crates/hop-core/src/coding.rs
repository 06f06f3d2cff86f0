//! The two ways of writing neurons as numbers.

use serde::{Deserialize, Serialize};

/// The numbers that stand for a low and a high neuron.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Coding {
    /// 0 and 1.
    Binary,
    /// -1 and +1.
    #[default]
    Bipolar,
}

impl Coding {
    /// The number for a high or a low neuron.
    #[inline]
    pub fn value(self, high: bool) -> i8 {
        self.level(if high { 1 } else { -1 })
    }

    /// What a spin (-1, +1, or 0 for unknown) contributes to a field.
    #[inline]
    pub(crate) fn level(self, spin: i8) -> i8 {
        match self {
            Self::Binary => spin.max(0),
            Self::Bipolar => spin,
        }
    }
}

/// An element of an array that states can be read from: `bool`, or any primitive number.
pub trait Element: Copy {
    /// The value as a number. Only -1, 0 and 1 need to be exact.
    fn to_number(self) -> f64;
}

impl Element for bool {
    #[inline]
    fn to_number(self) -> f64 {
        f64::from(self)
    }
}

macro_rules! numbers_are_elements {
    ($($number:ty)*) => {$(
        impl Element for $number {
            #[inline]
            fn to_number(self) -> f64 {
                self as f64
            }
        }
    )*};
}

numbers_are_elements!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);
