//! Symmetric weights that are given pair by pair.

use ndarray::{Array1, Array2, ArrayView1};
use rayon::prelude::*;

use super::rows::Rows;
use super::ties;
use crate::check;
use crate::coding::Coding;
use crate::cue::Spins;
use crate::error::{Error, Result};
use crate::limits::MAX_NEURONS;
use crate::network::{Network, Pairwise};

/// The number of weights that is worth a task of its own: about 0.1 ms of work.
const PARALLEL_WEIGHTS: usize = 1 << 17;

/// Summing every field anew, which runs in parallel, costs about one flip for each this many neurons.
const NEURONS_PER_FLIP: usize = 4;

/// Whole QUBO coefficients become multiples of this, which also add exactly.
const QUARTER: f64 = 0.25;

/// A bipolar network with symmetric sparse weights, a zero diagonal, and a bias for each neuron.
///
/// A large network that turns out to be dense is held as whole rows, which then take less memory.
///
/// ```
/// use hop_core::{Network, Sparse};
/// use ndarray::array;
///
/// let network = Sparse::new(array![0.5, 0.0, 0.0].view(), [(0, 1, 1.0), (1, 2, -2.0)])?;
/// assert_eq!(network.energy_of(&"110".parse()?)?, -3.5);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Sparse {
    rows: Rows,
    biases: Array1<f64>,
    /// For each neuron, the size up to which its field is a tie.
    tolerances: Vec<f64>,
}

impl Sparse {
    /// `biases` are inputs less thresholds. Each pair sets both directions, and repeated pairs add.
    ///
    /// # Errors
    /// [`Error::NoNeurons`], [`Error::TooLarge`], [`Error::NotAPair`] or [`Error::NotFinite`].
    pub fn new(
        biases: ArrayView1<'_, f64>,
        pairs: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        check_neurons(biases.len())?;
        Self::checked(Rows::from_pairs(biases.len(), pairs.into_iter())?, biases.to_owned())
    }

    /// As [`Sparse::new`], with a pair for each cell off the diagonal. So a weight is the sum of two
    /// cells. A dense matrix is reused, not copied.
    ///
    /// # Errors
    /// [`Error::NoNeurons`], [`Error::TooLarge`], [`Error::Size`] or [`Error::NotFinite`].
    pub fn from_cells(biases: ArrayView1<'_, f64>, cells: Array2<f64>) -> Result<Self> {
        check_neurons(biases.len())?;
        check::size("rows of weights", biases.len(), cells.nrows())?;
        check::size("columns of weights", biases.len(), cells.ncols())?;
        Self::checked(Rows::from_matrix(cells), biases.to_owned())
    }

    /// The same weights with other biases.
    ///
    /// # Errors
    /// [`Error::Size`] for another number of biases, and [`Error::NotFinite`].
    pub fn with_biases(self, biases: Array1<f64>) -> Result<Self> {
        check::size("biases", self.neurons(), biases.len())?;
        if biases == self.biases { Ok(self) } else { Self::checked(self.rows, biases) }
    }

    /// Changes the sign of every weight and bias, and so of the energy.
    pub fn negate(&mut self) {
        for term in self.rows.weights_mut().iter_mut().chain(&mut self.biases) {
            // Subtracting from zero never gives -0, as negating would.
            *term = 0.0 - *term;
        }
    }

    fn checked(rows: Rows, biases: Array1<f64>) -> Result<Self> {
        let mut network = Self { rows, biases, tolerances: Vec::new() };
        let bounds = network.map_neurons(|neuron| network.field_bound(neuron));
        check::finite("the sum of a variable's coefficients", bounds.iter().copied())?;
        network.tolerances = network.map_neurons(|neuron| {
            let (_, weights) = network.row(neuron);
            let mut terms = weights.iter().chain([&network.biases[neuron]]);
            let in_quarters = terms.all(|term| ties::is_whole(term / QUARTER));
            ties::tolerance(bounds[neuron], in_quarters.then_some(QUARTER))
        });
        Ok(network)
    }

    /// A value for each neuron, from a pass over its row. A large network is shared among threads.
    pub fn map_neurons<T: Send>(&self, value: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
        let neurons = 0..self.neurons();
        if self.rows_per_task() < self.neurons() {
            neurons.into_par_iter().with_min_len(self.rows_per_task()).map(value).collect()
        } else {
            neurons.map(value).collect()
        }
    }

    fn rows_per_task(&self) -> usize {
        (PARALLEL_WEIGHTS * self.neurons()).div_ceil((2 * self.pair_count()).max(1))
    }

    /// The most that a neuron's field can be in size.
    pub fn field_bound(&self, neuron: usize) -> f64 {
        self.biases[neuron].abs() + self.sum_over_row(neuron, |_, weight| weight.abs())
    }

    /// Sums `term(neighbour, weight)` in four running sums, so that no addition waits for the last.
    #[inline]
    pub fn sum_over_row(&self, neuron: usize, term: impl Fn(usize, f64) -> f64) -> f64 {
        let (neighbours, weights) = self.row(neuron);
        let (neighbour_fours, last_neighbours) = neighbours.as_chunks::<4>();
        let (weight_fours, last_weights) = weights.as_chunks::<4>();
        let mut sums = [0.0; 4];
        for (neighbours, weights) in neighbour_fours.iter().zip(weight_fours) {
            for lane in 0..4 {
                sums[lane] += term(neighbours[lane] as usize, weights[lane]);
            }
        }
        let mut total: f64 = sums.iter().sum();
        for (&neighbour, &weight) in last_neighbours.iter().zip(last_weights) {
            total += term(neighbour as usize, weight);
        }
        total
    }

    /// The neighbours of a neuron, in rising order, and the weights to them. A whole row has
    /// every neuron, so some of its weights are 0.
    #[inline]
    pub fn row(&self, neuron: usize) -> (&[u32], &[f64]) {
        self.rows.row(neuron)
    }

    /// Each connected pair once, with the lower neuron first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        self.rows.pairs(self.neurons())
    }

    /// The number of connected pairs.
    pub fn pair_count(&self) -> usize {
        self.rows.pair_count()
    }

    /// Each neuron's input less its threshold.
    pub fn biases(&self) -> ArrayView1<'_, f64> {
        self.biases.view()
    }

    /// [`Sparse::row`] as pairs.
    #[inline]
    pub fn neighbours(&self, neuron: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let (neighbours, weights) = self.row(neuron);
        neighbours.iter().zip(weights).map(|(&neighbour, &weight)| (neighbour as usize, weight))
    }
}

fn check_neurons(neurons: usize) -> Result<()> {
    if neurons == 0 {
        return Err(Error::NoNeurons);
    }
    check::at_most("neurons", neurons, MAX_NEURONS)
}

impl Network for Sparse {
    /// The field of each neuron.
    type Cache = Vec<f64>;

    fn neurons(&self) -> usize {
        self.biases.len()
    }

    fn cache(&self, spins: &Spins) -> Vec<f64> {
        let outputs: Vec<f64> = spins.levels(Coding::Bipolar);
        let mut fields = vec![0.0; self.neurons()];
        self.apply(&outputs, &mut fields);
        for (field, bias) in fields.iter_mut().zip(&self.biases) {
            *field += bias;
        }
        fields
    }

    #[inline]
    fn field(&self, fields: &Vec<f64>, _: &Spins, neuron: usize) -> f64 {
        ties::round_to_tie(fields[neuron], self.tolerances[neuron])
    }

    fn shift(&self, fields: &mut Vec<f64>, spins: &Spins, neuron: usize, old: i8) {
        let change = f64::from(spins.get(neuron) - old);
        for (neighbour, weight) in self.neighbours(neuron) {
            fields[neighbour] += change * weight;
        }
    }

    fn rebuild_cost(&self) -> usize {
        self.neurons() / NEURONS_PER_FLIP
    }

    fn energy(&self, fields: &Vec<f64>, spins: &Spins) -> f64 {
        let neurons = spins.iter().zip(fields).zip(&self.biases);
        let terms = neurons.map(|((spin, field), bias)| f64::from(spin) * (field + bias));
        // Subtracting from zero never gives -0, as negating would.
        0.0 - terms.sum::<f64>() / 2.0
    }
}

impl Pairwise for Sparse {
    fn size(&self) -> usize {
        self.neurons()
    }

    fn apply(&self, outputs: &[f64], products: &mut [f64]) {
        let rows_per_task = self.rows_per_task();
        let work = |(task, products): (usize, &mut [f64])| {
            for (neuron, product) in (task * rows_per_task..).zip(products) {
                *product =
                    self.sum_over_row(neuron, |neighbour, weight| weight * outputs[neighbour]);
            }
        };
        if rows_per_task < products.len() {
            products.par_chunks_mut(rows_per_task).enumerate().for_each(work);
        } else {
            work((0, products));
        }
    }

    fn bias(&self, neuron: usize) -> f64 {
        self.biases[neuron]
    }
}
