//! Plots. A figure is drawn once, as SVG, and a PNG is rendered from that.

mod chart;
mod gallery;
mod raster;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use plotters::coord::Shift;
use plotters::prelude::*;
use rayon::prelude::*;
use resvg::{tiny_skia, usvg};

pub use chart::{Chart, Series, Style};
pub use gallery::Gallery;
pub use raster::{Heat, Scale};

const WIDTH: u32 = 1200;

/// Strips of a PNG that are rendered side by side.
const BANDS: u32 = 2;

const FONT: &str = "DejaVu Sans, sans-serif";
const INK: RGBColor = RGBColor(40, 44, 52);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Something that fills a cell of a figure.
pub trait Panel {
    /// The height that suits this width.
    fn height(&self, width: u32) -> u32;

    /// Draws on the area, and adds the SVG of any images that go beneath it.
    fn draw(&self, area: &Area<'_>, images: &mut String) -> Result<()>;
}

/// A line of text.
struct Remark(String);

impl Panel for Remark {
    fn height(&self, _: u32) -> u32 {
        24
    }

    fn draw(&self, area: &Area<'_>, _: &mut String) -> Result<()> {
        Ok(area.draw_text(&self.0, &font(15), (14, 6))?)
    }
}

/// Rows of panels; each row is shared equally.
#[derive(Default)]
pub struct Figure {
    rows: Vec<Vec<Box<dyn Panel>>>,
}

impl Figure {
    /// Starts a new row with this panel.
    pub fn below(mut self, panel: impl Panel + 'static) -> Self {
        self.rows.push(Vec::new());
        self.beside(panel)
    }

    /// Adds a panel to the last row.
    pub fn beside(mut self, panel: impl Panel + 'static) -> Self {
        match self.rows.last_mut() {
            Some(row) => row.push(Box::new(panel)),
            None => self.rows.push(vec![Box::new(panel)]),
        }
        self
    }

    /// Adds a line of text.
    pub fn remark(self, text: String) -> Self {
        self.below(Remark(text))
    }

    /// Says so if the rows above show only some of the items.
    pub fn first_of(self, shown: usize, all: usize, items: &str) -> Self {
        if all > shown { self.remark(format!("The first {shown} of {all} {items}")) } else { self }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let svg = self.svg()?;
        Ok(if hop_io::extension(path) == "png" {
            hop_io::write_bytes(path, png(&svg)?)
        } else {
            hop_io::write_bytes(path, svg)
        }?)
    }

    fn svg(&self) -> Result<String> {
        let height = |row: &Vec<Box<dyn Panel>>| {
            row.iter().map(|panel| panel.height(WIDTH / row.len() as u32)).max().unwrap_or(0)
        };
        let (mut svg, mut images) = (
            String::new(),
            String::from("\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"),
        );
        {
            let mut rest =
                SVGBackend::with_string(&mut svg, (WIDTH, self.rows.iter().map(height).sum()))
                    .into_drawing_area();
            for row in &self.rows {
                let (band, below) = rest.split_vertically(height(row));
                for (panel, area) in row.iter().zip(band.split_evenly((1, row.len()))) {
                    panel.draw(&area, &mut images)?;
                }
                rest = below;
            }
            rest.present()?;
        }
        Ok(svg.replacen('>', &format!(">{images}"), 1))
    }
}

fn png(svg: &str) -> Result<Vec<u8>> {
    let mut options = usvg::Options::default();
    options
        .fontdb_mut()
        .load_font_source(usvg::fontdb::Source::Binary(Arc::new(dejavu::sans::regular())));
    let tree = usvg::Tree::from_str(svg, &options)?;
    let (width, height) = tree.size().to_int_size().dimensions();
    let band = height.div_ceil(BANDS);
    let mut pixels = vec![0; 4 * (width * height) as usize];
    pixels.par_chunks_mut(4 * (width * band) as usize).enumerate().try_for_each(
        |(index, pixels)| {
            let rows = pixels.len() as u32 / (4 * width);
            let mut canvas = tiny_skia::PixmapMut::from_bytes(pixels, width, rows)
                .context("the plot has no area")?;
            let upward = tiny_skia::Transform::from_translate(0.0, -(index as f32 * band as f32));
            resvg::render(&tree, upward, &mut canvas);
            anyhow::Ok(())
        },
    )?;
    raster::encode(&pixels, width, height, image::ExtendedColorType::Rgba8)
}

fn font(size: u32) -> TextStyle<'static> {
    (FONT, size).into_font().color(&INK)
}

/// Text that is safe to draw, cut to about this many characters.
fn label(text: &str, longest: usize) -> String {
    let text = hop_io::printable(text);
    if text.chars().count() <= longest {
        text
    } else {
        text.chars().take(longest.saturating_sub(1)).chain(['…']).collect()
    }
}
