//! What a chart shows: lines, points, arrows and a heat map on a pair of axes.

use std::ops::Range;

use ndarray::ArrayView2;

use super::axis::Axis;
use super::heat::{Heat, Scale};
use super::series::{Point, Series};

/// The most rows of a matrix that are named. More names would overlap.
pub const MOST_NAMED_ROWS: usize = 30;

#[derive(Default)]
pub struct Chart {
    pub title: String,
    /// The names of the x and y axes. An axis with no name has no numbers.
    pub axes: [&'static str; 2],
    pub series: Vec<Series>,
    /// The ranges of x and y, where the data should not set them.
    pub ranges: [Option<Range<f64>>; 2],
    pub heat: Option<Heat>,
    /// Text beside points.
    pub notes: Vec<(Point, String)>,
    /// Each runs from its first point to its second.
    pub arrows: Vec<(Point, Point)>,
    /// Whether the chart is tall, and draws x and y at one scale.
    pub square: bool,
    /// For a matrix, what to write beside its rows.
    pub row_names: Vec<String>,
    /// For a matrix, what to write below its columns, in place of numbers.
    pub column_names: Vec<String>,
}

impl Chart {
    pub fn new(
        title: impl Into<String>,
        axes: [&'static str; 2],
        series: impl IntoIterator<Item = Series>,
    ) -> Self {
        Self { title: title.into(), axes, series: series.into_iter().collect(), ..Self::default() }
    }

    /// A matrix as a picture, with its first row at the top. Rows and columns count from 1.
    pub fn of_matrix(
        title: impl Into<String>,
        column_name: &'static str,
        values: ArrayView2<'_, f64>,
        scale: Scale,
    ) -> Self {
        let chart = Self {
            ranges: [Some(0.5..values.ncols() as f64 + 0.5), Some(0.0..1.0)],
            heat: Some(Heat::new(values, scale)),
            square: true,
            ..Self::new(title, [column_name, ""], [])
        };
        let row_numbers: Vec<String> = (1..=values.nrows()).map(|row| row.to_string()).collect();
        chart.with_row_names(&row_numbers)
    }

    /// Shows all of 0 to 1 on the y axis, so that small changes in a share look small.
    pub fn of_shares(self) -> Self {
        let [x, _] = self.ranges;
        let whole = Axis::new("", None, [0.0, 1.0].into_iter()).range;
        Self { ranges: [x, Some(whole)], ..self }
    }

    /// Leaves out the points past this x, and keeps the axes that all the points would have.
    pub fn until(mut self, last_x: f64) -> Self {
        let points = self.series.iter().flat_map(|series| &series.points);
        let [x, y] = self.ranges.clone();
        self.ranges = [
            Some(Axis::new("", x, points.clone().map(|&(x, _)| x)).range),
            Some(Axis::new("", y, points.map(|&(_, y)| y)).range),
        ];
        for series in &mut self.series {
            series.points.retain(|&(x, _)| x <= last_x);
        }
        self
    }

    /// Names the columns of a matrix, as many as there is room for.
    pub fn with_column_names(self, names: &[String]) -> Self {
        Self { column_names: names.into(), ..self }
    }

    /// Names the rows of a matrix, unless there are too many.
    pub fn with_row_names(self, names: &[String]) -> Self {
        let row_names = if names.len() <= MOST_NAMED_ROWS { names.into() } else { Vec::new() };
        Self { row_names, ..self }
    }
}
