//! Cities and the distances between them.

use hop_core::{Error, Result, check};
use ndarray::{Array2, ArrayView1, ArrayView2};

use super::metric::{Metric, Point, Points};
use super::tour::Tour;

/// The most cities in an instance. Solving so many takes a few gigabytes.
pub const MAX_CITIES: usize = 10_000_000;

/// A travelling salesman problem. Coordinates take memory in proportion to the number of cities.
///
/// ```
/// use hop_opt::ndarray::array;
/// use hop_opt::tsp::{Instance, Tour};
///
/// let one_way = Instance::from_matrix(array![[0., 1., 9.], [9., 0., 1.], [1., 9., 0.]])?;
/// assert_eq!(one_way.length(&Tour::new(vec![0, 1, 2])?)?, 3.0);
/// assert_eq!(one_way.length(&Tour::new(vec![0, 2, 1])?)?, 27.0);
/// # Ok::<(), hop_opt::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Instance {
    distances: Distances,
    symmetric: bool,
}

#[derive(Debug, Clone)]
enum Distances {
    Points(Points),
    Matrix(Array2<f64>),
}

/// Distances that are, but for rounding, `scale` times the straight lines between `points`.
pub(super) struct StraightLines<'a> {
    pub(super) points: &'a [Point],
    pub(super) scale: f64,
}

impl Instance {
    /// One city a row, with two or three coordinates.
    ///
    /// # Errors
    /// If there are no cities or more than [`MAX_CITIES`], if the columns do not suit the metric, or
    /// if a coordinate is not finite or a latitude is past a pole.
    pub fn from_points(coordinates: ArrayView2<'_, f64>, metric: Metric) -> Result<Self> {
        check_count(coordinates.nrows())?;
        let axes = coordinates.ncols();
        check::that(
            axes == 2 || (axes == 3 && !metric.is_on_earth()),
            "a city has two coordinates, or three in space",
        )?;
        check::finite("a coordinate", coordinates.iter().copied())?;
        if metric == Metric::GreatCircle {
            check_latitudes(coordinates.column(0))?;
        }
        let point = |row: ArrayView1<'_, f64>| {
            std::array::from_fn(|axis| if axis < axes { metric.convert(row[axis]) } else { 0.0 })
        };
        let points = Points::new(metric, coordinates.outer_iter().map(point).collect());
        Ok(Self { distances: Distances::Points(points), symmetric: true })
    }

    /// Entry `[a, b]` is the distance from `a` to `b`. The diagonal is ignored.
    ///
    /// # Errors
    /// If the matrix is empty or not square, or a distance is negative or not finite.
    pub fn from_matrix(mut matrix: Array2<f64>) -> Result<Self> {
        check_count(matrix.nrows())?;
        check::size("columns in a square distance matrix", matrix.nrows(), matrix.ncols())?;
        matrix.diag_mut().fill(0.0);
        check::finite("a distance", matrix.iter().copied())?;
        for &distance in &matrix {
            check::non_negative("a distance", distance)?;
        }
        let symmetric = matrix == matrix.t();
        Ok(Self { distances: Distances::Matrix(matrix), symmetric })
    }

    /// The number of cities.
    pub fn cities(&self) -> usize {
        match &self.distances {
            Distances::Points(points) => points.positions().len(),
            Distances::Matrix(matrix) => matrix.nrows(),
        }
    }

    /// Whether each distance is the same both ways.
    #[inline]
    pub fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    /// The distance from one city to another.
    ///
    /// # Panics
    /// As with a slice, if an index is past the end.
    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> f64 {
        match &self.distances {
            Distances::Points(points) => points.distance(from, to),
            Distances::Matrix(matrix) => matrix[[from, to]],
        }
    }

    /// The length of a round trip.
    ///
    /// # Errors
    /// If the tour has another number of cities.
    pub fn length(&self, tour: &Tour) -> Result<f64> {
        tour.check_cities(self.cities())?;
        Ok(tour.legs().map(|(from, to)| self.distance(from, to)).sum())
    }

    /// The same instance with its cities listed in the order of a tour.
    ///
    /// # Errors
    /// If the tour has another number of cities.
    pub fn renumbered(&self, order: &Tour) -> Result<Self> {
        order.check_cities(self.cities())?;
        let order = order.cities();
        let distances = match &self.distances {
            Distances::Points(points) => Distances::Points(points.select(order)),
            Distances::Matrix(matrix) => {
                let entry = |(from, to): (usize, usize)| matrix[[order[from], order[to]]];
                Distances::Matrix(Array2::from_shape_fn(matrix.dim(), entry))
            }
        };
        Ok(Self { distances, symmetric: self.symmetric })
    }

    /// The distance, or something near it that is much quicker.
    #[inline]
    pub(super) fn estimate(&self, from: usize, to: usize) -> f64 {
        match &self.distances {
            Distances::Points(points) => points.estimate(from, to),
            Distances::Matrix(matrix) => matrix[[from, to]],
        }
    }

    #[inline]
    pub(super) fn straight_lines(&self) -> Option<StraightLines<'_>> {
        let Distances::Points(points) = &self.distances else { return None };
        let scale = points.metric.straight_line_scale()?;
        Some(StraightLines { points: points.positions(), scale })
    }

    /// Points in space that are near each other when the cities are. A matrix has none.
    pub(super) fn positions(&self) -> Option<&[Point]> {
        match &self.distances {
            Distances::Points(points) => Some(points.positions()),
            Distances::Matrix(_) => None,
        }
    }
}

fn check_count(cities: usize) -> Result<()> {
    check::that(cities > 0, "there must be at least one city")?;
    check::at_most("cities", cities, MAX_CITIES)
}

fn check_latitudes(latitudes: ArrayView1<'_, f64>) -> Result<()> {
    for (number, latitude) in (1..).zip(latitudes) {
        if latitude.abs() > 90.0 {
            let message = format!("city {number} has latitude {latitude}, which is past ±90");
            return Err(Error::Invalid(message));
        }
    }
    Ok(())
}
