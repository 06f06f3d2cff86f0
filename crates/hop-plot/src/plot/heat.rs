//! Grids of values as colours.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Slice};
use plotters::prelude::*;

use super::panel::Raster;

/// The most cells on a side, which is about the pixels that it gets. Larger grids are sampled.
const LONGEST_SIDE: usize = 512;

/// The bands of a contour map: few enough that the edges between them show.
const CONTOUR_BANDS: f64 = 14.0;

const NEGATIVE_BLUE: [u8; 3] = [33, 102, 172];
const POSITIVE_RED: [u8; 3] = [178, 24, 43];
const VALLEY_BLUE: [u8; 3] = [90, 140, 190];
const UNKNOWN_GREY: [u8; 3] = [200; 3];

/// How values become colours.
#[derive(Clone, Copy)]
pub enum Scale {
    /// Blue below zero, white at it, red above.
    Signed,
    /// White at zero, and red above it.
    Size,
    /// Dark to light, from 0 to 1.
    Share,
    /// Pale bands between level lines.
    Contours,
}

impl Scale {
    /// The scale from zero, which goes below it only if a value does.
    pub fn from_zero(values: ArrayView2<'_, f64>) -> Self {
        if values.iter().any(|&value| value < 0.0) { Self::Signed } else { Self::Size }
    }
}

/// A grid that is drawn behind a chart, with its first row at the top.
pub struct Heat {
    values: Array2<f64>,
    scale: Scale,
    /// The values at the two ends of the scale.
    pub(super) range: Range<f64>,
}

impl Heat {
    pub fn new(values: ArrayView2<'_, f64>, scale: Scale) -> Self {
        let low = values.fold(f64::MAX, |low, &value| low.min(value));
        let high = values.fold(f64::MIN, |high, &value| high.max(value));
        let largest_size = high.max(-low);
        let range = match scale {
            Scale::Signed => -largest_size..largest_size,
            Scale::Size => 0.0..if high > 0.0 { high } else { 1.0 },
            Scale::Share => 0.0..1.0,
            Scale::Contours => low..high,
        };
        let sampled = values
            .slice_each_axis(|axis| Slice::new(0, None, axis.len.div_ceil(LONGEST_SIDE) as isize));
        Self { values: sampled.to_owned(), scale, range }
    }

    pub(super) fn raster(&self) -> Raster {
        let Range { start: low, end: high } = self.range;
        let share = |value: f64| if high > low { (value - low) / (high - low) } else { 0.5 };
        let colours = self.values.iter().map(|&value| self.colour(share(value))).collect();
        Raster { width: self.values.ncols(), colours }
    }

    /// The whole scale as a column, with the highest value at the top.
    pub(super) fn colour_bar(&self) -> Raster {
        let shares = (0..=u8::MAX).rev().map(|level| f64::from(level) / f64::from(u8::MAX));
        Raster { width: 1, colours: shares.map(|share| self.colour(share)).collect() }
    }

    /// The colour at this share of the way up the scale.
    fn colour(&self, share: f64) -> [u8; 3] {
        if share.is_nan() {
            return UNKNOWN_GREY;
        }
        let share = share.clamp(0.0, 1.0);
        match self.scale {
            Scale::Signed if share < 0.5 => tint(NEGATIVE_BLUE, 1.0 - 2.0 * share),
            Scale::Signed => tint(POSITIVE_RED, 2.0 * share - 1.0),
            Scale::Size => tint(POSITIVE_RED, share),
            Scale::Share => ViridisRGB::get_color(share).rgb().into(),
            Scale::Contours => {
                // The square root gives the valleys, where the interest is, more of the bands.
                let band = (share.sqrt() * CONTOUR_BANDS).floor();
                tint(VALLEY_BLUE, 1.0 - band / CONTOUR_BANDS)
            }
        }
    }
}

/// White at a strength of 0, and the colour at 1.
fn tint(colour: [u8; 3], strength: f64) -> [u8; 3] {
    colour.map(|channel| (255.0 + (f64::from(channel) - 255.0) * strength) as u8)
}
