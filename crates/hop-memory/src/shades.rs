//! The scale of a memory's pixels.

use hop_core::SoftmaxMemory;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Pixels that reach above this value are not on the scale from 0 to 1, however far they overshoot it.
const BRIGHTEST_ON_UNIT_SCALE: f32 = 16.0;

/// The values that stand for black and for white.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shades {
    /// The value of black.
    pub black: f32,
    /// The value of white.
    pub white: f32,
}

impl Shades {
    /// The scale of an image file.
    pub const UNIT: Self = Self { black: 0.0, white: 1.0 };

    /// They are 0 and 1, unless the patterns go beyond those.
    pub(crate) fn of(memory: &SoftmaxMemory) -> Self {
        let (lowest, highest) = memory.range();
        Self::UNIT.widened([lowest.into(), highest.into()])
    }

    /// This scale, stretched to hold some values too.
    #[must_use]
    pub fn widened(self, values: impl IntoIterator<Item = f64>) -> Self {
        let Self { mut black, mut white } = self;
        for value in values {
            black = black.min(value as f32);
            white = white.max(value as f32);
        }
        // A model file cannot hold an infinite number.
        Self { black: black.max(f32::MIN), white: white.min(f32::MAX) }
    }

    /// Refuses an image on another scale, which would be nearest to the brightest or darkest pattern.
    pub(crate) fn check(
        self,
        role: &'static str,
        label: &str,
        pixels: impl Iterator<Item = f64> + Clone,
    ) -> Result<()> {
        let Self { black, white } = self;
        let known = pixels.filter(|pixel| !pixel.is_nan());
        let mean = known.clone().sum::<f64>() / known.clone().count() as f64;
        // On average it is a whole range above white.
        let is_too_bright = mean > f64::from(2.0 * white - black);
        // A dark image of whole numbers is on the stored scale, so fractions are needed too.
        let is_too_dark = white > BRIGHTEST_ON_UNIT_SCALE
            && known.clone().all(|pixel| pixel <= 1.0)
            && known.clone().any(|pixel| pixel.fract() > 0.0);
        if is_too_bright || is_too_dark {
            return Err(Error::Scale { label: label.into(), role, black, white });
        }
        Ok(())
    }
}
