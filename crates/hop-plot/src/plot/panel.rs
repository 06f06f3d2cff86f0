//! What every part of a figure draws on, and with. All lengths in a plot are in pixels.

use std::ops::Range;

use anyhow::Result;
use base64::prelude::*;
use image::ExtendedColorType;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::png;

/// The font that a PNG embeds. A viewer of an SVG may fall back on its own.
const FONT: &str = "DejaVu Sans, sans-serif";

/// The size of ordinary text.
pub(super) const TEXT_SIZE: u32 = 15;

/// The colour of text and axes.
pub(super) const INK: RGBColor = RGBColor(40, 44, 52);

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// The x and y of a pixel, from the top left corner of a panel.
pub(super) type Pixel = (i32, i32);

/// Something that fills a cell of a figure.
pub trait Panel {
    /// The height that suits this width.
    fn height(&self, width: u32) -> u32;

    /// Whether it can be given another height, to fill a figure of a given size.
    fn stretches(&self) -> bool {
        true
    }

    /// Draws on the area, and adds any images that go beneath it.
    fn draw(&self, area: &Area<'_>, images: &mut Images) -> Result<()>;
}

/// A rectangle within a panel.
#[derive(Clone)]
pub(super) struct Frame {
    pub(super) x: Range<i32>,
    pub(super) y: Range<i32>,
}

/// Coloured pixels, row by row.
pub(super) struct Raster {
    pub(super) width: usize,
    pub(super) colours: Vec<[u8; 3]>,
}

/// The SVG elements of a figure's images, which plotters cannot embed by itself.
#[derive(Default)]
pub struct Images {
    pub(super) svg: String,
}

impl Images {
    /// Stretches a raster over a frame of the area.
    pub(super) fn add(&mut self, area: &Area<'_>, frame: &Frame, raster: &Raster) -> Result<()> {
        let rows = raster.colours.len() / raster.width;
        let bytes = raster.colours.as_flattened();
        let png = png::encode(bytes, raster.width as u32, rows as u32, ExtendedColorType::Rgb8)?;
        let data = BASE64_STANDARD.encode(png);

        let (left, top) = area.get_base_pixel();
        let x = left + frame.x.start;
        let y = top + frame.y.start;
        let width = frame.x.len();
        let height = frame.y.len();
        // A raster that is enlarged keeps its hard edges.
        let hard_edges = r#" image-rendering="optimizeSpeed" style="image-rendering:pixelated""#;
        let rendering = if raster.width <= width { hard_edges } else { "" };
        self.svg += &format!(
            "\n<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
             preserveAspectRatio=\"none\"{rendering} href=\"data:image/png;base64,{data}\"/>"
        );
        Ok(())
    }
}

/// Text that is placed by its top left corner.
pub(super) fn font(size: u32) -> TextStyle<'static> {
    (FONT, size).into_font().color(&INK)
}

/// Text that is placed by its left, centre or right, halfway up.
pub(super) fn aligned_font(size: u32, anchor: HPos) -> TextStyle<'static> {
    font(size).pos(Pos::new(anchor, VPos::Center))
}

/// Text that is safe to draw, cut to about this many characters.
pub(super) fn label(text: &str, longest: usize) -> String {
    let text = hop_io::printable(text);
    if text.chars().count() <= longest {
        return text;
    }
    text.chars().take(longest.saturating_sub(1)).chain(['…']).collect()
}
