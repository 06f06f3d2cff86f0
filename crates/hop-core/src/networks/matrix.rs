//! A full matrix of weights, with thresholds and external input.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, aview1};

use crate::{
    Coding, Guarantee, MAX_MATRIX_NEURONS, Network, Pairwise, Result, Spins, check, linalg,
};

/// A field this small beside the terms that sum to it is rounding error, and counts as a tie.
pub(super) const TIE_TOLERANCE: f64 = 1e-13;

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
    /// For each neuron, the sum of the sizes of its weights, and whether all are whole numbers.
    reach: Vec<(f64, bool)>,
    tolerances: Vec<f64>,
}

impl Matrix {
    /// A network with zero thresholds and no external input.
    pub fn new(weights: ArrayView2<'_, f64>, coding: Coding) -> Result<Self> {
        let neurons = weights.nrows();
        check::that(neurons > 0, "a network needs at least one neuron")?;
        check::size("columns in a square weight matrix", neurons, weights.ncols())?;
        check::at_most("neurons in a weight matrix", neurons, MAX_MATRIX_NEURONS)?;
        check::finite("a weight", weights.iter().copied())?;
        let reach = |row: ArrayView1<'_, f64>| {
            (row.fold(0.0, |sum, w| sum + w.abs()), row.iter().all(is_whole))
        };
        Self {
            outgoing: linalg::transposed(weights),
            thresholds: Array1::zeros(neurons),
            input: Array1::zeros(neurons),
            coding,
            reach: weights.outer_iter().map(reach).collect(),
            tolerances: Vec::new(),
        }
        .checked()
    }

    /// Sets the thresholds θ.
    pub fn with_thresholds(self, thresholds: ArrayView1<'_, f64>) -> Result<Self> {
        Self { thresholds: thresholds.to_owned(), ..self }.checked()
    }

    /// Sets the external input x.
    pub fn with_input(self, input: ArrayView1<'_, f64>) -> Result<Self> {
        Self { input: input.to_owned(), ..self }.checked()
    }

    fn checked(mut self) -> Result<Self> {
        check::size("number of thresholds", self.neurons(), self.thresholds.len())?;
        check::size("number of inputs", self.neurons(), self.input.len())?;
        check::finite("a threshold or input", self.thresholds.iter().chain(&self.input).copied())?;
        let tolerance = |neuron: usize| {
            let ((reach, whole), theta, x) =
                (self.reach[neuron], self.thresholds[neuron], self.input[neuron]);
            let size = reach + theta.abs() + x.abs();
            let exact = whole && is_whole(&theta) && is_whole(&x) && size < 2e15;
            if exact { 0.0 } else { TIE_TOLERANCE * size }
        };
        self.tolerances = (0..self.neurons()).map(tolerance).collect();
        Ok(self)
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
        let plausible =
            diagonal.iter().zip(&self.reach).all(|(&w, &(reach, _))| w > 0.0 || reach == 0.0);
        Guarantee {
            async_fixed_point: descends,
            sync_two_cycle: symmetric,
            sync_fixed_point: descends
                && plausible
                && linalg::is_semidefinite(self.outgoing.view()),
        }
    }

    fn add_outgoing(&self, fields: &mut [f64], neuron: usize, amount: f64) {
        ndarray::aview_mut1(fields).scaled_add(amount, &self.outgoing.row(neuron));
    }
}

pub(super) fn is_whole(value: &f64) -> bool {
    *value == (*value as i64) as f64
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
        if fields[neuron].abs() > self.tolerances[neuron] { fields[neuron] } else { 0.0 }
    }

    fn shift(&self, fields: &mut Vec<f64>, spins: &Spins, neuron: usize, old: i8) {
        let change = self.coding.level(spins.get(neuron)) - self.coding.level(old);
        self.add_outgoing(fields, neuron, change.into());
    }

    fn energy(&self, fields: &Vec<f64>, spins: &Spins) -> f64 {
        let term = |(neuron, spin)| {
            f64::from(self.coding.level(spin)) * (fields[neuron] + self.bias(neuron))
        };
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
        for (neuron, &output) in outputs.iter().enumerate().filter(|(_, output)| **output != 0.0) {
            self.add_outgoing(products, neuron, output);
        }
    }

    fn bias(&self, neuron: usize) -> f64 {
        self.input[neuron] - self.thresholds[neuron]
    }
}
