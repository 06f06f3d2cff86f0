//! Symmetric weights of which few are non-zero.

use ndarray::{Array1, ArrayView1};
use rayon::prelude::*;
use sprs::{CsMatI, TriMatI};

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

/// Compressed rows, with 32-bit column indices.
type Weights = CsMatI<f64, u32, usize>;

/// A bipolar network with symmetric sparse weights, a zero diagonal, and a bias for each neuron.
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
    weights: Weights,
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
        let neurons = biases.len();
        if neurons == 0 {
            return Err(Error::NoNeurons);
        }
        check::at_most("neurons", neurons, MAX_NEURONS)?;
        let mut pairs: Vec<_> =
            pairs.into_iter().map(|(a, b, weight)| (a.min(b), a.max(b), weight)).collect();
        // sprs sorts on one thread, and is quick on what is sorted already.
        pairs.par_sort_by_key(|&(first, second, _)| (first, second));
        let mut upper = TriMatI::<f64, u32>::with_capacity((neurons, neurons), pairs.len());
        for (first, second, weight) in pairs {
            if first == second || second >= neurons {
                return Err(Error::NotAPair { first, second });
            }
            upper.add_triplet(first, second, weight);
        }
        let upper: Weights = upper.to_csr();
        Self::checked(&upper + &upper.transpose_view().to_csr(), biases.to_owned())
    }

    /// The same connections with each weight times `factor`, and new biases.
    ///
    /// # Errors
    /// [`Error::Size`] for another number of biases, and [`Error::NotFinite`].
    pub fn rescaled(&self, factor: f64, biases: Array1<f64>) -> Result<Self> {
        check::size("biases", self.neurons(), biases.len())?;
        Self::checked(self.weights.map(|weight| weight * factor), biases)
    }

    fn checked(weights: Weights, biases: Array1<f64>) -> Result<Self> {
        let mut network = Self { weights, biases, tolerances: Vec::new() };
        let tolerance = |(neuron, bound): (usize, f64)| {
            check::finite("the sum of a variable's coefficients", [bound])?;
            let (_, weights) = network.row(neuron);
            let mut terms = weights.iter().chain([&network.biases[neuron]]);
            let in_quarters = terms.all(|term| ties::is_whole(term / QUARTER));
            Ok(ties::tolerance(bound, in_quarters.then_some(QUARTER)))
        };
        network.tolerances =
            network.field_bounds().enumerate().map(tolerance).collect::<Result<_>>()?;
        Ok(network)
    }

    /// For each neuron, the most that its field can be in size.
    pub fn field_bounds(&self) -> impl Iterator<Item = f64> + '_ {
        let weight_sizes = |neuron| self.sum_over_row(neuron, |_, weight| weight.abs());
        (0..self.neurons()).map(move |neuron| self.biases[neuron].abs() + weight_sizes(neuron))
    }

    /// Sums `term(neighbour, weight)` in four running sums, so that no addition waits for the last.
    #[inline]
    fn sum_over_row(&self, neuron: usize, term: impl Fn(usize, f64) -> f64) -> f64 {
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

    /// The neighbours of a neuron, in rising order, and the weights to them.
    #[inline]
    pub fn row(&self, neuron: usize) -> (&[u32], &[f64]) {
        let range = self.weights.indptr().outer_inds_sz(neuron);
        (&self.weights.indices()[range.clone()], &self.weights.data()[range])
    }

    /// Each connected pair once, with the lower neuron first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        (0..self.neurons()).flat_map(|first| {
            let later = self.neighbours(first).filter(move |&(second, _)| first < second);
            later.map(move |(second, weight)| (first, second, weight))
        })
    }

    /// The number of connected pairs.
    pub fn pair_count(&self) -> usize {
        self.weights.nnz() / 2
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
        let rows_per_task = (PARALLEL_WEIGHTS * self.neurons()).div_ceil(self.weights.nnz().max(1));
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
