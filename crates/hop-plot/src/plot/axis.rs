//! The range of an axis, and the numbers along it.

use std::ops::Range;

use crate::text::number;

/// The room at each end of the data, as a share of its spread.
const MARGIN: f64 = 0.05;

/// A number that is this small beside another is taken for a rounding error.
const NEGLIGIBLE: f64 = 1e-9;

/// A tick this near to a whole number is at that number.
const WHOLE_TOLERANCE: f64 = 1e-6;

/// From this size, numbers are too long for the margin, and get an exponent.
const SMALLEST_WITH_EXPONENT: f64 = 1e6;

/// The most numbers along an axis, so that they do not touch in a chart of half the width.
const MOST_TICKS: usize = 7;

/// The names of axes on which only whole numbers mean anything.
const COUNTS: &[&str] = &[
    "attractor",
    "degree",
    "facility",
    "location",
    "row",
    "patterns",
    "step",
    "sweeps",
    "wrong bits",
    "bit",
    "neuron",
    "pattern",
    "samples",
    "spin",
    "stop",
    "sweep",
    "variable",
];

pub(super) struct Axis {
    pub(super) name: &'static str,
    pub(super) range: Range<f64>,
}

impl Axis {
    /// An axis over the given range, or else over the values with a margin.
    pub(super) fn new(
        name: &'static str,
        range: Option<Range<f64>>,
        values: impl Iterator<Item = f64> + Clone,
    ) -> Self {
        Self { name, range: range.unwrap_or_else(|| range_around(values)) }
    }

    pub(super) fn span(&self) -> f64 {
        self.range.end - self.range.start
    }

    /// Changes the span, and keeps the middle.
    pub(super) fn set_span(&mut self, span: f64) {
        let sum_of_ends = self.range.start + self.range.end;
        self.range = (sum_of_ends - span) / 2.0..(sum_of_ends + span) / 2.0;
    }

    pub(super) fn most_ticks(&self) -> usize {
        if self.name.is_empty() { 0 } else { MOST_TICKS }
    }

    pub(super) fn tick_label(&self, value: f64) -> String {
        let is_whole = (value - value.round()).abs() <= WHOLE_TOLERANCE;
        let largest = self.range.start.abs().max(self.range.end.abs());
        if value.abs() < NEGLIGIBLE * self.span() {
            "0".into()
        } else if COUNTS.contains(&self.name) && !is_whole {
            String::new()
        } else if largest >= SMALLEST_WITH_EXPONENT {
            format!("{:e}", value as f32)
        } else {
            number(value)
        }
    }
}

fn range_around(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let finite = values.filter(|value| value.is_finite());
    let low = finite.clone().reduce(f64::min).unwrap_or(0.0);
    let high = finite.reduce(f64::max).unwrap_or(1.0);
    let margin = if high - low > NEGLIGIBLE * high.abs() {
        MARGIN * (high - low)
    } else if high == 0.0 {
        0.5
    } else {
        MARGIN * high.abs()
    };
    low - margin..high + margin
}
