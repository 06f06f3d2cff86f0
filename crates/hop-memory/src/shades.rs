//! The scale of a softmax memory's pixels.

use hop_core::SoftmaxMemory;
use ndarray::{Array1, ArrayView1};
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
    /// They are 0 and 1, unless the patterns go beyond those.
    pub(crate) fn of(memory: &SoftmaxMemory) -> Self {
        let (lowest, highest) = memory.range();
        Self { black: lowest.min(0.0), white: highest.max(1.0) }
    }

    /// Refuses an image on another scale, which would be nearest to the brightest or darkest pattern.
    pub(crate) fn check(
        self,
        role: &'static str,
        label: &str,
        pixels: ArrayView1<'_, f32>,
    ) -> Result<()> {
        let Self { black, white } = self;
        let known: Array1<f32> = pixels.iter().copied().filter(|pixel| !pixel.is_nan()).collect();
        // On average it is a whole range above white.
        let is_too_bright = known.mean().is_some_and(|mean| mean > 2.0 * white - black);
        // A dark image of whole numbers is on the stored scale, so fractions are needed too.
        let is_too_dark = white > BRIGHTEST_ON_UNIT_SCALE
            && known.iter().all(|&pixel| pixel <= 1.0)
            && known.iter().any(|pixel| pixel.fract() > 0.0);
        if is_too_bright || is_too_dark {
            return Err(Error::Scale { label: label.into(), role, black, white });
        }
        Ok(())
    }
}
