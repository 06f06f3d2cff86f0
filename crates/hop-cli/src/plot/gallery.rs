//! A row of captioned pictures.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Area, Panel, font, label, raster};
use crate::picture::Picture;

const MARGIN: u32 = 14;
const CAPTION: u32 = 26;
const TALLEST: u32 = 150;
const UNKNOWN: [u8; 3] = [240, 170, 90];

pub struct Gallery(pub Vec<(String, Picture)>);

impl Gallery {
    fn cell(&self, width: u32) -> u32 {
        (width - MARGIN) / self.0.len().max(1) as u32
    }

    fn size(&self, picture: &Picture, width: u32) -> (u32, u32) {
        let room = self.cell(width).saturating_sub(MARGIN).max(1);
        let Picture::Pixels { width, ink } = picture else { return (room, 40) };
        let (columns, rows) = (*width as f64, (ink.len() / width) as f64);
        let scale = (f64::from(room) / columns).min(f64::from(TALLEST) / rows).min(40.0);
        ((columns * scale).max(1.0) as u32, (rows * scale).max(1.0) as u32)
    }
}

impl Panel for Gallery {
    fn height(&self, width: u32) -> u32 {
        CAPTION
            + 6
            + self.0.iter().map(|(_, picture)| self.size(picture, width).1).max().unwrap_or(0)
    }

    fn draw(&self, area: &Area<'_>, images: &mut String) -> Result<()> {
        let (width, (left, top)) = (area.dim_in_pixel().0, area.get_base_pixel());
        let cell = self.cell(width);
        let centred = |size| font(size).pos(Pos::new(HPos::Center, VPos::Center));
        for (place, (caption, picture)) in (0..).zip(&self.0) {
            let (centre, y) = ((MARGIN / 2 + place * cell + cell / 2) as i32, CAPTION as i32);
            let (columns, rows) = self.size(picture, width);
            let (x, columns, rows) = (centre - columns as i32 / 2, columns as i32, rows as i32);
            area.draw_text(&label(caption, cell as usize / 7), &centred(15), (centre, y - 10))?;
            match picture {
                Picture::Word(word) => area.draw_text(
                    &label(word, cell as usize / 11),
                    &centred(22),
                    (centre, y + rows / 2),
                )?,
                Picture::Pixels { width, ink } => {
                    let colour = |ink: &f32| {
                        if ink.is_nan() { UNKNOWN } else { [(255.0 * (1.0 - ink)) as u8; 3] }
                    };
                    *images += &raster::embed(
                        ink.iter().map(colour).collect(),
                        *width,
                        (left + x..left + x + columns, top + y..top + y + rows),
                    )?;
                }
            }
            area.draw(&Rectangle::new([(x, y), (x + columns, y + rows)], RGBColor(170, 170, 170)))?;
        }
        Ok(())
    }
}
