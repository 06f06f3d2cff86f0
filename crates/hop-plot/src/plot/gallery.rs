//! A row of captioned pictures.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::panel::{Area, Frame, Images, Panel, Raster, TEXT_SIZE, aligned_font, label};
use crate::picture::{Picture, colour_of};

// The room between pictures, above them and below them.
const GAP: u32 = 14;
const CAPTION_HEIGHT: u32 = 26;
const BOTTOM_MARGIN: u32 = 6;

/// How far the middle of a caption is above its picture.
const CAPTION_RISE: i32 = 10;

// The most that a picture is enlarged to unless its row is given a height, and one of its neurons.
const TALLEST_PICTURE: u32 = 150;
const LARGEST_NEURON: f64 = 40.0;

// A word is large text in a box.
const WORD_HEIGHT: u32 = 40;
const WORD_SIZE: u32 = 22;

const FRAME_GREY: RGBColor = RGBColor(170, 170, 170);

/// Each picture with its caption.
pub struct Gallery(pub Vec<(String, Picture)>);

struct Size {
    width: u32,
    height: u32,
}

impl Gallery {
    /// The width that each picture gets, with its gap.
    fn cell_width(&self, panel_width: u32) -> u32 {
        (panel_width - GAP) / self.0.len().max(1) as u32
    }
}

impl Panel for Gallery {
    fn height(&self, width: u32) -> u32 {
        let cell_width = self.cell_width(width);
        let height = |picture| size_in_cell(picture, cell_width, TALLEST_PICTURE).height;
        let heights = self.0.iter().map(|(_, picture)| height(picture));
        CAPTION_HEIGHT + heights.max().unwrap_or(0) + BOTTOM_MARGIN
    }

    fn draw(&self, area: &Area<'_>, images: &mut Images) -> Result<()> {
        let (panel_width, panel_height) = area.dim_in_pixel();
        let tallest = panel_height.saturating_sub(CAPTION_HEIGHT + BOTTOM_MARGIN);
        let cell_width = self.cell_width(panel_width);
        let draw_centred = |text: &str, size: u32, middle| {
            // A character is about half as wide as it is tall.
            let text = label(text, (cell_width / (size / 2)) as usize);
            area.draw_text(&text, &aligned_font(size, HPos::Center), middle)
        };
        for (cell, (caption, picture)) in self.0.iter().enumerate() {
            let size = size_in_cell(picture, cell_width, tallest);
            let centre = (GAP / 2 + cell as u32 * cell_width + cell_width / 2) as i32;
            let left = centre - size.width as i32 / 2;
            let right = left + size.width as i32;
            let top = CAPTION_HEIGHT as i32;
            let bottom = top + size.height as i32;

            draw_centred(caption, TEXT_SIZE, (centre, top - CAPTION_RISE))?;
            match picture {
                Picture::Word(word) => draw_centred(word, WORD_SIZE, (centre, (top + bottom) / 2))?,
                Picture::Pixels { width, ink, colours } => {
                    let colours = colours.clone().unwrap_or_else(|| ink.iter().map(grey).collect());
                    let raster = Raster { width: *width, colours };
                    images.add(area, &Frame { x: left..right, y: top..bottom }, &raster)?;
                }
            }
            area.draw(&Rectangle::new([(left, top), (right, bottom)], FRAME_GREY))?;
        }
        Ok(())
    }
}

fn size_in_cell(picture: &Picture, cell_width: u32, tallest: u32) -> Size {
    let room = cell_width.saturating_sub(GAP).max(1);
    let Picture::Pixels { width, ink, .. } = picture else {
        return Size { width: room, height: WORD_HEIGHT };
    };
    let columns = *width as f64;
    let rows = (ink.len() / width) as f64;
    let scale = (f64::from(room) / columns).min(f64::from(tallest) / rows).min(LARGEST_NEURON);
    Size { width: (columns * scale).max(1.0) as u32, height: (rows * scale).max(1.0) as u32 }
}

fn grey(ink: &f32) -> [u8; 3] {
    colour_of([*ink; 3])
}
