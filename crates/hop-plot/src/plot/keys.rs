//! What stands beside the axes to explain them: the names of rows, the colour bar and the legend.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::chart::Chart;
use super::heat::Heat;
use super::panel::{Area, Frame, Images, TEXT_SIZE, aligned_font, label};
use super::series::{Series, Style};
use crate::text::{number, rounded};

// The room that each key takes at the right, with its text.
pub(super) const LEGEND_WIDTH: u32 = 150;
pub(super) const COLOUR_BAR_WIDTH: u32 = 90;

/// The space between the axes and the first key.
const KEY_GAP: i32 = 12;

/// The space between a name and what it names.
const NAME_GAP: i32 = 5;

// The most characters that fit in the room for each.
const LONGEST_ROW_NAME: usize = 11;
const LONGEST_SERIES_NAME: usize = 20;

// The colour bar's strip, and the numbers at its ends.
const STRIP_WIDTH: i32 = 12;
const STRIP_NUMBER_GAP: i32 = 4;
const STRIP_NUMBER_INSET: i32 = 6;
const STRIP_NUMBER_DIGITS: usize = 3;

// An entry of the legend is a short stroke, and then a name.
const ENTRY_HEIGHT: usize = 19;
const ENTRY_MIDDLE: i32 = 8;
const STROKE_LENGTH: i32 = 14;
const STROKE_WIDTH: u32 = 4;

/// Draws the keys around the frame of a chart's axes.
pub(super) fn draw(
    chart: &Chart,
    area: &Area<'_>,
    axes: &Frame,
    images: &mut Images,
) -> Result<()> {
    draw_row_names(&chart.row_names, area, axes)?;
    let mut left = axes.x.end + KEY_GAP;
    if let Some(heat) = &chart.heat {
        let strip = Frame { x: left..left + STRIP_WIDTH, y: axes.y.clone() };
        draw_colour_bar(heat, area, &strip, images)?;
        left += COLOUR_BAR_WIDTH as i32;
    }
    let entries = chart.series.iter().filter(|series| series.is_in_legend());
    for (series, top) in entries.zip(axes.y.clone().step_by(ENTRY_HEIGHT)) {
        draw_entry(series, area, left, top + ENTRY_MIDDLE)?;
    }
    Ok(())
}

fn draw_row_names(names: &[String], area: &Area<'_>, axes: &Frame) -> Result<()> {
    let font = aligned_font(TEXT_SIZE, HPos::Right);
    for (row, name) in names.iter().enumerate() {
        let middle = (2 * row + 1) * axes.y.len() / (2 * names.len());
        let place = (axes.x.start - NAME_GAP, axes.y.start + middle as i32);
        area.draw_text(&label(name, LONGEST_ROW_NAME), &font, place)?;
    }
    Ok(())
}

fn draw_colour_bar(heat: &Heat, area: &Area<'_>, strip: &Frame, images: &mut Images) -> Result<()> {
    images.add(area, strip, &heat.colour_bar())?;
    let draw_number = |value: f64, y: i32| {
        let text = number(rounded(value, STRIP_NUMBER_DIGITS));
        let place = (strip.x.end + STRIP_NUMBER_GAP, y);
        area.draw_text(&text, &aligned_font(TEXT_SIZE, HPos::Left), place)
    };
    draw_number(heat.range.end, strip.y.start + STRIP_NUMBER_INSET)?;
    draw_number(heat.range.start, strip.y.end - STRIP_NUMBER_INSET)?;
    Ok(())
}

fn draw_entry(series: &Series, area: &Area<'_>, left: i32, y: i32) -> Result<()> {
    let width = if series.style == Style::Dashed { 1 } else { STROKE_WIDTH };
    let right = left + STROKE_LENGTH;
    area.draw(&PathElement::new([(left, y), (right, y)], series.rgb().stroke_width(width)))?;
    let name = label(&series.name, LONGEST_SERIES_NAME);
    area.draw_text(&name, &aligned_font(TEXT_SIZE, HPos::Left), (right + NAME_GAP, y))?;
    Ok(())
}
