//! Images as grey levels.

use std::io::Cursor;
use std::path::Path;

use hop_core::State;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageReader, Luma};

use super::{Options, Size};
use crate::error::InFile;
use crate::text::read_bytes;
use crate::{Error, Result};

/// Bytes that a pixel takes while it is decoded, turned and scaled.
const BYTES_PER_PIXEL: u64 = 32;

/// Brightness from 0 (black) to 1 (white), row by row.
pub(super) struct Grey {
    pub(super) size: Size,
    pub(super) pixels: Vec<f32>,
}

impl Grey {
    /// Decodes an image, upright and on a white background.
    pub(super) fn read(
        path: &Path,
        &Options { size: wanted, limit, .. }: &Options,
    ) -> Result<Self> {
        let bytes = read_bytes(path, 1, limit)?;
        if bytes.is_empty() {
            return Err(Error::new(path, "the file is empty"));
        }
        let unreadable = |error| {
            Error::new(path, format!("not a readable PNG, JPEG, PNM, GIF or BMP image: {error}"))
        };
        let reader = ImageReader::new(Cursor::new(&bytes)).with_guessed_format().in_file(path)?;
        let mut decoder = reader.into_decoder().map_err(unreadable)?;
        let (width, height) = decoder.dimensions();
        let size = wanted
            .filter(|wanted| wanted.area() > Size { width, height }.area())
            .unwrap_or(Size { width, height });
        limit
            .allow(
                &format!("an image of {size}"),
                (size.area() as u64).saturating_mul(BYTES_PER_PIXEL),
            )
            .in_file(path)?;
        let orientation = decoder.orientation().map_err(unreadable)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
        image.apply_orientation(orientation);
        let size = Size { width: image.width(), height: image.height() };
        if size.area() == 0 {
            return Err(Error::new(path, "the image has no pixels"));
        }
        let pixels = match image {
            DynamicImage::ImageLuma8(image) => {
                image.iter().map(|&level| f32::from(level) / 255.0).collect()
            }
            DynamicImage::ImageRgb8(image) => {
                image.pixels().map(|pixel| luma(pixel.0.map(u16::from)) / 255.0).collect()
            }
            other => other
                .into_rgba16()
                .pixels()
                .map(|&image::Rgba([red, green, blue, alpha])| {
                    let opacity = f32::from(alpha) / 65535.0;
                    opacity * (luma([red, green, blue]) / 65535.0) + (1.0 - opacity)
                })
                .collect(),
        };
        Ok(Self { size, pixels })
    }

    pub(super) fn resized(self, size: Option<Size>) -> Self {
        let Some(size) = size.filter(|&size| size != self.size) else { return self };
        // The library clips to 0..1, which an array's values need not fit.
        let (low, high) = self.range();
        let span = (high - low).max(f32::MIN_POSITIVE);
        let unit = self.pixels.iter().map(|pixel| (pixel - low) / span).collect();
        let image = ImageBuffer::<Luma<f32>, _>::from_vec(self.size.width, self.size.height, unit)
            .unwrap_or_default();
        let scaled = imageops::resize(&image, size.width, size.height, FilterType::Triangle);
        Self { size, pixels: scaled.iter().map(|pixel| low + pixel * span).collect() }
    }

    /// Dark is ink. Two levels are kept apart; any more split at the threshold, or else at their mean.
    pub(super) fn ink(self, size: Option<Size>, threshold: Option<f64>) -> (Size, State) {
        let (low, high) = self.range();
        let two_levels = self.pixels.iter().all(|&pixel| pixel == low || pixel == high);
        let scaled = self.resized(size);
        let split = match threshold {
            _ if two_levels && low < high => low.midpoint(high),
            Some(threshold) => threshold as f32,
            None if two_levels => 0.5,
            None => {
                (scaled.pixels.iter().map(|&pixel| f64::from(pixel)).sum::<f64>()
                    / scaled.pixels.len() as f64) as f32
            }
        };
        (scaled.size, State::from_slice(&scaled.pixels, |pixel| pixel < split))
    }

    fn range(&self) -> (f32, f32) {
        self.pixels
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), &pixel| (low.min(pixel), high.max(pixel)))
    }
}

/// Rec. 601 weights in whole numbers, so that a grey stays exactly itself.
fn luma([red, green, blue]: [u16; 3]) -> f32 {
    (f64::from(299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000.0)
        as f32
}
