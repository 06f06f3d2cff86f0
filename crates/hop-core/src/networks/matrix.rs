//! A full matrix of weights, with thresholds and external input.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, aview1};

use super::ties::{self, is_whole};
use crate::coding::Coding;
use crate::cue::Spins;
use crate::error::{Error, Result};
use crate::limits::check_matrix_size;
use crate::network::{Guarantee, Network, Pairwise};
use crate::{check, linalg};

/// Any square matrix of weights: it may be asymmetric, and have a non-zero diagonal.
///
/// Row `j` holds the weights into neuron `j`. Whole-number weights are summed exactly.
///
/// ```
/// use hop_core::{Coding, Matrix, Network};
/// use ndarray::array;
///
/// let weights = array![[0., 1., 2.], [1., 0., -3.], [2., -3., 0.]];
/// let network = Matrix::new(weights.view(), Coding::Binary)?.with_thresholds(array![-5., 0., 3.].view())?;
/// assert_eq!(network.energy_of(&"110".parse()?)?, -6.0);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Matrix {
    /// The transpose, so that the weights out of a flipped neuron are adjacent.
    outgoing: Array2<f64>,
    thresholds: Array1<f64>,
    input: Array1<f64>,
    coding: Coding,
    incoming: Vec<Incoming>,
    /// For each neuron, the size up to which its field is a tie.
    tolerances: Vec<f64>,
}

/// A summary of the weights into one neuron.
#[derive(Debug, Clone, Copy)]
struct Incoming {
    /// The sum of their sizes.
    total: f64,
    all_whole: bool,
}

impl Incoming {
    fn of(weights: ArrayView1<'_, f64>) -> Self {
        Self {
            total: weights.fold(0.0, |sum, weight| sum + weight.abs()),
            all_whole: weights.iter().copied().all(is_whole),
        }
    }
}

impl Matrix {
    /// A network with zero thresholds and no external input.
    ///
    /// # Errors
    /// [`Error::NoNeurons`], [`Error::Size`] unless the matrix is square, [`Error::TooLarge`] or
    /// [`Error::NotFinite`].
    pub fn new(weights: ArrayView2<'_, f64>, coding: Coding) -> Result<Self> {
        let neurons = weights.nrows();
        if neurons == 0 {
            return Err(Error::NoNeurons);
        }
        check::size("columns in a square weight matrix", neurons, weights.ncols())?;
        check_matrix_size(neurons)?;
        check::finite("a weight", weights.iter().copied())?;
        Self {
            outgoing: linalg::transposed(weights),
            thresholds: Array1::zeros(neurons),
            input: Array1::zeros(neurons),
            coding,
            incoming: weights.outer_iter().map(Incoming::of).collect(),
            tolerances: Vec::new(),
        }
        .checked()
    }

    /// Sets the thresholds θ.
    ///
    /// # Errors
    /// [`Error::Size`] unless there is one a neuron, and [`Error::NotFinite`].
    pub fn with_thresholds(self, thresholds: ArrayView1<'_, f64>) -> Result<Self> {
        Self { thresholds: thresholds.to_owned(), ..self }.checked()
    }

    /// Sets the external input x.
    ///
    /// # Errors
    /// [`Error::Size`] unless there is one a neuron, and [`Error::NotFinite`].
    pub fn with_input(self, input: ArrayView1<'_, f64>) -> Result<Self> {
        Self { input: input.to_owned(), ..self }.checked()
    }

    /// Checks the thresholds and the input, and brings the tolerances up to date with them.
    fn checked(mut self) -> Result<Self> {
        check::size("number of thresholds", self.neurons(), self.thresholds.len())?;
        check::size("number of inputs", self.neurons(), self.input.len())?;
        check::finite("a threshold or input", self.thresholds.iter().chain(&self.input).copied())?;
        self.tolerances = (0..self.neurons()).map(|neuron| self.tolerance(neuron)).collect();
        Ok(self)
    }

    fn tolerance(&self, neuron: usize) -> f64 {
        let incoming = self.incoming[neuron];
        let threshold = self.thresholds[neuron];
        let input = self.input[neuron];
        let bound = incoming.total + threshold.abs() + input.abs();
        let all_whole = incoming.all_whole && is_whole(threshold) && is_whole(input);
        ties::tolerance(bound, all_whole.then_some(1.0))
    }

    /// The weights.
    pub fn weights(&self) -> ArrayView2<'_, f64> {
        self.outgoing.t()
    }

    /// A copy of the weights with each row in one piece.
    pub fn to_array(&self) -> Array2<f64> {
        linalg::transposed(self.outgoing.view())
    }

    /// The thresholds θ.
    pub fn thresholds(&self) -> ArrayView1<'_, f64> {
        self.thresholds.view()
    }

    /// The external input x.
    pub fn input(&self) -> ArrayView1<'_, f64> {
        self.input.view()
    }

    /// The coding that the weights are written for.
    pub fn coding(&self) -> Coding {
        self.coding
    }

    /// Which convergence theorems apply.
    pub fn guarantee(&self) -> Guarantee {
        let symmetric = linalg::is_symmetric(self.outgoing.view());
        let diagonal = self.outgoing.diag();
        let descends = symmetric && diagonal.iter().all(|&w| w >= 0.0);
        // In a semidefinite matrix a zero on the diagonal has only zeros beside it.
        let mut rows = diagonal.iter().zip(&self.incoming);
        let may_be_semidefinite = rows.all(|(&own, incoming)| own > 0.0 || incoming.total == 0.0);
        Guarantee {
            async_fixed_point: descends,
            sync_two_cycle: symmetric,
            sync_fixed_point: descends
                && may_be_semidefinite
                && linalg::is_semidefinite(self.outgoing.view()),
        }
    }

    fn add_outgoing(&self, fields: &mut [f64], neuron: usize, amount: f64) {
        ndarray::aview_mut1(fields).scaled_add(amount, &self.outgoing.row(neuron));
    }
}

impl Network for Matrix {
    /// The field of each neuron.
    type Cache = Vec<f64>;

    fn neurons(&self) -> usize {
        self.outgoing.nrows()
    }

    fn cache(&self, spins: &Spins) -> Vec<f64> {
        let levels: Vec<f64> = spins.iter().map(|spin| self.coding.level(spin).into()).collect();
        let mut fields = vec![0.0; self.neurons()];
        self.apply(&levels, &mut fields);
        (aview1(&fields).to_owned() + &self.input - &self.thresholds).to_vec()
    }

    #[inline]
    fn field(&self, fields: &Vec<f64>, _: &Spins, neuron: usize) -> f64 {
        ties::round_to_tie(fields[neuron], self.tolerances[neuron])
    }

    fn shift(&self, fields: &mut Vec<f64>, spins: &Spins, neuron: usize, old: i8) {
        let change = self.coding.level(spins.get(neuron)) - self.coding.level(old);
        self.add_outgoing(fields, neuron, change.into());
    }

    fn energy(&self, fields: &Vec<f64>, spins: &Spins) -> f64 {
        let term = |(neuron, spin)| {
            f64::from(self.coding.level(spin)) * (fields[neuron] + self.bias(neuron))
        };
        // Subtracting from zero never gives -0, as negating would.
        0.0 - spins.iter().enumerate().map(term).sum::<f64>() / 2.0
    }

    fn thermal_gain(&self) -> f64 {
        f64::from(self.coding.value(true) - self.coding.value(false))
    }
}

impl Pairwise for Matrix {
    fn size(&self) -> usize {
        self.neurons()
    }

    fn apply(&self, outputs: &[f64], products: &mut [f64]) {
        products.fill(0.0);
        for (neuron, &output) in outputs.iter().enumerate() {
            if output != 0.0 {
                self.add_outgoing(products, neuron, output);
            }
        }
    }

    fn bias(&self, neuron: usize) -> f64 {
        self.input[neuron] - self.thresholds[neuron]
    }
}
