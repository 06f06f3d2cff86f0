//! The encoding's neurons, weights and thresholds.

use hop_core::{Coding, MAX_MATRIX_NEURONS, Matrix, Result, State, check};
use ndarray::{Array1, Array2};

use super::penalties::{Penalties, Terms};
use crate::tsp::instance::Instance;
use crate::tsp::tour::Tour;

/// The most cities in an [`Encoding`]. They make a million neurons, and a step costs 10⁹ operations.
pub const MAX_ENCODED_CITIES: usize = 1000;

/// The default w3, in longest distances. Dropping a city saves at most four of them in E4.
const COUNT_PENALTY: f64 = 4.25;

/// The default w1 and w2, as a multiple of w3. A clash is then undone even while a city is missing.
const CLASH_PENALTY: f64 = 2.0;

/// The neuron that is on when a city is visited at a stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Neuron {
    /// The city, from 0.
    pub city: usize,
    /// The stop, from 0.
    pub stop: usize,
}

/// An instance as a network of N² binary neurons, run without its N⁴ matrix.
///
/// As a [`Network`](hop_core::Network) it has the diagonal folded into the thresholds, so
/// asynchronous descent holds, and its energy plus [`Encoding::constant`] is the weighted sum of
/// the terms. As [`Pairwise`](hop_core::Pairwise) weights it keeps the diagonal, as the continuous
/// equations do.
///
/// ```
/// use hop_opt::ndarray::array;
/// use hop_opt::tsp::{Encoding, Instance, Metric, Tour};
///
/// let corners = array![[0., 0.], [0., 1.], [1., 1.], [1., 0.]];
/// let square = Instance::from_points(corners.view(), Metric::Euclidean)?;
/// let encoding = Encoding::new(&square)?.with_penalties([1., 1., 1., 1.].into())?;
/// let state = encoding.state(&Tour::new(vec![0, 1, 2, 3])?)?;
/// assert_eq!(encoding.total(encoding.terms(&state)?), 8.0);
/// assert!(encoding.broken(&state)?.is_empty());
/// # Ok::<(), hop_opt::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Encoding {
    pub(super) distances: Array2<f64>,
    pub(super) penalties: Penalties,
    /// The number of neurons on at which E3 is zero.
    pub(super) wanted_count: f64,
    /// The shortest distance between different cities.
    pub(in crate::tsp) shortest: f64,
    /// The longest distance, or 1 if all are 0. It is the unit of the default penalties.
    pub(in crate::tsp) longest: f64,
}

impl Encoding {
    /// Encodes an instance, with penalties under which every local minimum is a tour.
    ///
    /// # Errors
    /// If there are more than [`MAX_ENCODED_CITIES`], or the instance has an open route, fixed edges
    /// or missing roads, for which the textbook energy has no terms.
    pub fn new(instance: &Instance) -> Result<Self> {
        let cities = instance.cities();
        check::at_most("cities in the penalty encoding", cities, MAX_ENCODED_CITIES)?;
        let distances =
            Array2::from_shape_fn((cities, cities), |(from, to)| instance.distance(from, to));
        let refuse = |is_there: bool, what: &str| {
            check::that(
                !is_there,
                &format!(
                    "the penalty encoding has no term for {what}; only the anneal method honours that"
                ),
            )
        };
        refuse(instance.route().is_open(), "an open path")?;
        refuse(!instance.fixed_edges().is_empty(), "a fixed edge")?;
        refuse(distances.iter().any(|distance| distance.is_infinite()), "a missing road")?;

        let mut shortest = f64::MAX;
        let mut longest = 0.0_f64;
        for ((from, to), &distance) in distances.indexed_iter() {
            if from != to {
                shortest = shortest.min(distance);
                longest = longest.max(distance);
            }
        }
        if longest == 0.0 {
            shortest = 0.0;
            longest = 1.0;
        }

        let count = COUNT_PENALTY * longest;
        let clash = CLASH_PENALTY * count;
        let penalties = Penalties { city: clash, stop: clash, count, length: 1.0 };
        Ok(Self { distances, penalties, wanted_count: cities as f64, shortest, longest })
    }

    /// Sets the weights of the terms.
    ///
    /// # Errors
    /// If a weight is negative or not finite.
    pub fn with_penalties(self, penalties: Penalties) -> Result<Self> {
        let weights = [penalties.city, penalties.stop, penalties.count, penalties.length];
        for weight in weights {
            check::non_negative("a penalty", weight)?;
        }
        check::finite("a penalty", weights)?;
        Ok(Self { penalties, ..self })
    }

    /// Puts another number in place of N in E3, as the continuous networks do.
    pub(in crate::tsp) fn with_wanted_count(self, wanted_count: f64) -> Self {
        Self { wanted_count, ..self }
    }

    /// The number of cities.
    #[inline]
    pub fn cities(&self) -> usize {
        self.distances.nrows()
    }

    /// The weights of the terms.
    pub fn penalties(&self) -> Penalties {
        self.penalties
    }

    /// What the network's energy lacks of the weighted sum: w3 N².
    pub fn constant(&self) -> f64 {
        self.penalties.count * self.wanted_count * self.wanted_count
    }

    /// The weighted sum of the terms.
    pub fn total(&self, terms: Terms) -> f64 {
        let w = self.penalties;
        w.city * terms.city + w.stop * terms.stop + w.count * terms.count + w.length * terms.length
    }

    /// The textbook weight between two neurons. Its diagonal is -2 w3.
    ///
    /// # Panics
    /// As with a slice, if a city is past the last.
    pub fn weight(&self, a: Neuron, b: Neuron) -> f64 {
        let mut legs = 0.0;
        if b.stop == self.stop_after(a.stop) {
            legs += self.distances[[a.city, b.city]];
        }
        if a.stop == self.stop_after(b.stop) {
            legs += self.distances[[b.city, a.city]];
        }
        let clash = match (a.city == b.city, a.stop == b.stop) {
            (true, false) => self.penalties.city,
            (false, true) => self.penalties.stop,
            _ => 0.0,
        };
        -2.0 * (clash + self.penalties.count + self.penalties.length * legs)
    }

    /// The textbook threshold of every neuron: -2 w3 N.
    #[inline]
    pub fn threshold(&self) -> f64 {
        -2.0 * self.penalties.count * self.wanted_count
    }

    /// The network as a matrix, with the diagonal folded into the thresholds.
    ///
    /// # Errors
    /// If there are too many neurons for a full matrix, or a weight is too large.
    pub fn to_matrix(&self) -> Result<Matrix> {
        self.check_matrix_size()?;
        let neurons = self.neuron_count();
        let weights = Array2::from_shape_fn((neurons, neurons), |(a, b)| {
            if a == b { 0.0 } else { self.weight(self.neuron_at(a), self.neuron_at(b)) }
        });
        let thresholds = Array1::from_elem(neurons, self.threshold() + self.penalties.count);
        Matrix::new(weights.view(), Coding::Binary)?.with_thresholds(thresholds.view())
    }

    /// The state in which a tour's neurons are on.
    ///
    /// # Errors
    /// If the tour has another number of cities.
    pub fn state(&self, tour: &Tour) -> Result<State> {
        tour.check_cities(self.cities())?;
        let mut state = State::low(self.neuron_count());
        for (stop, &city) in tour.cities().iter().enumerate() {
            state.set(self.index_of(Neuron { city, stop }), true);
        }
        Ok(state)
    }

    /// The tour that a state stands for, if it is one. Nothing is repaired.
    pub fn tour(&self, state: &State) -> Option<Tour> {
        if state.len() != self.neuron_count() || state.count_ones() != self.cities() {
            return None;
        }
        let mut city_at = vec![None; self.cities()];
        for index in state.ones() {
            let Neuron { city, stop } = self.neuron_at(index);
            city_at[stop] = Some(city);
        }
        let order: Option<Vec<usize>> = city_at.into_iter().collect();
        Tour::new(order?).ok()
    }

    pub(super) fn check_matrix_size(&self) -> Result<()> {
        check::at_most("neurons in a weight matrix", self.neuron_count(), MAX_MATRIX_NEURONS)
    }

    pub(super) fn check_state(&self, state: &State) -> Result<()> {
        check::size("neurons in the state", self.neuron_count(), state.len())
    }

    #[inline]
    pub(super) fn neuron_count(&self) -> usize {
        self.distances.len()
    }

    #[inline]
    pub(super) fn index_of(&self, neuron: Neuron) -> usize {
        neuron.city * self.cities() + neuron.stop
    }

    #[inline]
    pub(super) fn neuron_at(&self, index: usize) -> Neuron {
        Neuron { city: index / self.cities(), stop: index % self.cities() }
    }

    #[inline]
    pub(super) fn stop_after(&self, stop: usize) -> usize {
        if stop + 1 == self.cities() { 0 } else { stop + 1 }
    }

    #[inline]
    pub(super) fn stop_before(&self, stop: usize) -> usize {
        if stop == 0 { self.cities() - 1 } else { stop - 1 }
    }
}
