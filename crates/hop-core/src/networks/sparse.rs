//! Symmetric weights of which few are non-zero.

use ndarray::{Array1, ArrayView1};
use rayon::prelude::*;
use sprs::{CsMatI, TriMatI};

use super::matrix::TIE_TOLERANCE;
use crate::{MAX_NEURONS, Network, Pairwise, Result, Spins, check};

/// The weights that are worth a task of their own.
const PARALLEL_WEIGHTS: usize = 1 << 17;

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
    weights: CsMatI<f64, u32, usize>,
    biases: Array1<f64>,
    tolerances: Vec<f64>,
}

impl Sparse {
    /// `biases` are inputs less thresholds. Each pair sets both directions, and repeated pairs add.
    pub fn new(
        biases: ArrayView1<'_, f64>,
        pairs: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        let neurons = biases.len();
        check::that(neurons > 0, "a network needs at least one neuron")?;
        check::at_most("neurons", neurons, MAX_NEURONS)?;
        let mut pairs: Vec<_> =
            pairs.into_iter().map(|(a, b, weight)| (a.min(b), a.max(b), weight)).collect();
        check::that(
            pairs.iter().all(|&(a, b, _)| a < b && b < neurons),
            "a weight must join two different neurons of the network",
        )?;
        // sprs sorts on one thread, and is quick on what is sorted already.
        pairs.par_sort_by_key(|&(a, b, _)| (a, b));
        let mut upper = TriMatI::<f64, u32>::with_capacity((neurons, neurons), pairs.len());
        pairs.into_iter().for_each(|(a, b, weight)| upper.add_triplet(a, b, weight));
        let upper: CsMatI<f64, u32, usize> = upper.to_csr();
        Self::checked(&upper + &upper.transpose_view().to_csr(), biases.to_owned())
    }

    /// The same connections with each weight times `factor`, and new biases.
    #[doc(hidden)]
    pub fn rescaled(&self, factor: f64, biases: Array1<f64>) -> Result<Self> {
        check::size("biases", self.neurons(), biases.len())?;
        Self::checked(self.weights.map(|weight| weight * factor), biases)
    }

    fn checked(weights: CsMatI<f64, u32, usize>, biases: Array1<f64>) -> Result<Self> {
        let mut network = Self { weights, biases, tolerances: Vec::new() };
        let tolerance = |(neuron, reach): (usize, f64)| {
            let mut terms = network.row(neuron).1.iter().chain(network.biases.get(neuron));
            check::finite("the sum of a variable's coefficients", [reach])?;
            // Quarters are what whole QUBO coefficients become, and they too sum exactly.
            Ok(if reach < 5e14 && terms.all(|term| super::matrix::is_whole(&(4.0 * term))) {
                0.0
            } else {
                TIE_TOLERANCE * reach
            })
        };
        network.tolerances = network.reaches().enumerate().map(tolerance).collect::<Result<_>>()?;
        Ok(network)
    }

    /// For each neuron, the most that its field can be in size.
    #[doc(hidden)]
    pub fn reaches(&self) -> impl Iterator<Item = f64> + '_ {
        self.biases
            .iter()
            .enumerate()
            .map(|(neuron, bias)| bias.abs() + self.sum_over_row(neuron, |_, weight| weight.abs()))
    }

    /// Four running sums, so that each addition need not wait for the last.
    #[inline]
    fn sum_over_row(&self, neuron: usize, term: impl Fn(usize, f64) -> f64) -> f64 {
        let (neighbours, weights) = self.row(neuron);
        let ((neighbours, last_neighbours), (weights, last_weights)) =
            (neighbours.as_chunks::<4>(), weights.as_chunks::<4>());
        let add = |sums: [f64; 4], (neighbours, weights): (&[u32; 4], &[f64; 4])| {
            std::array::from_fn(|k| sums[k] + term(neighbours[k] as usize, weights[k]))
        };
        let rest = last_neighbours
            .iter()
            .zip(last_weights)
            .map(|(&neighbour, &weight)| term(neighbour as usize, weight));
        neighbours.iter().zip(weights).fold([0.0; 4], add).into_iter().chain(rest).sum()
    }

    /// The neighbours of a neuron, in rising order, and the weights to them.
    #[inline]
    pub fn row(&self, neuron: usize) -> (&[u32], &[f64]) {
        let range = self.weights.indptr().outer_inds_sz(neuron);
        (&self.weights.indices()[range.clone()], &self.weights.data()[range])
    }

    /// Each connected pair once, with the lower neuron first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        (0..self.neurons()).flat_map(|a| {
            self.neighbours(a).filter(move |&(b, _)| a < b).map(move |(b, weight)| (a, b, weight))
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
        let mut fields = vec![0.0; self.neurons()];
        self.apply(&spins.iter().map(f64::from).collect::<Vec<_>>(), &mut fields);
        fields.iter_mut().zip(&self.biases).for_each(|(field, bias)| *field += bias);
        fields
    }

    #[inline]
    fn field(&self, fields: &Vec<f64>, _: &Spins, neuron: usize) -> f64 {
        if fields[neuron].abs() > self.tolerances[neuron] { fields[neuron] } else { 0.0 }
    }

    fn shift(&self, fields: &mut Vec<f64>, spins: &Spins, neuron: usize, old: i8) {
        let change = f64::from(spins.get(neuron) - old);
        self.neighbours(neuron)
            .for_each(|(neighbour, weight)| fields[neighbour] += change * weight);
    }

    fn energy(&self, fields: &Vec<f64>, spins: &Spins) -> f64 {
        let terms = spins
            .iter()
            .zip(fields)
            .zip(&self.biases)
            .map(|((spin, field), bias)| f64::from(spin) * (field + bias));
        0.0 - terms.sum::<f64>() / 2.0
    }
}

impl Pairwise for Sparse {
    fn size(&self) -> usize {
        self.neurons()
    }

    fn apply(&self, outputs: &[f64], products: &mut [f64]) {
        let share = (PARALLEL_WEIGHTS * self.neurons()).div_ceil(self.weights.nnz().max(1));
        let work = |(part, products): (usize, &mut [f64])| {
            for (neuron, product) in (part * share..).zip(products) {
                *product =
                    self.sum_over_row(neuron, |neighbour, weight| weight * outputs[neighbour]);
            }
        };
        if share < products.len() {
            products.par_chunks_mut(share).enumerate().for_each(work)
        } else {
            work((0, products))
        }
    }

    fn bias(&self, neuron: usize) -> f64 {
        self.biases[neuron]
    }
}
