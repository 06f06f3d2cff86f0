//! Grids of values as embedded images.

use std::ops::Range;

use anyhow::Result;
use base64::prelude::*;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use ndarray::{Array2, ArrayView2, Axis, Slice};
use plotters::prelude::*;

/// The most cells on a side of a heat map; larger grids are sampled.
const LONGEST_SIDE: usize = 512;

/// How values become colours.
#[derive(Clone, Copy)]
pub enum Scale {
    /// Blue below zero, white at it, red above.
    Signed,
    /// Dark to light, from 0 to 1.
    Share,
    /// Pale bands between level lines.
    Contours,
}

/// A grid that is drawn behind a chart, with its first row at the top.
pub struct Heat {
    values: Array2<f64>,
    scale: Scale,
    range: (f64, f64),
}

impl Heat {
    pub fn new(values: ArrayView2<'_, f64>, scale: Scale) -> Self {
        let (low, high) = values
            .fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
        let range = match scale {
            Scale::Signed => (-high.max(-low), high.max(-low)),
            Scale::Share => (0.0, 1.0),
            Scale::Contours => (low, high),
        };
        let every =
            |axis| Slice::new(0, None, values.len_of(Axis(axis)).div_ceil(LONGEST_SIDE) as isize);
        Self {
            values: values.slice_each_axis(|axis| every(axis.axis.index())).to_owned(),
            scale,
            range,
        }
    }

    pub(super) fn range(&self) -> (f64, f64) {
        self.range
    }

    pub(super) fn image(&self, place: (Range<i32>, Range<i32>)) -> Result<String> {
        let (low, high) = self.range;
        let colour =
            |&value: &f64| self.colour(if high > low { (value - low) / (high - low) } else { 0.5 });
        embed(self.values.iter().map(colour).collect(), self.values.ncols(), place)
    }

    /// The colour bar, with the highest value at the top.
    pub(super) fn key(&self, place: (Range<i32>, Range<i32>)) -> Result<String> {
        embed(
            (0..=255).rev().map(|level| self.colour(f64::from(level) / 255.0)).collect(),
            1,
            place,
        )
    }

    fn colour(&self, share: f64) -> [u8; 3] {
        let share = share.clamp(0.0, 1.0);
        let from_white = |to: [u8; 3], amount: f64| {
            to.map(|channel| (255.0 + (f64::from(channel) - 255.0) * amount) as u8)
        };
        match self.scale {
            _ if share.is_nan() => [200; 3],
            Scale::Signed if share < 0.5 => from_white([33, 102, 172], 1.0 - 2.0 * share),
            Scale::Signed => from_white([178, 24, 43], 2.0 * share - 1.0),
            Scale::Share => ViridisRGB::get_color(share).rgb().into(),
            // The square root gives the valleys, where the interest is, more of the bands.
            Scale::Contours => {
                from_white([90, 140, 190], 1.0 - (share.sqrt() * 14.0).floor() / 14.0)
            }
        }
    }
}

/// An SVG element that stretches the pixels over a rectangle.
pub(super) fn embed(
    pixels: Vec<[u8; 3]>,
    width: usize,
    (x, y): (Range<i32>, Range<i32>),
) -> Result<String> {
    let png = encode(
        pixels.as_flattened(),
        width as u32,
        (pixels.len() / width) as u32,
        ExtendedColorType::Rgb8,
    )?;
    let crisp = if width <= x.len() {
        r#" image-rendering="optimizeSpeed" style="image-rendering:pixelated""#
    } else {
        ""
    };
    Ok(format!(
        "\n<image x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" preserveAspectRatio=\"none\"{crisp} href=\"data:image/png;base64,{}\"/>",
        x.start,
        y.start,
        x.len(),
        y.len(),
        BASE64_STANDARD.encode(png)
    ))
}

pub(super) fn encode(
    bytes: &[u8],
    width: u32,
    height: u32,
    colours: ExtendedColorType,
) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up)
        .write_image(bytes, width, height, colours)?;
    Ok(png)
}
