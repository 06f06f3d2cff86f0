//! The layout of a chart, and the order in which its parts are drawn.

use anyhow::Result;
use plotters::prelude::*;

use super::axis::Axis;
use super::chart::Chart;
use super::keys::{self, COLOUR_BAR_WIDTH};
use super::marks::{self, Axes};
use super::panel::{Area, Frame, INK, Images, Panel, TEXT_SIZE, font, label};
use super::series::Point;

/// A chart that is wider than this has its row to itself, and is made taller.
const WIDEST_IN_A_SHARED_ROW: u32 = 600;

// The room around the axes.
const MARGIN: u32 = 12;
const RIGHT_MARGIN: u32 = 16;
const TITLE_HEIGHT: u32 = 28;
const X_LABELS_HEIGHT: u32 = 44;
const Y_LABELS_WIDTH: u32 = 76;
const UNLABELLED_WIDTH: u32 = 10;

// The sizes of text.
const TITLE_SIZE: u32 = 19;
const TITLE_CHARACTER_WIDTH: u32 = 9;
const AXIS_NAME_SIZE: u32 = 16;

// The strength of the ink, from 0 to 1.
const AXIS_OPACITY: f64 = 0.5;
const GRID_OPACITY: f64 = 0.08;

impl Panel for Chart {
    fn height(&self, width: u32) -> u32 {
        let is_alone = width > WIDEST_IN_A_SHARED_ROW;
        let usual = match (self.square, is_alone) {
            (true, true) => 860,
            (true, false) => width - 40,
            (false, true) => 520,
            (false, false) => 360,
        };
        usual.max(keys::legend_height(self) + 2 * MARGIN + TITLE_HEIGHT)
    }

    fn draw(&self, area: &Area<'_>, images: &mut Images) -> Result<()> {
        let mut axes = self.draw_axes(area)?;
        let (left, top) = area.get_base_pixel();
        let plotting_area = axes.plotting_area().clone();
        let pixel = |point: &Point| {
            let (x, y) = plotting_area.map_coordinate(point);
            (x - left, y - top)
        };
        for (from, to) in &self.arrows {
            marks::draw_arrow(area, pixel(from), pixel(to))?;
        }
        for series in &self.series {
            marks::draw_series(&mut axes, series)?;
        }
        for (point, note) in &self.notes {
            marks::draw_note(area, pixel(point), note)?;
        }

        let (x, y) = plotting_area.get_pixel_range();
        let frame = Frame { x: x.start - left..x.end - left, y: y.start - top..y.end - top };
        if let Some(heat) = &self.heat {
            images.add(area, &frame, &heat.raster())?;
        }
        keys::draw(self, area, &frame, images)
    }
}

impl Chart {
    /// Draws the title, the axes and the grid.
    fn draw_axes<'a, 'b>(&self, area: &'a Area<'b>) -> Result<Axes<'a, 'b>> {
        let [x, y] = self.fitted_axes(area);
        let (width, _) = area.dim_in_pixel();
        let title = label(&self.title, (width / TITLE_CHARACTER_WIDTH) as usize);
        let mut axes = ChartBuilder::on(area)
            .caption(title, font(TITLE_SIZE))
            .margin(MARGIN)
            .margin_right(self.room_at_right(width))
            .x_label_area_size(X_LABELS_HEIGHT)
            .y_label_area_size(self.room_at_left())
            .build_cartesian_2d(x.range.clone(), y.range.clone())?;
        let grid = if self.heat.is_some() { TRANSPARENT } else { INK.mix(GRID_OPACITY) };
        axes.configure_mesh()
            .x_desc(x.name)
            .y_desc(y.name)
            .x_labels(if self.column_names.is_empty() { x.most_ticks() } else { 0 })
            .y_labels(y.most_ticks())
            .x_label_formatter(&|&value| x.tick_label(value))
            .y_label_formatter(&|&value| y.tick_label(value))
            .max_light_lines(0)
            .bold_line_style(grid)
            .axis_style(INK.mix(AXIS_OPACITY))
            .label_style(font(TEXT_SIZE))
            .axis_desc_style(font(AXIS_NAME_SIZE))
            .draw()?;
        Ok(axes)
    }

    /// The x and y axes. In a square chart, one is widened until both have the same scale.
    fn fitted_axes(&self, area: &Area<'_>) -> [Axis; 2] {
        let [x_name, y_name] = self.axes;
        let [x_range, y_range] = self.ranges.clone();
        let points = self.series.iter().flat_map(|series| &series.points);
        let mut x = Axis::new(x_name, x_range, points.clone().map(|&(x, _)| x));
        let mut y = Axis::new(y_name, y_range, points.map(|&(_, y)| y));
        if self.square && self.heat.is_none() {
            let (width, height) = area.dim_in_pixel();
            let width = f64::from(width - MARGIN - self.room_at_left() - self.room_at_right(width));
            let height = f64::from(height - 2 * MARGIN - TITLE_HEIGHT - X_LABELS_HEIGHT);
            let units_per_pixel = (x.span() / width).max(y.span() / height);
            x.set_span(units_per_pixel * width);
            y.set_span(units_per_pixel * height);
        }
        [x, y]
    }

    fn room_at_left(&self) -> u32 {
        let [_, y_name] = self.axes;
        let has_labels = !y_name.is_empty() || !self.row_names.is_empty();
        if has_labels { Y_LABELS_WIDTH } else { UNLABELLED_WIDTH }
    }

    fn room_at_right(&self, width: u32) -> u32 {
        let mut room = RIGHT_MARGIN + keys::legend_width(self, width);
        if self.heat.is_some() {
            room += COLOUR_BAR_WIDTH;
        }
        room
    }
}
