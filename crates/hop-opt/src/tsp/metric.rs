//! The formulas for distances between points.

// The system's functions may round differently from one processor to the next.
use libm::{acos, asin, cos, sin};
use serde::{Deserialize, Serialize};

/// The Earth's mean radius, in kilometres.
pub(super) const EARTH_RADIUS: f64 = 6371.0088;

/// The Earth's radius in TSPLIB's definition of `GEO`, in kilometres.
pub(super) const TSPLIB_RADIUS: f64 = 6378.388;

/// π in TSPLIB's definition of `GEO`.
#[expect(clippy::approx_constant, reason = "TSPLIB's lengths depend on its short π")]
const TSPLIB_PI: f64 = 3.141592;

/// What TSPLIB's definition of `ATT` divides a squared distance by.
pub(super) const ATT_DIVISOR: f64 = 10.0;

/// A value past this is a whole number already, and one below it fits in an `i64`.
const SURELY_WHOLE: f64 = 1e18;

/// Three coordinates. In a plane, the last is 0.
pub(super) type Point = [f64; 3];

/// How coordinates become distances. All but two are TSPLIB's, in whole numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Metric {
    /// Straight lines, unrounded.
    Euclidean,
    /// Kilometres along great circles, between latitudes and longitudes in degrees.
    GreatCircle,
    /// `EUC_2D` and `EUC_3D`: straight lines, rounded to the nearest.
    Rounded,
    /// `CEIL_2D`: straight lines, rounded up.
    Ceiling,
    /// `MAN_2D` and `MAN_3D`: the sum of the differences, rounded.
    Manhattan,
    /// `MAX_2D` and `MAX_3D`: the largest difference, rounded.
    Maximum,
    /// `ATT`: straight lines over √10, rounded up.
    Att,
    /// `GEO`: kilometres, between latitudes and longitudes written as degrees.minutes.
    Geo,
}

impl Metric {
    pub(super) fn is_on_earth(self) -> bool {
        matches!(self, Self::GreatCircle | Self::Geo)
    }

    /// A coordinate as the formulas take it. On the Earth, that is in radians.
    pub(super) fn convert(self, coordinate: f64) -> f64 {
        match self {
            Self::Geo => TSPLIB_PI * (coordinate.trunc() + 5.0 * coordinate.fract() / 3.0) / 180.0,
            Self::GreatCircle => coordinate.to_radians(),
            _ => coordinate,
        }
    }
}

/// Cities as points, with the metric between them.
#[derive(Debug, Clone)]
pub(super) struct Points {
    pub(super) metric: Metric,
    /// On the Earth, each is a latitude and a longitude in radians.
    coordinates: Vec<Point>,
    /// On the Earth, each city's direction from the centre. Elsewhere it is empty.
    unit_vectors: Vec<Point>,
}

impl Points {
    /// Takes coordinates that have been through [`Metric::convert`].
    pub(super) fn new(metric: Metric, coordinates: Vec<Point>) -> Self {
        let unit_vectors = if metric.is_on_earth() {
            coordinates.iter().copied().map(unit_vector).collect()
        } else {
            Vec::new()
        };
        Self { metric, coordinates, unit_vectors }
    }

    /// These cities, in this order.
    pub(super) fn select(&self, cities: &[usize]) -> Self {
        Self::new(self.metric, cities.iter().map(|&city| self.coordinates[city]).collect())
    }

    /// Points in space that are near each other when the cities are.
    #[inline]
    pub(super) fn positions(&self) -> &[Point] {
        if self.metric.is_on_earth() { &self.unit_vectors } else { &self.coordinates }
    }

    #[inline]
    pub(super) fn distance(&self, from: usize, to: usize) -> f64 {
        let a = self.coordinates[from];
        let b = self.coordinates[to];
        let gap = |axis: usize| (a[axis] - b[axis]).abs();
        match self.metric {
            Metric::Euclidean => squared_distance(a, b).sqrt(),
            Metric::Rounded => round(squared_distance(a, b).sqrt()),
            Metric::Ceiling => ceiling(squared_distance(a, b).sqrt()),
            Metric::Manhattan => round(gap(0) + gap(1) + gap(2)),
            Metric::Maximum => round(gap(0).max(gap(1)).max(gap(2))),
            Metric::Att => ceiling((squared_distance(a, b) / ATT_DIVISOR).sqrt()),
            Metric::GreatCircle => EARTH_RADIUS * self.angle(from, to),
            Metric::Geo if from == to => 0.0,
            Metric::Geo => tsplib_geo(a, b),
        }
    }

    /// The angle between two cities at the Earth's centre, in radians.
    #[inline]
    fn angle(&self, from: usize, to: usize) -> f64 {
        let chord = squared_distance(self.unit_vectors[from], self.unit_vectors[to]).sqrt();
        2.0 * asin((chord / 2.0).min(1.0))
    }
}

#[inline]
pub(super) fn squared_distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
}

fn unit_vector([latitude, longitude, _]: Point) -> Point {
    [cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)]
}

/// TSPLIB's formula, with its names.
fn tsplib_geo([latitude_a, longitude_a, _]: Point, [latitude_b, longitude_b, _]: Point) -> f64 {
    let q1 = cos(longitude_a - longitude_b);
    let q2 = cos(latitude_a - latitude_b);
    let q3 = cos(latitude_a + latitude_b);
    let cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3);
    floor(TSPLIB_RADIUS * acos(cosine.clamp(-1.0, 1.0)) + 1.0)
}

/// For a value of 0 or more. It avoids `f64::floor`, which is a function call on the x86 baseline.
#[inline]
fn floor(value: f64) -> f64 {
    if value < SURELY_WHOLE { value as i64 as f64 } else { value }
}

#[inline]
fn round(value: f64) -> f64 {
    floor(value + 0.5)
}

#[inline]
fn ceiling(value: f64) -> f64 {
    let below = floor(value);
    if below < value { below + 1.0 } else { below }
}
