//! Panels in rows, saved as a file.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use hop_memory::Size;
use plotters::prelude::*;

use super::panel::{Area, Images, Panel, TEXT_SIZE, font, label};
use super::{gif, png};

/// The width at which every figure is laid out, which fits a laptop's screen.
const WIDTH: u32 = 1200;

/// The least that charts are squeezed to, to fit a wide size. Past it, everything gets smaller.
const LEAST_STRETCH: f64 = 0.8;

/// The shortest and the longest side of a figure that can be asked for.
const SIDES: std::ops::RangeInclusive<u32> = 100..=8000;

/// The most characters that fit in a line of text.
const LONGEST_REMARK: usize = 170;

const BACKGROUND: &str = r#"<rect width="100%" height="100%" fill="white"/>"#;

/// Panels that share the width equally.
struct Row {
    panels: Vec<Box<dyn Panel>>,
    /// Its height, if the panels do not set it.
    height: Option<u32>,
}

/// A drawing of a result, which can be had as SVG, PNG or GIF.
#[derive(Default)]
pub struct Figure {
    rows: Vec<Row>,
    size: Option<Size>,
    /// The figures that come before this one in a GIF.
    earlier_frames: Vec<Figure>,
    frame_time: Duration,
}

/// The lengths that a figure is drawn with, before it is scaled to its size.
struct Layout {
    width: u32,
    heights: Vec<u32>,
}

impl Figure {
    /// Starts a new row with this panel.
    pub(crate) fn below(mut self, panel: impl Panel + 'static) -> Self {
        self.rows.push(Row { panels: vec![Box::new(panel)], height: None });
        self
    }

    /// Adds a panel to the last row.
    pub(crate) fn beside(mut self, panel: impl Panel + 'static) -> Self {
        let Some(row) = self.rows.last_mut() else { return self.below(panel) };
        row.panels.push(Box::new(panel));
        self
    }

    /// Sets the height of the last row.
    pub(crate) fn tall(mut self, height: u32) -> Self {
        self.rows.last_mut().expect("a row comes before its height").height = Some(height);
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

    /// The last of some frames, which as a GIF shows them all, each for this long.
    pub(crate) fn animation(mut frames: Vec<Self>, frame_time: Duration) -> Self {
        let last = frames.pop().expect("an animation has a frame");
        Self { earlier_frames: frames, frame_time, ..last }
    }

    /// Gives the figure this size in pixels. Charts stretch to fill it, and text grows with its width.
    ///
    /// # Errors
    /// Unless both sides are from 100 to 8000 pixels.
    pub fn with_size(self, size: Size) -> Result<Self> {
        ensure!(
            SIDES.contains(&size.width) && SIDES.contains(&size.height),
            "a plot's sides are from {} to {} pixels",
            SIDES.start(),
            SIDES.end()
        );
        Ok(Self { size: Some(size), ..self })
    }

    /// Writes a PNG, a GIF or an SVG, by the name of the file.
    ///
    /// # Errors
    /// If the figure is empty, or the file cannot be written.
    pub fn save(&self, path: &Path) -> Result<()> {
        let bytes = match hop_io::extension(path).as_str() {
            "png" => self.png()?,
            "gif" => self.gif()?,
            _ => self.svg()?.into_bytes(),
        };
        Ok(hop_io::write_bytes(path, bytes)?)
    }

    /// The bytes of a PNG file.
    ///
    /// # Errors
    /// If the figure is empty.
    pub fn png(&self) -> Result<Vec<u8>> {
        png::render(&self.svg()?)
    }

    /// The bytes of a GIF file, which plays for ever if the figure is an animation.
    ///
    /// # Errors
    /// If the figure is empty.
    pub fn gif(&self) -> Result<Vec<u8>> {
        let natural = self.layout(None);
        let size = self.size.unwrap_or(Size { width: WIDTH, height: natural.heights.iter().sum() });
        let frames = self.earlier_frames.iter().chain([self]);
        let frames = frames.map(|frame| frame.svg_of(Some(size))).collect::<Result<Vec<_>>>()?;
        gif::render(&frames, self.frame_time)
    }

    /// The text of an SVG file.
    ///
    /// # Errors
    /// If a panel cannot be drawn.
    pub fn svg(&self) -> Result<String> {
        self.svg_of(self.size)
    }

    fn svg_of(&self, size: Option<Size>) -> Result<String> {
        let Layout { width, heights } = self.layout(size);
        let height = heights.iter().sum();
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        let images = self.draw(area, &heights)?;

        let (_, drawing) = svg.split_once('>').expect("an SVG has an opening tag");
        let shown = size.unwrap_or(Size { width, height });
        // The images come first, so that all else is drawn over them.
        Ok(format!(
            "<svg width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" preserveAspectRatio=\"none\" \
             xmlns=\"http://www.w3.org/2000/svg\">\n{BACKGROUND}{}{drawing}",
            shown.width, shown.height, images.svg
        ))
    }

    fn layout(&self, size: Option<Size>) -> Layout {
        let heights: Vec<u32> = self.rows.iter().map(Row::height).collect();
        let Some(size) = size else { return Layout { width: WIDTH, heights } };
        let total = |stretches: bool| -> f64 {
            let rows =
                self.rows.iter().zip(&heights).filter(|(row, _)| row.stretches() == stretches);
            rows.map(|(_, &height)| f64::from(height)).sum()
        };
        let aspect = f64::from(size.width) / f64::from(size.height);
        let stretch = ((f64::from(WIDTH) / aspect - total(false)) / total(true)).max(LEAST_STRETCH);
        let stretched = |(row, height): (&Row, u32)| {
            if row.stretches() { (f64::from(height) * stretch).round() as u32 } else { height }
        };
        let heights: Vec<u32> = self.rows.iter().zip(heights).map(stretched).collect();
        Layout { width: (f64::from(heights.iter().sum::<u32>()) * aspect).round() as u32, heights }
    }

    fn draw(&self, mut unused: Area<'_>, heights: &[u32]) -> Result<Images> {
        let mut images = Images::default();
        for (row, &height) in self.rows.iter().zip(heights) {
            let (band, below) = unused.split_vertically(height);
            for (panel, area) in row.panels.iter().zip(band.split_evenly((1, row.panels.len()))) {
                panel.draw(&area, &mut images)?;
            }
            unused = below;
        }
        unused.present()?;
        Ok(images)
    }
}

impl Row {
    fn height(&self) -> u32 {
        let width = WIDTH / self.panels.len() as u32;
        let tallest = self.panels.iter().map(|panel| panel.height(width)).max();
        self.height.or(tallest).expect("a row starts with a panel")
    }

    fn stretches(&self) -> bool {
        self.panels.iter().any(|panel| panel.stretches())
    }
}

/// A line of text.
struct Remark(String);

impl Panel for Remark {
    fn height(&self, _: u32) -> u32 {
        24
    }

    fn stretches(&self) -> bool {
        false
    }

    fn draw(&self, area: &Area<'_>, _: &mut Images) -> Result<()> {
        let top_left = (14, 6);
        Ok(area.draw_text(&label(&self.0, LONGEST_REMARK), &font(TEXT_SIZE), top_left)?)
    }
}
