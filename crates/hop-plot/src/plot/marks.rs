//! What is drawn within the axes: series, arrows and notes.

use anyhow::Result;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::panel::{Area, Pixel, TEXT_SIZE, font, label};
use super::series::{Series, Style};

pub(super) type Axes<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

// The lines and dots of a series.
const LINE_WIDTH: u32 = 2;
pub(super) const DASH_LENGTH: u32 = 6;
pub(super) const DASH_GAP: u32 = 4;
const DOT_RADIUS: u32 = 4;
const SMALL_DOT_RADIUS: u32 = 2;

/// A series with more points gets small dots, so that they stay apart.
const MOST_LARGE_DOTS: usize = 200;

/// The corners of the markers that take turns with the dot, so that series differ in grey print too.
const MARKERS: [&[Pixel]; 4] = [
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (5, 4), (-5, 4)],
    &[(0, -6), (5, 0), (0, 6), (-5, 0)],
    &[(0, 6), (5, -4), (-5, -4)],
];

// An arrow stops short of the dot that it points at. These are distances back from that dot.
const ARROW_TIP: f64 = 6.0;
const ARROW_SHAFT_END: f64 = 8.0;
const ARROW_HEAD_BASE: f64 = 17.0;

const ARROW_HALF_WIDTH: f64 = 4.0;
const ARROW_COLOUR: RGBColor = RGBColor(150, 150, 150);

/// The most characters of a note, so that it covers little of the chart.
const LONGEST_NOTE: usize = 24;

// A note lies on a pale patch, so that lines do not run through its text.
const PATCH_OFFSET: Pixel = (6, 2);
const PATCH_HEIGHT: i32 = 12;
const PATCH_OPACITY: f64 = 0.75;

pub(super) fn draw_series(axes: &mut Axes<'_, '_>, series: &Series) -> Result<()> {
    let colour = series.rgb();
    let stroke = colour.stroke_width(LINE_WIDTH);
    let points = series.finite_points();
    match series.style {
        Style::Line | Style::Marked => {
            axes.draw_series(LineSeries::new(points.clone(), stroke))?;
        }
        Style::Thin => {
            axes.draw_series(LineSeries::new(points.clone(), colour))?;
        }
        Style::Dashed => {
            let dashes =
                DashedLineSeries::new(points.clone(), DASH_LENGTH, DASH_GAP, colour.into());
            axes.draw_series(dashes)?;
        }
        Style::Filled => {
            axes.draw_series([Polygon::new(points.clone().collect::<Vec<_>>(), colour.filled())])?;
        }
        Style::Dots => {}
    }
    if let Some(corners) = marker_of(series) {
        let marker = |point| EmptyElement::at(point) + Polygon::new(corners, colour.filled());
        axes.draw_series(points.clone().map(marker))?;
    } else if matches!(series.style, Style::Dots | Style::Marked) {
        let is_crowded = series.points.len() > MOST_LARGE_DOTS;
        let radius = if is_crowded { SMALL_DOT_RADIUS } else { DOT_RADIUS };
        axes.draw_series(points.clone().map(|point| Circle::new(point, radius, colour.filled())))?;
    }
    for ((x, y), error) in points.zip(&series.errors) {
        axes.draw_series([PathElement::new([(x, y - error), (x, y + error)], stroke)])?;
    }
    Ok(())
}

/// The corners of a series' marker, unless that is a dot or it has none.
fn marker_of(series: &Series) -> Option<&'static [Pixel]> {
    let turn = (series.colour % (MARKERS.len() + 1)).checked_sub(1)?;
    (series.style == Style::Marked).then_some(MARKERS[turn])
}

/// Draws a series' marker in a legend, if it has one.
pub(super) fn draw_marker(area: &Area<'_>, series: &Series, place: Pixel) -> Result<()> {
    let fill = series.rgb().filled();
    match marker_of(series) {
        Some(corners) => area.draw(&(EmptyElement::at(place) + Polygon::new(corners, fill)))?,
        None if series.style == Style::Marked => {
            area.draw(&Circle::new(place, DOT_RADIUS, fill))?
        }
        None => {}
    }
    Ok(())
}

pub(super) fn draw_arrow(area: &Area<'_>, from: Pixel, to: Pixel) -> Result<()> {
    let dx = f64::from(to.0 - from.0);
    let dy = f64::from(to.1 - from.1);
    let length = dx.hypot(dy).max(1.0);
    let before_end = |back: f64, aside: f64| {
        let x = to.0 - ((back * dx + aside * dy) / length).round() as i32;
        let y = to.1 - ((back * dy - aside * dx) / length).round() as i32;
        (x, y)
    };
    let head = [
        before_end(ARROW_TIP, 0.0),
        before_end(ARROW_HEAD_BASE, ARROW_HALF_WIDTH),
        before_end(ARROW_HEAD_BASE, -ARROW_HALF_WIDTH),
    ];
    area.draw(&PathElement::new([from, before_end(ARROW_SHAFT_END, 0.0)], ARROW_COLOUR))?;
    area.draw(&Polygon::new(head, ARROW_COLOUR.filled()))?;
    Ok(())
}

pub(super) fn draw_note(area: &Area<'_>, point: Pixel, note: &str) -> Result<()> {
    let text = label(note, LONGEST_NOTE);
    let (text_width, _) = area.estimate_text_size(&text, &font(TEXT_SIZE))?;
    let left = point.0 + PATCH_OFFSET.0;
    let top = point.1 + PATCH_OFFSET.1;
    // The patch reaches one pixel past each end of the text.
    let corners = [(left, top), (left + text_width as i32 + 2, top + PATCH_HEIGHT)];
    area.draw(&Rectangle::new(corners, WHITE.mix(PATCH_OPACITY).filled()))?;
    area.draw_text(&text, &font(TEXT_SIZE), (left + 1, top))?;
    Ok(())
}
