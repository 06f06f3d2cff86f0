//! Images as planes of levels.

use hop_memory::Size;
use image::imageops::{self, FilterType};
use image::{ImageBuffer, Luma};

/// Brightness from 0 (black) to 1 (white), row by row. An array's image may have any range.
pub(super) struct Grey {
    pub(super) size: Size,
    pub(super) pixels: Vec<f32>,
}

/// An image's one plane of grey, or its planes of red, green and blue.
pub(super) struct Planes(pub(super) Vec<Grey>);

impl Planes {
    /// From values that are pixel by pixel.
    pub(super) fn of_pixels(size: Size, values: &[f32]) -> Self {
        let channels = values.len() / size.area();
        let plane = |channel| values[channel..].iter().copied().step_by(channels).collect();
        Self((0..channels).map(|channel| Grey { size, pixels: plane(channel) }).collect())
    }

    /// The values at this size, pixel by pixel.
    pub(super) fn into_pixels(self, size: Size) -> Vec<f32> {
        let planes: Vec<Grey> = self.0.into_iter().map(|plane| plane.resized(size)).collect();
        let pixels = 0..planes[0].pixels.len();
        pixels.flat_map(|pixel| planes.iter().map(move |plane| plane.pixels[pixel])).collect()
    }

    pub(super) fn into_grey(mut self) -> Grey {
        let [red, green, blue] = self.0.as_slice() else { return self.0.swap_remove(0) };
        let level = |pixel: usize| luma([red, green, blue].map(|plane| plane.pixels[pixel].into()));
        Grey { size: red.size, pixels: (0..red.pixels.len()).map(level).collect() }
    }
}

/// Rec. 601 weights in whole numbers, so that a grey stays exactly itself.
pub(super) fn luma([red, green, blue]: [f64; 3]) -> f32 {
    ((299.0 * red + 587.0 * green + 114.0 * blue) / 1000.0) as f32
}

impl Grey {
    pub(super) fn resized(self, size: Size) -> Self {
        if size == self.size {
            return self;
        }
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
