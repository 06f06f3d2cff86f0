//! Lines, points and arrows on a pair of axes.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Area, Heat, INK, Panel, font, label};
use crate::text::number;

type Point = (f64, f64);
type Axes<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

const PALETTE: [(u8, u8, u8); 10] = [
    (0, 114, 178),
    (213, 94, 0),
    (0, 158, 115),
    (204, 121, 167),
    (230, 159, 0),
    (86, 180, 233),
    (110, 70, 160),
    (120, 120, 120),
    (140, 86, 75),
    (150, 160, 30),
];

/// The room at the right for a legend or a colour bar.
const LEGEND: u32 = 150;
const COLOUR_BAR: u32 = 90;

/// The most rows of a matrix that are named.
const NAMED_ROWS: usize = 30;

/// Axes on which only whole numbers mean anything.
const COUNTS: [&str; 4] = ["neuron", "pattern", "stop", "sweep"];

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Line,
    Thin,
    Dashed,
    Dots,
    /// A line with a dot at each point.
    Marked,
}

pub struct Series {
    /// Its entry in the legend, unless empty.
    pub name: String,
    pub points: Vec<Point>,
    /// Half the length of each point's error bar, if there are any.
    pub errors: Vec<f64>,
    pub style: Style,
    pub colour: usize,
}

impl Series {
    pub fn new(
        name: impl Into<String>,
        style: Style,
        colour: usize,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        Self {
            name: name.into(),
            points: points.into_iter().collect(),
            errors: Vec::new(),
            style,
            colour,
        }
    }

    fn colour(&self) -> RGBColor {
        let (red, green, blue) = PALETTE[self.colour % PALETTE.len()];
        RGBColor(red, green, blue)
    }
}

#[derive(Default)]
pub struct Chart {
    pub title: String,
    /// The names of the x and y axes; an axis with no name has no numbers.
    pub axes: [&'static str; 2],
    pub series: Vec<Series>,
    /// The ranges of x and y, where the data should not set them.
    pub ranges: [Option<Range<f64>>; 2],
    pub heat: Option<Heat>,
    pub notes: Vec<(Point, String)>,
    pub arrows: Vec<(Point, Point)>,
    /// Whether the chart is tall, and draws x and y at one scale.
    pub square: bool,
    /// For a matrix, what to write beside its rows.
    pub row_names: Vec<String>,
}

impl Chart {
    pub fn new(
        title: impl Into<String>,
        axes: [&'static str; 2],
        series: impl IntoIterator<Item = Series>,
    ) -> Self {
        Self { title: title.into(), axes, series: series.into_iter().collect(), ..Self::default() }
    }

    /// A matrix as a picture, with its first row at the top.
    pub fn of_matrix(
        title: impl Into<String>,
        across: &'static str,
        values: ndarray::ArrayView2<'_, f64>,
        scale: super::Scale,
    ) -> Self {
        let ranges = [Some(0.5..values.ncols() as f64 + 0.5), Some(0.0..1.0)];
        let chart = Self {
            ranges,
            heat: Some(Heat::new(values, scale)),
            square: true,
            ..Self::new(title, [across, ""], [])
        };
        chart.with_row_names(&(1..=values.nrows()).map(|row| row.to_string()).collect::<Vec<_>>())
    }

    /// Names the rows of a matrix, unless there are too many.
    pub fn with_row_names(self, names: &[String]) -> Self {
        Self {
            row_names: if names.len() <= NAMED_ROWS { names.into() } else { Vec::new() },
            ..self
        }
    }

    fn range(&self, axis: usize) -> Range<f64> {
        self.ranges[axis].clone().unwrap_or_else(|| {
            let values = self
                .series
                .iter()
                .flat_map(|series| &series.points)
                .map(|&(x, y)| [x, y][axis])
                .filter(|value| value.is_finite());
            let (low, high) = values
                .fold(None, |span, value| {
                    Some(span.map_or((value, value), |(low, high): Point| {
                        (low.min(value), high.max(value))
                    }))
                })
                .unwrap_or((0.0, 1.0));
            let margin = if high - low > 1e-9 * high.abs() {
                (high - low) * 0.05
            } else if high == 0.0 {
                0.5
            } else {
                high.abs() * 0.05
            };
            low - margin..high + margin
        })
    }

    fn draw_series(axes: &mut Axes<'_, '_>, series: &Series) -> Result<()> {
        let (colour, points) = (series.colour(), || {
            series.points.iter().copied().filter(|(x, y)| (x + y).is_finite())
        });
        match series.style {
            Style::Line | Style::Marked => {
                _ = axes.draw_series(LineSeries::new(points(), colour.stroke_width(2)))?
            }
            Style::Thin => _ = axes.draw_series(LineSeries::new(points(), colour))?,
            Style::Dashed => {
                _ = axes.draw_series(DashedLineSeries::new(points(), 6, 4, colour.into()))?
            }
            Style::Dots => {}
        }
        if matches!(series.style, Style::Dots | Style::Marked) {
            let radius = if series.points.len() > 200 { 2 } else { 4 };
            axes.draw_series(points().map(|point| Circle::new(point, radius, colour.filled())))?;
        }
        axes.draw_series(points().zip(&series.errors).map(|((x, y), error)| {
            PathElement::new([(x, y - error), (x, y + error)], colour.stroke_width(2))
        }))?;
        Ok(())
    }

    fn draw_arrow(area: &Area<'_>, from: (i32, i32), to: (i32, i32)) -> Result<()> {
        let (dx, dy) = (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
        let length = dx.hypot(dy).max(1.0);
        let before_tip = |back: f64, aside: f64| {
            (
                to.0 - ((back * dx + aside * dy) / length).round() as i32,
                to.1 - ((back * dy - aside * dx) / length).round() as i32,
            )
        };
        let grey = RGBColor(150, 150, 150);
        area.draw(&PathElement::new([from, before_tip(8.0, 0.0)], grey))?;
        Ok(area.draw(&Polygon::new(
            [before_tip(6.0, 0.0), before_tip(17.0, 4.0), before_tip(17.0, -4.0)],
            grey.filled(),
        ))?)
    }

    /// The colour bar and the legend, from the top right corner of the axes.
    fn draw_keys(
        &self,
        area: &Area<'_>,
        images: &mut String,
        (x, y): (Range<i32>, Range<i32>),
    ) -> Result<()> {
        let (left, top) = area.get_base_pixel();
        let text = |text: &str, x, y| {
            area.draw_text(
                text,
                &font(15).pos(Pos::new(HPos::Left, VPos::Center)),
                (x - left, y - top),
            )
        };
        for (row, name) in (0..).zip(&self.row_names) {
            let middle =
                y.start + (2 * row + 1) * y.len() as i32 / (2 * self.row_names.len() as i32);
            let style = font(15).pos(Pos::new(HPos::Right, VPos::Center));
            area.draw_text(&label(name, 11), &style, (x.start - 5 - left, middle - top))?;
        }
        let mut start = x.end + 12;
        if let Some(heat) = &self.heat {
            *images +=
                &(heat.image((x, y.clone()))? + &heat.key((start..start + 12, y.clone()))?);
            let brief = |value: f64| number(format!("{value:.2e}").parse().unwrap_or(value));
            text(&brief(heat.range().1), start + 16, y.start + 6)?;
            text(&brief(heat.range().0), start + 16, y.end - 6)?;
            start += COLOUR_BAR as i32;
        }
        for (series, y) in self
            .series
            .iter()
            .filter(|series| !series.name.is_empty())
            .zip(y.step_by(19).map(|y| y + 8))
        {
            let thickness = if series.style == Style::Dashed { 1 } else { 4 };
            area.draw(&PathElement::new(
                [(start - left, y - top), (start + 14 - left, y - top)],
                series.colour().stroke_width(thickness),
            ))?;
            text(&label(&series.name, 20), start + 19, y)?;
        }
        Ok(())
    }
}

impl Panel for Chart {
    fn height(&self, width: u32) -> u32 {
        match (self.square, width > 600) {
            (true, wide) => {
                if wide {
                    860
                } else {
                    width - 40
                }
            }
            (false, wide) => {
                if wide {
                    520
                } else {
                    360
                }
            }
        }
    }

    fn draw(&self, area: &Area<'_>, images: &mut String) -> Result<()> {
        let has_legend = self.series.iter().any(|series| !series.name.is_empty());
        let right =
            16 + u32::from(has_legend) * LEGEND + u32::from(self.heat.is_some()) * COLOUR_BAR;
        let left = if self.axes[1].is_empty() && self.row_names.is_empty() { 10 } else { 76 };
        let [mut x, mut y] = [0, 1].map(|axis| self.range(axis));
        if self.square && self.heat.is_none() {
            let (width, height) = area.dim_in_pixel();
            let (width, height) = (f64::from(width - right - left - 12), f64::from(height - 96));
            let per_pixel = ((x.end - x.start) / width).max((y.end - y.start) / height);
            let widen = |range: Range<f64>, pixels: f64| {
                (range.start + range.end - per_pixel * pixels) / 2.0
                    ..(range.start + range.end + per_pixel * pixels) / 2.0
            };
            (x, y) = (widen(x, width), widen(y, height));
        }
        let tick = |span: &Range<f64>, name| {
            let (huge, tiny) =
                (span.start.abs().max(span.end.abs()) >= 1e6, (span.end - span.start) * 1e-9);
            move |&value: &f64| match value {
                _ if value.abs() < tiny => "0".into(),
                _ if COUNTS.contains(&name) && (value - value.round()).abs() > 1e-6 => {
                    String::new()
                }
                _ if huge => format!("{:e}", value as f32),
                _ => number(value),
            }
        };
        let (x_tick, y_tick) = (tick(&x, self.axes[0]), tick(&y, self.axes[1]));
        let mut axes = ChartBuilder::on(area)
            .caption(label(&self.title, area.dim_in_pixel().0 as usize / 9), font(19))
            .margin(12)
            .margin_right(right)
            .x_label_area_size(44)
            .y_label_area_size(left)
            .build_cartesian_2d(x, y)?;
        let ticks = |axis: usize| if self.axes[axis].is_empty() { 0 } else { 7 };
        let grid = if self.heat.is_some() { TRANSPARENT } else { INK.mix(0.08) };
        axes.configure_mesh()
            .x_desc(self.axes[0])
            .y_desc(self.axes[1])
            .x_labels(ticks(0))
            .y_labels(ticks(1))
            .x_label_formatter(&x_tick)
            .y_label_formatter(&y_tick)
            .max_light_lines(0)
            .bold_line_style(grid)
            .axis_style(INK.mix(0.5))
            .label_style(font(15))
            .axis_desc_style(font(16))
            .draw()?;
        let (base_x, base_y) = area.get_base_pixel();
        let pixel = |point: &Point| {
            (axes.backend_coord(point).0 - base_x, axes.backend_coord(point).1 - base_y)
        };
        self.arrows
            .iter()
            .try_for_each(|(from, to)| Self::draw_arrow(area, pixel(from), pixel(to)))?;
        let notes: Vec<_> =
            self.notes.iter().map(|(point, note)| (pixel(point), label(note, 24))).collect();
        self.series.iter().try_for_each(|series| Self::draw_series(&mut axes, series))?;
        for ((x, y), note) in notes {
            // A pale patch keeps lines from running through the text.
            let (width, corner) =
                (area.estimate_text_size(&note, &font(15))?.0 as i32, (x + 6, y + 2));
            area.draw(&Rectangle::new(
                [corner, (corner.0 + width + 2, corner.1 + 12)],
                WHITE.mix(0.75).filled(),
            ))?;
            area.draw_text(&note, &font(15), (corner.0 + 1, corner.1))?;
        }
        self.draw_keys(area, images, axes.plotting_area().get_pixel_range())
    }
}
