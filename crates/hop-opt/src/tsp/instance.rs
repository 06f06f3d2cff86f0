//! Cities and the distances between them.

use hop_core::{Error, Result, check};
use ndarray::{Array2, ArrayView1, ArrayView2};

use super::fragments::Fragments;
use super::metric::{Metric, Points};
use super::roads::{Road, Roads, Traffic, check_city, check_distance};
use super::route::Route;
use super::tour::Tour;

/// The most cities in an instance. Solving so many takes a few gigabytes.
pub const MAX_CITIES: usize = 10_000_000;

/// A travelling salesman problem. Coordinates and lists of roads never become a matrix.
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
    route: Route,
    fixed_edges: Vec<[usize; 2]>,
}

#[derive(Debug, Clone)]
pub(super) enum Distances {
    Points(Points),
    Matrix(Array2<f64>),
    Roads(Roads),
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
        Ok(Self::new(Distances::Points(points), true))
    }

    /// Entry `[a, b]` is the distance from `a` to `b`, or infinity if there is no such road. The
    /// diagonal is ignored.
    ///
    /// # Errors
    /// If the matrix is empty or not square, or a distance is negative or NaN.
    pub fn from_matrix(mut matrix: Array2<f64>) -> Result<Self> {
        check_count(matrix.nrows())?;
        check::size("columns in a square distance matrix", matrix.nrows(), matrix.ncols())?;
        matrix.diag_mut().fill(0.0);
        for &distance in &matrix {
            check_distance(distance)?;
        }
        let symmetric = matrix == matrix.t();
        Ok(Self::new(Distances::Matrix(matrix), symmetric))
    }

    /// Cities that are joined only by these roads. Of several between the same cities, the shortest counts.
    ///
    /// # Errors
    /// If there are no cities or too many, if a road leads to no city, or if a length is negative or NaN.
    ///
    /// ```
    /// use hop_opt::tsp::{Instance, Road, Traffic};
    ///
    /// let roads = [Road { from: 0, to: 1, length: 5.0 }, Road { from: 1, to: 2, length: 7.0 }];
    /// let instance = Instance::from_roads(3, &roads, Traffic::TwoWay)?;
    /// assert_eq!(instance.distance(2, 1), 7.0);
    /// assert_eq!(instance.distance(0, 2), f64::INFINITY);
    /// # Ok::<(), hop_opt::Error>(())
    /// ```
    pub fn from_roads(cities: usize, roads: &[Road], traffic: Traffic) -> Result<Self> {
        check_count(cities)?;
        let roads = Roads::checked(cities, roads, traffic)?;
        let symmetric = traffic == Traffic::TwoWay || roads == roads.reversed();
        Ok(Self::new(Distances::Roads(roads), symmetric))
    }

    fn new(distances: Distances, symmetric: bool) -> Self {
        Self { distances, symmetric, route: Route::default(), fixed_edges: Vec::new() }
    }

    /// Sets where tours begin and end.
    ///
    /// # Errors
    /// If an end is no city, if an open path would end where it begins, or if the fixed edges do not
    /// allow these ends.
    ///
    /// ```
    /// use hop_opt::ndarray::array;
    /// use hop_opt::tsp::{Instance, Metric, Route, Settings, solve};
    ///
    /// let points = array![[0., 0.], [1., 0.], [2., 0.], [9., 0.]];
    /// let instance = Instance::from_points(points.view(), Metric::Euclidean)?
    ///     .with_route(Route::Open { from: Some(1), to: None })?;
    /// let solution = solve(&instance, &Settings::default(), &hop_opt::unobserved)?;
    /// assert_eq!(solution.length, Some(10.0));
    /// assert_eq!(solution.tour.unwrap().cities(), [1, 0, 2, 3]);
    /// # Ok::<(), hop_opt::Error>(())
    /// ```
    pub fn with_route(self, route: Route) -> Result<Self> {
        for city in route.cities() {
            check_city(city, self.cities())?;
        }
        if let Route::Open { from: Some(from), to: Some(to) } = route {
            let has_two_ends = from != to || self.cities() == 1;
            check::that(has_two_ends, "an open path cannot end where it begins")?;
        }
        let instance = Self { route, ..self };
        instance.fixed_fragments()?;
        Ok(instance)
    }

    /// Sets the edges that every solution must have. If distances are asymmetric, each runs from its
    /// first city to its second.
    ///
    /// # Errors
    /// If an end is no city, or if no tour can have all the edges.
    pub fn with_fixed_edges(self, edges: &[[usize; 2]]) -> Result<Self> {
        for &city in edges.as_flattened() {
            check_city(city, self.cities())?;
        }
        let instance = Self { fixed_edges: edges.to_vec(), ..self };
        instance.fixed_fragments()?;
        Ok(instance)
    }

    /// Where tours begin and end.
    pub fn route(&self) -> Route {
        self.route
    }

    /// The edges that every solution must have.
    pub fn fixed_edges(&self) -> &[[usize; 2]] {
        &self.fixed_edges
    }

    /// The number of cities.
    pub fn cities(&self) -> usize {
        match &self.distances {
            Distances::Points(points) => points.positions().len(),
            Distances::Matrix(matrix) => matrix.nrows(),
            Distances::Roads(roads) => roads.cities(),
        }
    }

    /// Whether each distance is the same both ways.
    #[inline]
    pub fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    /// The distance from one city to another, which is infinite if there is no road.
    ///
    /// # Panics
    /// As with a slice, if an index is past the end.
    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> f64 {
        match &self.distances {
            Distances::Points(points) => points.distance(from, to),
            Distances::Matrix(matrix) => matrix[[from, to]],
            Distances::Roads(roads) => roads.distance(from, to),
        }
    }

    /// Each leg of a tour as `(from, to)`. Only a round trip has the one back to the start.
    pub fn legs<'t>(&self, tour: &'t Tour) -> impl Iterator<Item = (usize, usize)> + use<'t> {
        tour.legs().take(tour.cities().len() - usize::from(self.route.is_open()))
    }

    /// The length of a tour, which is infinite if it takes a missing road.
    ///
    /// # Errors
    /// If the tour has another number of cities.
    pub fn length(&self, tour: &Tour) -> Result<f64> {
        tour.check_cities(self.cities())?;
        Ok(self.legs(tour).fold(0.0, |length, (from, to)| length + self.distance(from, to)))
    }

    /// The same instance with its cities listed in the order of a tour.
    ///
    /// # Errors
    /// If the tour has another number of cities.
    pub fn renumbered(&self, order: &Tour) -> Result<Self> {
        order.check_cities(self.cities())?;
        let new_numbers = order.stops();
        let order = order.cities();
        let distances = match &self.distances {
            Distances::Points(points) => Distances::Points(points.select(order)),
            Distances::Matrix(matrix) => {
                let entry = |(from, to): (usize, usize)| matrix[[order[from], order[to]]];
                Distances::Matrix(Array2::from_shape_fn(matrix.dim(), entry))
            }
            Distances::Roads(roads) => {
                let renumbered = |road: Road| Road {
                    from: new_numbers[road.from],
                    to: new_numbers[road.to],
                    ..road
                };
                Distances::Roads(Roads::new(order.len(), roads.all().map(renumbered).collect()))
            }
        };
        let renumbered_edge = |edge: &[usize; 2]| edge.map(|city| new_numbers[city]);
        Ok(Self {
            distances,
            symmetric: self.symmetric,
            route: self.route.renumbered(&new_numbers),
            fixed_edges: self.fixed_edges.iter().map(renumbered_edge).collect(),
        })
    }

    #[inline]
    pub(super) fn distances(&self) -> &Distances {
        &self.distances
    }

    /// For a list of one-way roads, those that enter each city.
    pub(super) fn entering_roads(&self) -> Option<Roads> {
        match &self.distances {
            Distances::Roads(roads) if !self.symmetric => Some(roads.reversed()),
            _ => None,
        }
    }

    /// The paths that the fixed edges form. An open path is closed into a round trip by one more
    /// city, numbered last, which is fixed to the ends that are given.
    pub(super) fn fixed_fragments(&self) -> Result<Fragments> {
        let cities = self.cities() + usize::from(self.route.is_open());
        let mut fragments = Fragments::new(cities, self.symmetric);
        let mut fix = |from: usize, to: usize| {
            fragments.has_edge(from as u32, to as u32) || fragments.join(from as u32, to as u32)
        };
        for &[from, to] in &self.fixed_edges {
            if !fix(from, to) {
                let edge = format!("the fixed edge from city {} to city {}", from + 1, to + 1);
                return Err(Error::Invalid(format!(
                    "{edge} makes a fork, or a loop that is no tour"
                )));
            }
        }
        if let Route::Open { from, to } = self.route {
            let closing = self.cities();
            let can_begin = from.is_none_or(|from| fix(closing, from));
            let can_end = to.is_none_or(|to| fix(to, closing));
            check::that(can_begin && can_end, "the fixed edges allow no path with these ends")?;
        }
        Ok(fragments)
    }

    /// Checks that a tour is of these cities, and has the ends that the route gives.
    pub(super) fn check_ends(&self, tour: &Tour) -> Result<()> {
        tour.check_cities(self.cities())?;
        let Route::Open { from, to } = self.route else { return Ok(()) };
        let order = tour.cities();
        for (verb, wanted, found) in
            [("begins", from, order[0]), ("ends", to, order[order.len() - 1])]
        {
            if let Some(wanted) = wanted.filter(|&wanted| wanted != found) {
                let message =
                    format!("the path {verb} at city {}, not at city {}", found + 1, wanted + 1);
                return Err(Error::Invalid(message));
            }
        }
        Ok(())
    }

    /// Checks that a tour of these cities has every fixed edge.
    pub(super) fn check_fixed_edges(&self, tour: &Tour) -> Result<()> {
        let mut successors = vec![None; self.cities()];
        for (from, to) in self.legs(tour) {
            successors[from] = Some(to);
        }
        for &[from, to] in &self.fixed_edges {
            let is_run_backwards = self.symmetric && successors[to] == Some(from);
            if successors[from] != Some(to) && !is_run_backwards {
                let edge = format!("from city {} to city {}", from + 1, to + 1);
                return Err(Error::Invalid(format!("the tour lacks the fixed edge {edge}")));
            }
        }
        Ok(())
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
