//! What stands beside the axes to explain them: the names of rows and columns, the colour bar and the legend.

use anyhow::Result;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::chart::Chart;
use super::heat::Heat;
use super::marks::{DASH_GAP, DASH_LENGTH, draw_marker};
use super::panel::{Area, Frame, Images, TEXT_SIZE, aligned_font, label};
use super::series::{Series, Style};
use crate::text::{number, rounded};

/// The room that the colour bar takes at the right, with its text.
pub(super) const COLOUR_BAR_WIDTH: u32 = 90;

/// The space between the axes and the first key.
const KEY_GAP: i32 = 12;

/// The space between a name and what it names.
const NAME_GAP: i32 = 5;

// The most characters that fit in the room for each.
const LONGEST_ROW_NAME: usize = 11;
const LONGEST_SERIES_NAME: usize = 70;

/// About the width of a character of a name.
const CHARACTER_WIDTH: u32 = 7;

// The colour bar's strip, and the numbers at its ends.
const STRIP_WIDTH: i32 = 12;
const STRIP_NUMBER_GAP: i32 = 4;
const STRIP_NUMBER_INSET: i32 = 6;
const STRIP_NUMBER_DIGITS: usize = 3;

// An entry of the legend is a short stroke, and then a name.
const ENTRY_HEIGHT: usize = 19;
const ENTRY_MIDDLE: i32 = 8;
const STROKE_LENGTH: i32 = 22;
const STROKE_WIDTH: u32 = 3;

/// The room that a chart's legend takes at the right. It is at most a third of the chart.
pub(super) fn legend_width(chart: &Chart, chart_width: u32) -> u32 {
    let names = chart.series.iter().filter(|series| series.is_in_legend());
    let Some(longest) = names.map(|series| series.name.chars().count()).max() else { return 0 };
    let text = CHARACTER_WIDTH * longest.min(LONGEST_SERIES_NAME) as u32;
    ((KEY_GAP + STROKE_LENGTH + NAME_GAP) as u32 + text).min(chart_width / 3)
}

/// The height that all the entries of a chart's legend take.
pub(super) fn legend_height(chart: &Chart) -> u32 {
    (ENTRY_HEIGHT * chart.series.iter().filter(|series| series.is_in_legend()).count()) as u32
}

/// Draws the keys around the frame of a chart's axes.
pub(super) fn draw(
    chart: &Chart,
    area: &Area<'_>,
    axes: &Frame,
    images: &mut Images,
) -> Result<()> {
    draw_row_names(&chart.row_names, area, axes)?;
    draw_column_names(&chart.column_names, area, axes)?;
    let mut left = axes.x.end + KEY_GAP;
    if let Some(heat) = &chart.heat {
        let strip = Frame { x: left..left + STRIP_WIDTH, y: axes.y.clone() };
        draw_colour_bar(heat, area, &strip, images)?;
        left += COLOUR_BAR_WIDTH as i32;
    }
    let entries = chart.series.iter().filter(|series| series.is_in_legend());
    // In a squeezed chart the entries close up, so that none is left out.
    let count = entries.clone().count().max(1);
    let spacing = ENTRY_HEIGHT.min((area.dim_in_pixel().1 as i32 - axes.y.start) as usize / count);
    for (series, top) in entries.zip((axes.y.start..).step_by(spacing.max(1))) {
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

/// Where the names would touch, only every few columns get theirs.
fn draw_column_names(names: &[String], area: &Area<'_>, axes: &Frame) -> Result<()> {
    let Some(longest) = names.iter().map(|name| name.chars().count()).max() else { return Ok(()) };
    let name_width = CHARACTER_WIDTH as usize * longest.min(LONGEST_ROW_NAME) + NAME_GAP as usize;
    let stride = (name_width * names.len()).div_ceil(axes.x.len().max(1));
    let font = aligned_font(TEXT_SIZE, HPos::Center);
    for (column, name) in names.iter().enumerate().step_by(stride) {
        let middle = (2 * column + 1) * axes.x.len() / (2 * names.len());
        let place = (axes.x.start + middle as i32, axes.y.end + KEY_GAP);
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
    let right = left + STROKE_LENGTH;
    let stroke = [(left, y), (right, y)];
    if series.style == Style::Dashed {
        area.draw(&DashedPathElement::new(stroke, DASH_LENGTH, DASH_GAP, series.rgb()))?;
    } else {
        area.draw(&PathElement::new(stroke, series.rgb().stroke_width(STROKE_WIDTH)))?;
    }
    draw_marker(area, series, (left + STROKE_LENGTH / 2, y))?;
    let room = area.dim_in_pixel().0.saturating_sub((right + NAME_GAP) as u32);
    let name = label(&series.name, (room / CHARACTER_WIDTH) as usize);
    area.draw_text(&name, &aligned_font(TEXT_SIZE, HPos::Left), (right + NAME_GAP, y))?;
    Ok(())
}
