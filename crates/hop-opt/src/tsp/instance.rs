//! Cities and the distances between them.

use hop_core::{Error, Result, check};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::Tour;

/// The most cities in an instance.
pub const MAX_CITIES: usize = 10_000_000;

/// The Earth's mean radius, and the one that TSPLIB uses, in kilometres.
const EARTH_RADIUS: f64 = 6371.0088;
const TSPLIB_RADIUS: f64 = 6378.388;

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

/// A travelling salesman problem. Coordinates take memory in proportion to the number of cities.
#[derive(Debug, Clone)]
pub struct Instance {
    distances: Distances,
    symmetric: bool,
}

#[derive(Debug, Clone)]
enum Distances {
    /// On the Earth, a point is a latitude and a longitude in radians, and `places` are unit vectors.
    Points {
        metric: Metric,
        points: Vec<[f64; 3]>,
        places: Vec<[f64; 3]>,
    },
    Matrix(Array2<f64>),
}

impl Instance {
    /// One city a row, with two or three coordinates.
    pub fn from_points(coordinates: ArrayView2<'_, f64>, metric: Metric) -> Result<Self> {
        Self::check_size(coordinates.nrows())?;
        let on_earth = matches!(metric, Metric::GreatCircle | Metric::Geo);
        check::that(
            coordinates.ncols() == 2 || (coordinates.ncols() == 3 && !on_earth),
            "a city has two coordinates, or three in space",
        )?;
        check::finite("a coordinate", coordinates.iter().copied())?;
        #[expect(clippy::approx_constant, reason = "TSPLIB's lengths depend on its short π")]
        let convert = |value: f64| match metric {
            Metric::Geo => 3.141592 * (value.trunc() + 5.0 * value.fract() / 3.0) / 180.0,
            Metric::GreatCircle => value.to_radians(),
            _ => value,
        };
        let points: Vec<[f64; 3]> = coordinates
            .outer_iter()
            .map(|row| {
                std::array::from_fn(|axis| row.get(axis).map_or(0.0, |&value| convert(value)))
            })
            .collect();
        if let Some(city) = coordinates
            .column(0)
            .iter()
            .position(|latitude| metric == Metric::GreatCircle && latitude.abs() > 90.0)
        {
            return Err(Error::Invalid(format!(
                "city {} has latitude {}, which is past ±90",
                city + 1,
                coordinates[[city, 0]]
            )));
        }
        let unit_vector = |&[latitude, longitude, _]: &[f64; 3]| {
            [latitude.cos() * longitude.cos(), latitude.cos() * longitude.sin(), latitude.sin()]
        };
        let places = if on_earth { points.iter().map(unit_vector).collect() } else { Vec::new() };
        Ok(Self { distances: Distances::Points { metric, points, places }, symmetric: true })
    }

    /// Entry `[a, b]` is the distance from `a` to `b`. The diagonal is ignored.
    pub fn from_matrix(matrix: Array2<f64>) -> Result<Self> {
        Self::check_size(matrix.nrows())?;
        check::size("columns in a square distance matrix", matrix.nrows(), matrix.ncols())?;
        let mut matrix = matrix;
        matrix.diag_mut().fill(0.0);
        check::finite("a distance", matrix.iter().copied())?;
        matrix.iter().try_for_each(|&distance| check::non_negative("a distance", distance))?;
        Ok(Self { symmetric: matrix == matrix.t(), distances: Distances::Matrix(matrix) })
    }

    fn check_size(cities: usize) -> Result<()> {
        check::that(cities > 0, "there must be at least one city")?;
        check::at_most("cities", cities, MAX_CITIES)
    }

    /// The number of cities.
    pub fn cities(&self) -> usize {
        match &self.distances {
            Distances::Points { points, .. } => points.len(),
            Distances::Matrix(matrix) => matrix.nrows(),
        }
    }

    /// Whether each distance is the same both ways.
    pub fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    /// The distance from one city to another. As with a slice, an index past the end panics.
    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> f64 {
        let (metric, a, b, places) = match &self.distances {
            Distances::Matrix(matrix) => return matrix[[from, to]],
            Distances::Points { metric, points, places } => {
                (metric, points[from], points[to], places)
            }
        };
        let gaps = [0, 1, 2].map(|axis| (a[axis] - b[axis]).abs());
        match metric {
            Metric::Euclidean => squared_distance(a, b).sqrt(),
            Metric::Rounded => floor(squared_distance(a, b).sqrt() + 0.5),
            Metric::Ceiling => ceiling(squared_distance(a, b).sqrt()),
            Metric::Manhattan => floor(gaps[0] + gaps[1] + gaps[2] + 0.5),
            Metric::Maximum => floor(gaps[0].max(gaps[1]).max(gaps[2]) + 0.5),
            Metric::Att => ceiling((squared_distance(a, b) / 10.0).sqrt()),
            Metric::GreatCircle => EARTH_RADIUS * angle(places[from], places[to]),
            Metric::Geo if from == to => 0.0,
            Metric::Geo => {
                let (across, along, sum) = (gaps[1].cos(), gaps[0].cos(), (a[0] + b[0]).cos());
                floor(
                    TSPLIB_RADIUS
                        * (0.5 * ((1.0 + across) * along - (1.0 - across) * sum))
                            .clamp(-1.0, 1.0)
                            .acos()
                        + 1.0,
                )
            }
        }
    }

    /// The distance, or for `GEO` something within a kilometre of it that is much quicker.
    #[inline]
    pub(super) fn estimate(&self, from: usize, to: usize) -> f64 {
        match &self.distances {
            Distances::Points { metric: Metric::Geo, places, .. } => {
                TSPLIB_RADIUS * angle(places[from], places[to])
            }
            _ => self.distance(from, to),
        }
    }

    /// Points and a factor, if each distance is that many straight lines but for rounding.
    pub(super) fn straight_lines(&self) -> Option<(&[[f64; 3]], f64)> {
        match &self.distances {
            Distances::Points {
                metric: Metric::Euclidean | Metric::Rounded | Metric::Ceiling,
                points,
                ..
            } => Some((points, 1.0)),
            Distances::Points { metric: Metric::Att, points, .. } => Some((points, 0.1_f64.sqrt())),
            _ => None,
        }
    }

    /// Points whose straight-line order of nearness is about that of the distances, if there are any.
    pub(super) fn places(&self) -> Option<&[[f64; 3]]> {
        match &self.distances {
            Distances::Points { points, places, .. } => {
                Some(if places.is_empty() { points } else { places })
            }
            Distances::Matrix(_) => None,
        }
    }

    /// The same instance with its cities listed in the order of a tour.
    pub fn renumbered(&self, order: &Tour) -> Result<Self> {
        check::size("cities in the tour", self.cities(), order.cities().len())?;
        let order = order.cities();
        let pick = |points: &[[f64; 3]]| {
            order.iter().filter_map(|&city| points.get(city).copied()).collect()
        };
        let distances = match &self.distances {
            Distances::Points { metric, points, places } => {
                Distances::Points { metric: *metric, points: pick(points), places: pick(places) }
            }
            Distances::Matrix(matrix) => {
                Distances::Matrix(Array2::from_shape_fn(matrix.dim(), |(from, to)| {
                    matrix[[order[from], order[to]]]
                }))
            }
        };
        Ok(Self { distances, symmetric: self.symmetric })
    }

    /// The length of a round trip.
    pub fn length(&self, tour: &Tour) -> Result<f64> {
        check::size("cities in the tour", self.cities(), tour.cities().len())?;
        Ok(tour.legs().map(|(from, to)| self.distance(from, to)).sum())
    }
}

#[inline]
pub(super) fn squared_distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
}

fn angle(a: [f64; 3], b: [f64; 3]) -> f64 {
    2.0 * (squared_distance(a, b).sqrt() / 2.0).min(1.0).asin()
}

/// For a value of 0 or more. `f64::floor` is a function call on the x86 baseline.
#[inline]
fn floor(value: f64) -> f64 {
    if value < 1e18 { value as i64 as f64 } else { value }
}

#[inline]
fn ceiling(value: f64) -> f64 {
    floor(value) + f64::from(u8::from(floor(value) < value))
}
