//! Panels in rows, saved as a file.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use super::panel::{Area, Images, Panel, TEXT_SIZE, font};
use super::png;

/// The width of every figure, which fits a laptop's screen.
const WIDTH: u32 = 1200;

const BACKGROUND: &str = r#"<rect width="100%" height="100%" fill="white"/>"#;

/// Panels that share the width equally.
type Row = Vec<Box<dyn Panel>>;

/// A drawing of a result, which can be had as SVG or PNG.
#[derive(Default)]
pub struct Figure {
    rows: Vec<Row>,
}

impl Figure {
    /// Starts a new row with this panel.
    pub(crate) fn below(mut self, panel: impl Panel + 'static) -> Self {
        self.rows.push(vec![Box::new(panel)]);
        self
    }

    /// Adds a panel to the last row.
    pub(crate) fn beside(mut self, panel: impl Panel + 'static) -> Self {
        let Some(row) = self.rows.last_mut() else { return self.below(panel) };
        row.push(Box::new(panel));
        self
    }

    /// Adds a line of text.
    pub(crate) fn remark(self, text: String) -> Self {
        self.below(Remark(text))
    }

    /// Says so if the rows above show only some of the items.
    pub(crate) fn first_of(self, shown: usize, all: usize, items: &str) -> Self {
        if all > shown { self.remark(format!("The first {shown} of {all} {items}")) } else { self }
    }

    /// Writes a PNG or an SVG, by the name of the file.
    ///
    /// # Errors
    /// If the figure is empty, or the file cannot be written.
    pub fn save(&self, path: &Path) -> Result<()> {
        let is_png = hop_io::extension(path) == "png";
        let bytes = if is_png { self.png()? } else { self.svg()?.into_bytes() };
        Ok(hop_io::write_bytes(path, bytes)?)
    }

    /// The bytes of a PNG file.
    ///
    /// # Errors
    /// If the figure is empty.
    pub fn png(&self) -> Result<Vec<u8>> {
        png::render(&self.svg()?)
    }

    /// The text of an SVG file.
    ///
    /// # Errors
    /// If a panel cannot be drawn.
    pub fn svg(&self) -> Result<String> {
        let size = (WIDTH, self.rows.iter().map(height).sum());
        let mut svg = String::new();
        let images = self.draw(SVGBackend::with_string(&mut svg, size).into_drawing_area())?;
        // The images go right after the opening tag, so that all else is drawn over them.
        Ok(svg.replacen('>', &format!(">\n{BACKGROUND}{}", images.svg), 1))
    }

    fn draw(&self, mut unused: Area<'_>) -> Result<Images> {
        let mut images = Images::default();
        for row in &self.rows {
            let (band, below) = unused.split_vertically(height(row));
            for (panel, area) in row.iter().zip(band.split_evenly((1, row.len()))) {
                panel.draw(&area, &mut images)?;
            }
            unused = below;
        }
        unused.present()?;
        Ok(images)
    }
}

fn height(row: &Row) -> u32 {
    let width = WIDTH / row.len() as u32;
    row.iter().map(|panel| panel.height(width)).max().expect("a row starts with a panel")
}

/// A line of text.
struct Remark(String);

impl Panel for Remark {
    fn height(&self, _: u32) -> u32 {
        24
    }

    fn draw(&self, area: &Area<'_>, _: &mut Images) -> Result<()> {
        let top_left = (14, 6);
        Ok(area.draw_text(&self.0, &font(TEXT_SIZE), top_left)?)
    }
}
