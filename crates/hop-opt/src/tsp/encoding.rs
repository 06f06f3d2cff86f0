//! The penalty encoding: neuron `city · N + stop` is on when that city is visited at that stop.

use hop_core::{Coding, Matrix, Network, Pairwise, Result, Spins, State, check};
use ndarray::{Array1, Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::{Instance, Tour};
use crate::quadratic::{Constraint, Problem};

/// The most cities in an [`Encoding`], which has a neuron for each pair of city and stop.
pub const MAX_ENCODED_CITIES: usize = 1000;

/// The weights of the four terms.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Penalties {
    /// w1, for visiting a city more than once.
    pub city: f64,
    /// w2, for having more than one city at a stop.
    pub stop: f64,
    /// w3, for the wrong number of neurons on.
    pub count: f64,
    /// w4, for length.
    pub length: f64,
}

impl From<[f64; 4]> for Penalties {
    fn from([city, stop, count, length]: [f64; 4]) -> Self {
        Self { city, stop, count, length }
    }
}

/// The four terms of the energy, before weighting.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// E1: ordered pairs of stops that share a city.
    pub city: f64,
    /// E2: ordered pairs of cities that share a stop.
    pub stop: f64,
    /// E3: the square of the surplus of neurons on.
    pub count: f64,
    /// E4: for a tour, twice its length.
    pub length: f64,
}

/// An instance as a network of N² binary neurons, run without its N⁴ matrix.
///
/// As a [`Network`] it has the diagonal folded into the thresholds, so asynchronous descent holds,
/// and its energy plus [`Encoding::constant`] is the weighted sum of the terms. As [`Pairwise`]
/// weights it keeps the diagonal, as the continuous equations do.
///
/// ```
/// use hop_opt::tsp::{Encoding, Instance, Metric, Tour};
/// use ndarray::array;
///
/// let square = Instance::from_points(array![[0., 0.], [0., 1.], [1., 1.], [1., 0.]].view(), Metric::Euclidean)?;
/// let encoding = Encoding::new(&square)?.with_penalties([1., 1., 1., 1.].into())?;
/// let state = encoding.state(&Tour::new(vec![0, 1, 2, 3])?)?;
/// assert_eq!(encoding.total(encoding.terms(&state)?), 8.0);
/// assert!(encoding.broken(&state)?.is_empty());
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Encoding {
    distances: Array2<f64>,
    penalties: Penalties,
    wanted: f64,
    /// The shortest and longest distances between different cities.
    range: (f64, f64),
}

/// The sums that give every field.
#[derive(Debug, Clone)]
pub struct Sums {
    by_city: Array1<f64>,
    by_stop: Array1<f64>,
    total: f64,
    /// For each city and stop, the legs to the cities at the stops before and after.
    legs: Array2<f64>,
}

impl Encoding {
    /// Encodes up to 1000 cities, with penalties under which every local minimum is a tour.
    ///
    /// Dropping a city saves at most four times the longest distance in E4, so w3 is just above that.
    /// With w1 = w2 = 2 w3, a clash is undone even while a city is missing.
    pub fn new(instance: &Instance) -> Result<Self> {
        let cities = instance.cities();
        check::at_most("cities in the penalty encoding", cities, MAX_ENCODED_CITIES)?;
        let distances =
            Array2::from_shape_fn((cities, cities), |(from, to)| instance.distance(from, to));
        let apart = distances.indexed_iter().filter(|((from, to), _)| from != to);
        let (shortest, longest) =
            apart.fold((f64::MAX, 0.0_f64), |(low, high), (_, &d)| (low.min(d), high.max(d)));
        let range = if longest > 0.0 { (shortest, longest) } else { (0.0, 1.0) };
        let penalty = 4.25 * range.1;
        Ok(Self {
            distances,
            penalties: [2.0 * penalty, 2.0 * penalty, penalty, 1.0].into(),
            wanted: cities as f64,
            range,
        })
    }

    /// Sets the weights of the terms.
    pub fn with_penalties(self, penalties: Penalties) -> Result<Self> {
        let weights = [penalties.city, penalties.stop, penalties.count, penalties.length];
        weights.into_iter().try_for_each(|weight| check::non_negative("a penalty", weight))?;
        check::finite("a penalty", weights)?;
        Ok(Self { penalties, ..self })
    }

    /// Puts another number in place of N in E3, as the continuous networks do.
    pub(super) fn with_wanted_count(self, wanted: f64) -> Result<Self> {
        check::positive("the wanted count", wanted)?;
        Ok(Self { wanted, ..self })
    }

    /// The number of cities.
    pub fn cities(&self) -> usize {
        self.distances.nrows()
    }

    /// The weights of the terms.
    pub fn penalties(&self) -> Penalties {
        self.penalties
    }

    pub(super) fn distance_range(&self) -> (f64, f64) {
        self.range
    }

    /// What the network's energy lacks of the weighted sum: w3 N².
    pub fn constant(&self) -> f64 {
        self.penalties.count * self.wanted * self.wanted
    }

    /// The textbook weight between two neurons, each a city and a stop. Its diagonal is -2 w3.
    ///
    /// As with a slice, a city past the last panics.
    pub fn weight(&self, (city, stop): (usize, usize), (other, other_stop): (usize, usize)) -> f64 {
        let when = |condition: bool, value: f64| if condition { value } else { 0.0 };
        let legs = when(other_stop == self.after(stop), self.distances[[city, other]])
            + when(stop == self.after(other_stop), self.distances[[other, city]]);
        let (same_city, same_stop, w) = (city == other, stop == other_stop, self.penalties);
        -2.0 * (when(same_city && !same_stop, w.city)
            + when(same_stop && !same_city, w.stop)
            + w.count
            + w.length * legs)
    }

    /// The textbook threshold of every neuron: -2 w3 N.
    pub fn threshold(&self) -> f64 {
        -2.0 * self.penalties.count * self.wanted
    }

    /// The network as a matrix, with the diagonal folded into the thresholds.
    pub fn to_matrix(&self) -> Result<Matrix> {
        let neurons = self.neurons();
        check::at_most("neurons in a weight matrix", neurons, hop_core::MAX_MATRIX_NEURONS)?;
        let weights = Array2::from_shape_fn((neurons, neurons), |(a, b)| {
            if a == b { 0.0 } else { self.weight(self.locate(a), self.locate(b)) }
        });
        let thresholds = Array1::from_elem(neurons, self.threshold() + self.penalties.count);
        Matrix::new(weights.view(), Coding::Binary)?.with_thresholds(thresholds.view())
    }

    /// The same energy as an objective with constraints; its model's value is the weighted sum.
    pub fn to_problem(&self) -> Result<Problem> {
        check::at_most("neurons in a weight matrix", self.neurons(), hop_core::MAX_MATRIX_NEURONS)?;
        let mut problem = self.constraints()?;
        for ((from, to), &distance) in
            self.distances.indexed_iter().filter(|((from, to), _)| from != to)
        {
            for stop in 0..self.cities() {
                problem.add_term(
                    self.neuron(from, stop),
                    self.neuron(to, self.after(stop)),
                    2.0 * self.penalties.length * distance,
                )?;
            }
        }
        Ok(problem)
    }

    fn constraints(&self) -> Result<Problem> {
        let (mut problem, all) = (Problem::new(self.neurons()), 0..self.cities());
        for index in all.clone() {
            let (row, column) = (
                all.clone().map(|stop| self.neuron(index, stop)),
                all.clone().map(|city| self.neuron(city, index)),
            );
            let [city, stop] = line_names(index);
            problem.require(city, Constraint::at_most_one(row), 2.0 * self.penalties.city)?;
            problem.require(stop, Constraint::at_most_one(column), 2.0 * self.penalties.stop)?;
        }
        let count = Constraint::Equality {
            terms: (0..self.neurons()).map(|neuron| (neuron, 1.0)).collect(),
            total: self.wanted,
        };
        problem.require(count_name(self.wanted), count, self.penalties.count)?;
        Ok(problem)
    }

    /// The constraints that a state breaks, in words that count from 1. A tour breaks none.
    pub fn broken(&self, state: &State) -> Result<Vec<String>> {
        check::size("neurons in the state", self.neurons(), state.len())?;
        let (mut by_city, mut by_stop) = (vec![0; self.cities()], vec![0; self.cities()]);
        for (city, stop) in state.ones().map(|neuron| self.locate(neuron)) {
            by_city[city] += 1;
            by_stop[stop] += 1;
        }
        let clashes = (0..self.cities())
            .flat_map(|index| [by_city[index], by_stop[index]].into_iter().zip(line_names(index)));
        let count = (state.count_ones() != self.cities()).then(|| count_name(self.cities() as f64));
        Ok(clashes.filter(|(on, _)| *on > 1).map(|(_, name)| name).chain(count).collect())
    }

    /// The four terms for any state.
    pub fn terms(&self, state: &State) -> Result<Terms> {
        check::size("neurons in the state", self.neurons(), state.len())?;
        let spins = state.clone().into();
        Ok(self.terms_of(&self.cache(&spins), &spins))
    }

    /// The weighted sum of the terms.
    pub fn total(&self, terms: Terms) -> f64 {
        let w = self.penalties;
        w.city * terms.city + w.stop * terms.stop + w.count * terms.count + w.length * terms.length
    }

    /// The state in which a tour's neurons are on.
    pub fn state(&self, tour: &Tour) -> Result<State> {
        check::size("cities in the tour", self.cities(), tour.cities().len())?;
        let mut state = State::low(self.neurons());
        tour.cities()
            .iter()
            .enumerate()
            .for_each(|(stop, &city)| state.set(self.neuron(city, stop), true));
        Ok(state)
    }

    /// The tour that a state stands for, if it is one. Nothing is repaired.
    pub fn tour(&self, state: &State) -> Option<Tour> {
        let mut order = vec![usize::MAX; self.cities()];
        state.ones().map(|neuron| self.locate(neuron)).for_each(|(city, stop)| order[stop] = city);
        Tour::new(order)
            .ok()
            .filter(|_| state.len() == self.neurons() && state.count_ones() == self.cities())
    }

    fn terms_of(&self, sums: &Sums, spins: &Spins) -> Terms {
        let pairs = |counts: &Array1<f64>| counts.iter().map(|count| count * (count - 1.0)).sum();
        let length = spins.state().ones().map(|neuron| sums.legs[self.locate(neuron)]).sum();
        Terms {
            city: pairs(&sums.by_city),
            stop: pairs(&sums.by_stop),
            count: (sums.total - self.wanted).powi(2),
            length,
        }
    }

    fn sums(&self, outputs: ArrayView2<'_, f64>) -> Sums {
        let (onward, back) = (self.distances.dot(&outputs), self.distances.t().dot(&outputs));
        let legs = Array2::from_shape_fn(outputs.dim(), |(city, stop)| {
            onward[[city, self.after(stop)]] + back[[city, self.before(stop)]]
        });
        Sums {
            by_city: outputs.sum_axis(Axis(1)),
            by_stop: outputs.sum_axis(Axis(0)),
            total: outputs.sum(),
            legs,
        }
    }

    /// The textbook weights times the outputs, at one neuron whose own output is given.
    fn product(&self, sums: &Sums, (city, stop): (usize, usize), own: f64) -> f64 {
        let w = self.penalties;
        -2.0 * (w.city * (sums.by_city[city] - own)
            + w.stop * (sums.by_stop[stop] - own)
            + w.count * sums.total
            + w.length * sums.legs[[city, stop]])
    }

    fn neuron(&self, city: usize, stop: usize) -> usize {
        city * self.cities() + stop
    }

    fn locate(&self, neuron: usize) -> (usize, usize) {
        (neuron / self.cities(), neuron % self.cities())
    }

    fn after(&self, stop: usize) -> usize {
        if stop + 1 == self.cities() { 0 } else { stop + 1 }
    }

    fn before(&self, stop: usize) -> usize {
        stop.checked_sub(1).unwrap_or(self.cities() - 1)
    }
}

/// The constraints on a city and on the stop with the same number.
fn line_names(index: usize) -> [String; 2] {
    [
        format!("city {} is visited at most once", index + 1),
        format!("stop {} has at most one city", index + 1),
    ]
}

fn count_name(wanted: f64) -> String {
    format!("{wanted} neurons are on")
}

impl Network for Encoding {
    type Cache = Sums;

    fn neurons(&self) -> usize {
        self.distances.len()
    }

    fn cache(&self, spins: &Spins) -> Sums {
        self.sums(
            Array2::from_shape_fn(self.distances.dim(), |(city, stop)| {
                f64::from(spins.get(self.neuron(city, stop)).max(0))
            })
            .view(),
        )
    }

    fn field(&self, sums: &Sums, spins: &Spins, neuron: usize) -> f64 {
        let own = f64::from(spins.get(neuron).max(0));
        let field = self.product(sums, self.locate(neuron), own)
            + self.penalties.count * (2.0 * own - 1.0)
            - self.threshold();
        if field.abs() > 1e-11 * (self.penalties.length * self.range.1 - self.threshold()) {
            field
        } else {
            0.0
        }
    }

    fn shift(&self, sums: &mut Sums, spins: &Spins, neuron: usize, old: i8) {
        let ((city, stop), change) =
            (self.locate(neuron), f64::from(spins.get(neuron).max(0) - old.max(0)));
        sums.by_city[city] += change;
        sums.by_stop[stop] += change;
        sums.total += change;
        sums.legs.column_mut(self.before(stop)).scaled_add(change, &self.distances.column(city));
        sums.legs.column_mut(self.after(stop)).scaled_add(change, &self.distances.row(city));
    }

    fn energy(&self, sums: &Sums, spins: &Spins) -> f64 {
        self.total(self.terms_of(sums, spins)) - self.constant()
    }

    fn thermal_gain(&self) -> f64 {
        1.0
    }
}

impl Pairwise for Encoding {
    fn size(&self) -> usize {
        self.neurons()
    }

    fn apply(&self, outputs: &[f64], products: &mut [f64]) {
        let Ok(grid) = ArrayView2::from_shape(self.distances.dim(), outputs) else { return };
        let sums = self.sums(grid);
        products
            .iter_mut()
            .zip(grid.indexed_iter())
            .for_each(|(product, (place, &own))| *product = self.product(&sums, place, own));
    }

    fn bias(&self, _: usize) -> f64 {
        -self.threshold()
    }
}
