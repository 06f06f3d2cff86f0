//! The range of the values in a memory's patterns.

use rayon::prelude::*;

use crate::check;
use crate::error::Result;

/// The values that are worth a task of their own: about 0.1 ms of work.
const VALUES_PER_TASK: usize = 1 << 18;

/// The extremes that are followed side by side, so that the loop runs in vectors.
const LANES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Extremes {
    pub(super) smallest_value: f32,
    pub(super) largest_value: f32,
}

impl Extremes {
    /// Refuses a value that is not finite.
    pub(super) fn of(values: &[f32]) -> Result<Self> {
        let parts: Vec<_> = values.par_chunks(VALUES_PER_TASK).map(Self::of_part).collect();
        let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(Self {
            smallest_value: parts.iter().map(|part| part.smallest_value).fold(f32::MAX, f32::min),
            largest_value: parts.iter().map(|part| part.largest_value).fold(f32::MIN, f32::max),
        })
    }

    fn of_part(values: &[f32]) -> Result<Self> {
        if !values.iter().fold(true, |finite, value| finite & value.is_finite()) {
            check::finite("a pattern's entry", values.iter().map(|&value| value.into()))?;
        }
        let mut smallest = [f32::MAX; LANES];
        let mut largest = [f32::MIN; LANES];
        for values in values.chunks(LANES) {
            for ((smallest, largest), &value) in smallest.iter_mut().zip(&mut largest).zip(values) {
                // No value is NaN, so these comparisons do the work of `min` and `max` in less time.
                *smallest = if value < *smallest { value } else { *smallest };
                *largest = if value > *largest { value } else { *largest };
            }
        }
        Ok(Self {
            smallest_value: smallest.into_iter().fold(f32::MAX, f32::min),
            largest_value: largest.into_iter().fold(f32::MIN, f32::max),
        })
    }
}
