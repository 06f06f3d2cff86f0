//! Images as grey levels.

use hop_memory::Size;
use image::imageops::{self, FilterType};
use image::{ImageBuffer, Luma};

/// Brightness from 0 (black) to 1 (white), row by row. An array's image may have any range.
pub(super) struct Grey {
    pub(super) size: Size,
    pub(super) pixels: Vec<f32>,
}

impl Grey {
    pub(super) fn resized(self, size: Option<Size>) -> Self {
        let Some(size) = size.filter(|&size| size != self.size) else { return self };
        // The library clips to 0..1, which an array's values need not fit.
        let (low, high) = self.range();
        let span = (high - low).max(f32::MIN_POSITIVE);
        let unit = self.pixels.iter().map(|pixel| (pixel - low) / span).collect();
        let image = ImageBuffer::<Luma<f32>, _>::from_vec(self.size.width, self.size.height, unit)
            .expect("there is a value for each pixel");
        let scaled = imageops::resize(&image, size.width, size.height, FilterType::Triangle);
        Self { size, pixels: scaled.iter().map(|pixel| low + pixel * span).collect() }
    }

    /// The darkest level and the brightest.
    pub(super) fn range(&self) -> (f32, f32) {
        let darkest = self.pixels.iter().copied().fold(f32::MAX, f32::min);
        let brightest = self.pixels.iter().copied().fold(f32::MIN, f32::max);
        (darkest, brightest)
    }

    pub(super) fn mean(&self) -> f32 {
        let sum: f64 = self.pixels.iter().map(|&pixel| f64::from(pixel)).sum();
        (sum / self.pixels.len() as f64) as f32
    }
}
