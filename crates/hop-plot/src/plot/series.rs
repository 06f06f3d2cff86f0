//! Points that are drawn alike.

use plotters::style::{Color, HSLColor, RGBColor};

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

/// Later colours are this share of a turn apart in hue: the golden angle, which never comes back.
const HUE_STEP: f64 = 0.381_966;

/// Their lightnesses, in turn, which are all dark enough on white.
const LIGHTNESSES: [f64; 3] = [0.25, 0.42, 0.6];

const SATURATION: f64 = 0.75;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Line,
    Thin,
    Dashed,
    Dots,
    /// A line with a marker at each point, whose shape goes with its colour.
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
    /// The number of its colour. No two numbers have the same.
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

    /// A bar from 0 up to each point.
    pub fn bars(colour: usize, width: f64, tops: impl IntoIterator<Item = Point>) -> Self {
        let corners = |(x, y): Point| {
            let left = x - width / 2.0;
            let right = x + width / 2.0;
            [(left, 0.0), (left, y), (right, y), (right, 0.0)]
        };
        Self::new("", Style::Filled, colour, tops.into_iter().flat_map(corners))
    }

    pub(super) fn rgb(&self) -> RGBColor {
        PALETTE.get(self.colour).copied().unwrap_or_else(|| {
            let hue = (HUE_STEP * self.colour as f64).fract();
            let lightness = LIGHTNESSES[self.colour % LIGHTNESSES.len()];
            let (red, green, blue) = HSLColor(hue, SATURATION, lightness).to_rgba().rgb();
            RGBColor(red, green, blue)
        })
    }

    pub(super) fn is_in_legend(&self) -> bool {
        !self.name.is_empty()
    }

    pub(super) fn finite_points(&self) -> impl Iterator<Item = Point> + Clone {
        self.points.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite())
    }
}
