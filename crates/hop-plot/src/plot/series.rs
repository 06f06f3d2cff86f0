//! Points that are drawn alike.

use plotters::style::RGBColor;

/// The x and y of a point, in the units of its chart.
pub(super) type Point = (f64, f64);

/// The first six are Okabe and Ito's, which colour-blind readers can tell apart.
const PALETTE: [RGBColor; 10] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(110, 70, 160),
    RGBColor(120, 120, 120),
    RGBColor(140, 86, 75),
    RGBColor(150, 160, 30),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Line,
    Thin,
    Dashed,
    Dots,
    /// A line with a dot at each point.
    Marked,
    /// The polygon with these corners.
    Filled,
}

pub struct Series {
    /// Its entry in the legend, unless empty.
    pub name: String,
    pub points: Vec<Point>,
    /// Half the length of each point's error bar, if there are any.
    pub errors: Vec<f64>,
    pub style: Style,
    /// An index into the palette, which repeats.
    pub colour: usize,
}

impl Series {
    pub fn new(
        name: impl Into<String>,
        style: Style,
        colour: usize,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        let points = points.into_iter().collect();
        Self { name: name.into(), points, errors: Vec::new(), style, colour }
    }

    pub(super) fn rgb(&self) -> RGBColor {
        PALETTE[self.colour % PALETTE.len()]
    }

    pub(super) fn is_in_legend(&self) -> bool {
        !self.name.is_empty()
    }

    pub(super) fn finite_points(&self) -> impl Iterator<Item = Point> + Clone {
        self.points.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite())
    }
}
