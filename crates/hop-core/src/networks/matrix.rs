//! A full matrix of weights, with thresholds and external input.

use std::cmp::Ordering;
use std::ops::Range;

use fearless_simd::Level;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;

use super::rounded::{self, Rounded, Sums};
use super::single::SingleMatrix;
use super::ties::{self, is_whole};
use crate::check;
use crate::coding::Coding;
use crate::control::{Observer, TaskCounter};
use crate::cue::Spins;
use crate::error::{Error, Result};
use crate::estimates::{Estimates, Signs};
use crate::increments::{FEWEST_FOR_INCREMENTS, Increment, Incremental};
use crate::kernels::panels::QUERIES;
use crate::kernels::{self, Real};
use crate::limits::check_matrix_size;
use crate::linalg::{self, LinearMap};
use crate::network::{Cached, Guarantee, Network, Pairwise};
use crate::patterns::Patterns;
use crate::state::State;

/// Up to this many neurons, an energy is summed row by row. Tables of signed sums would make a lone
/// run several times slower, and save a batch little.
const SMALL_NETWORK: usize = 256;

/// The circuit's runs that share a pass over the weights, so that arithmetic and not memory sets its pace.
const RUNS_TOGETHER: usize = 5 * QUERIES;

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
    weights: Array2<f64>,
    is_symmetric: bool,
    thresholds: Array1<f64>,
    input: Array1<f64>,
    coding: Coding,
    /// What fields are divided by at a temperature and in the circuit.
    scale: f64,
    /// Each neuron's input less its threshold.
    biases: Vec<f64>,
    /// For each neuron, the size up to which its field is a tie.
    tolerances: Vec<f64>,
    /// The weights that updates run on. The true ones settle what these leave in doubt.
    rounded: Rounded,
    /// Whether rounding has lost nothing, as with small whole numbers.
    is_rounded_exactly: bool,
    single: SingleMatrix,
    level: Level,
}

impl Matrix {
    /// A network with zero thresholds and no external input.
    ///
    /// # Errors
    /// [`Error::NoNeurons`], [`Error::Size`] unless the matrix is square, [`Error::TooLarge`] or
    /// [`Error::NotFinite`].
    pub fn new(weights: ArrayView2<'_, f64>, coding: Coding) -> Result<Self> {
        check_shape(weights)?;
        Self::from_array(linalg::in_row_order(weights), coding)
    }

    /// [`Matrix::new`] without a copy of the weights.
    ///
    /// # Errors
    /// As for [`Matrix::new`].
    pub fn from_array(mut weights: Array2<f64>, coding: Coding) -> Result<Self> {
        check_shape(weights.view())?;
        if !weights.is_standard_layout() {
            weights = linalg::in_row_order(weights.view());
        }
        let neurons = weights.nrows();
        let rounded = Rounded::new(neurons, coding, |rows| {
            Ok(weights.slice_axis(Axis(0), rows.into()).into())
        })?;
        for neuron in (0..neurons).filter(|&neuron| !rounded.sizes(neuron).total.is_finite()) {
            check::finite("a weight", weights.row(neuron).iter().copied())?;
        }
        Self {
            is_symmetric: linalg::is_symmetric(weights.view()),
            weights,
            thresholds: Array1::zeros(neurons),
            input: Array1::zeros(neurons),
            coding,
            scale: 1.0,
            biases: Vec::new(),
            tolerances: Vec::new(),
            rounded,
            is_rounded_exactly: false,
            single: SingleMatrix::default(),
            level: Level::new(),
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

    /// Divides the fields by this at a temperature and in the circuit, as Hebbian sums are by N.
    /// Weights and energies are reported as they are.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless the scale is finite and above 0.
    pub fn with_scale(self, scale: f64) -> Result<Self> {
        check::positive("the scale", scale)?;
        Ok(Self { scale, ..self })
    }

    /// What fields are divided by at a temperature and in the circuit.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Checks the thresholds and the input, and updates what depends on them.
    fn checked(mut self) -> Result<Self> {
        check::size("number of thresholds", self.neurons(), self.thresholds.len())?;
        check::size("number of inputs", self.neurons(), self.input.len())?;
        check::finite("a threshold or input", self.thresholds.iter().chain(&self.input).copied())?;
        self.tolerances = (0..self.neurons()).map(|neuron| self.tolerance(neuron)).collect();
        self.biases = (&self.input - &self.thresholds).to_vec();
        self.rounded.set_offsets(&self.biases, &self.tolerances);
        self.is_rounded_exactly = self.rounded.is_exact();
        Ok(self)
    }

    fn tolerance(&self, neuron: usize) -> f64 {
        let incoming = self.rounded.sizes(neuron);
        let threshold = self.thresholds[neuron];
        let input = self.input[neuron];
        let bound = incoming.total + threshold.abs() + input.abs();
        let all_whole = incoming.all_whole && is_whole(threshold) && is_whole(input);
        ties::tolerance(bound, all_whole.then_some(1.0))
    }

    /// The weights.
    pub fn weights(&self) -> ArrayView2<'_, f64> {
        self.weights.view()
    }

    /// A copy of the weights with each row in one piece.
    pub fn to_array(&self) -> Array2<f64> {
        linalg::in_row_order(self.weights.view())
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
        let diagonal = self.weights.diag();
        let descends = self.is_symmetric && diagonal.iter().all(|&w| w >= 0.0);
        // In a semidefinite matrix a zero on the diagonal has only zeros beside it.
        let may_be_semidefinite = (0..self.neurons())
            .all(|neuron| diagonal[neuron] > 0.0 || self.rounded.sizes(neuron).total == 0.0);
        Guarantee {
            async_fixed_point: descends,
            sync_two_cycle: self.is_symmetric,
            sync_fixed_point: descends
                && may_be_semidefinite
                && linalg::is_semidefinite(self.weights.view()),
        }
    }

    /// For each pattern, whether it is a fixed point.
    pub(crate) fn stable(&self, patterns: &Patterns, observer: Observer<'_>) -> Result<Vec<bool>> {
        let counter = TaskCounter::new(patterns.count(), observer);
        let test_batch = |batch: Vec<State>| {
            let spins: Vec<Spins> = batch.into_iter().map(Spins::from).collect();
            let caches = self.caches(&spins.iter().collect::<Vec<_>>());
            let test = |(spins, mut sums): (&Spins, Sums)| {
                counter.finish_task()?;
                Ok(!self.signs(&mut sums, spins).opposed(spins.state()).any())
            };
            spins.iter().zip(caches).map(test).collect()
        };
        let batch_size =
            patterns.count().div_ceil(rayon::current_num_threads()).min(self.batch_size());
        let batches: Result<Vec<Vec<bool>>> =
            patterns.par_iter().chunks(batch_size).map(test_batch).collect();
        Ok(batches?.concat())
    }

    fn signs(&self, sums: &mut Sums, spins: &Spins) -> Signs {
        self.rounded.catch_up(sums);
        self.rounded.signs(sums, |neuron| self.sign(sums, spins, neuron))
    }

    /// `sᵀ W s` for each state, from tables of signed sums that they share.
    fn tabled_forms(&self, states: &[&State]) -> Vec<f64> {
        let signs = |state: usize, index: usize| states[state].words()[index];
        let low = self.coding.value(false).into();
        linalg::quadratic_forms(signs, states.len(), low, self.weights.view(), self.is_symmetric)
    }

    /// `sᵀ W s` for these levels, row by row.
    fn plain_form(&self, levels: &[f64]) -> f64 {
        let weights = self.weights.as_slice().expect("the weights are stored row by row");
        kernels::quadratic_form(self.level, weights, levels)
    }

    fn energy_from(&self, quadratic_form: f64, levels: &[f64]) -> f64 {
        // Subtracting from zero never gives -0, as negating would.
        0.0 - (quadratic_form / 2.0 + kernels::dot(self.level, &self.biases, levels))
    }
}

fn check_shape(weights: ArrayView2<'_, f64>) -> Result<()> {
    if weights.nrows() == 0 {
        return Err(Error::NoNeurons);
    }
    check::size("columns in a square weight matrix", weights.nrows(), weights.ncols())?;
    check_matrix_size(weights.nrows())
}

impl Network for Matrix {
    type Cache = Sums;

    fn neurons(&self) -> usize {
        self.weights.nrows()
    }

    fn cache(&self, spins: &Spins) -> Sums {
        self.rounded.sums(spins)
    }

    fn field(&self, sums: &Sums, spins: &Spins, neuron: usize) -> f64 {
        if self.is_rounded_exactly {
            return self.rounded.estimate(sums, neuron).value;
        }
        let row = self.weights.row(neuron).to_slice().expect("the weights are stored row by row");
        let low = self.coding.value(false).into();
        let field = kernels::dot_spins(self.level, row, spins, low) + self.biases[neuron];
        ties::round_to_tie(field, self.tolerances[neuron])
    }

    #[inline(always)]
    fn sign(&self, sums: &Sums, spins: &Spins, neuron: usize) -> Ordering {
        self.rounded.sign(sums, neuron, || self.field(sums, spins, neuron))
    }

    #[inline(always)]
    fn exceeds(&self, sums: &Sums, spins: &Spins, neuron: usize, threshold: f64) -> bool {
        let true_field = || self.field(sums, spins, neuron);
        self.rounded.exceeds(sums, neuron, threshold, true_field)
    }

    #[inline(always)]
    fn shift(&self, sums: &mut Sums, spins: &Spins, neuron: usize, _: i8) {
        self.rounded.shift(sums, spins, neuron);
    }

    fn energy(&self, sums: &Sums, spins: &Spins) -> f64 {
        let levels = spins.levels(self.coding);
        let quadratic_form = if self.is_rounded_exactly {
            let weighted_sum =
                |neuron| self.rounded.estimate(sums, neuron).value - self.biases[neuron];
            levels.iter().enumerate().map(|(neuron, level)| level * weighted_sum(neuron)).sum()
        } else if self.neurons() > SMALL_NETWORK && spins.known().all() {
            self.tabled_forms(&[spins.state()])[0]
        } else {
            self.plain_form(&levels)
        };
        self.energy_from(quadratic_form, &levels)
    }

    fn survey(&self, sums: &mut Sums, spins: &Spins, range: Range<usize>) -> Option<Signs> {
        // A sweep through part of the neurons skips those at rest more cheaply by itself.
        (range.len() == self.neurons()).then(|| self.signs(sums, spins))
    }

    fn snapshot(&self, sums: &mut Sums, _: &Spins) -> Option<Estimates> {
        Some(self.rounded.estimate_all(sums))
    }

    #[inline(always)]
    fn first_in_doubt(&self, sums: &Sums, _: &Spins, range: Range<usize>) -> Option<usize> {
        self.rounded.first_in_doubt(sums, range)
    }

    fn rebuild_cost(&self) -> usize {
        rounded::FLIPS_TOGETHER
    }

    fn rebuild(&self, sums: &mut Sums, spins: &Spins, _: Range<usize>) {
        self.rounded.follow(sums, spins);
    }

    fn batch_size(&self) -> usize {
        self.rounded.batch_size()
    }

    fn caches(&self, batch: &[&Spins]) -> Vec<Sums> {
        self.rounded.sums_of_batch(batch)
    }

    fn rebuild_batch(&self, batch: &mut [Cached<'_, Sums>]) {
        self.rounded.follow_batch(batch.iter_mut().map(|run| (&mut *run.cache, run.spins)));
    }

    fn shares_energies(&self) -> bool {
        !self.is_rounded_exactly
    }

    fn energies(&self, states: &[&State]) -> Vec<f64> {
        let tabled = (self.neurons() > SMALL_NETWORK).then(|| self.tabled_forms(states));
        let energy = |(index, &state): (usize, &&State)| {
            let levels = Spins::from(state.clone()).levels(self.coding);
            let form = tabled.as_ref().map_or_else(|| self.plain_form(&levels), |all| all[index]);
            self.energy_from(form, &levels)
        };
        states.iter().enumerate().map(energy).collect()
    }

    fn thermal_gain(&self) -> f64 {
        f64::from(self.coding.value(true) - self.coding.value(false)) / self.scale
    }
}

impl LinearMap for Matrix {
    fn transform<T: Real>(&self, vector: &mut [T]) {
        let products = linalg::times_vector(&self.weights, vector);
        for (entry, product) in vector.iter_mut().zip(products) {
            *entry = product * self.scale.recip();
        }
    }
}

impl Pairwise for Matrix {
    fn size(&self) -> usize {
        self.neurons()
    }

    fn apply(&self, outputs: &[f64], products: &mut [f64]) {
        self.map_one(outputs, products);
    }

    fn apply_batch(&self, outputs: &[&[f64]], products: &mut [&mut [f64]]) {
        self.map_each(outputs, products);
    }

    fn incremental(&self) -> Option<&dyn Incremental> {
        (self.neurons() >= FEWEST_FOR_INCREMENTS).then_some(self)
    }

    fn bias(&self, neuron: usize) -> f64 {
        self.biases[neuron] / self.scale
    }
}

impl Incremental for Matrix {
    fn update(&self, increments: &mut [Increment<'_>]) {
        self.single.update(&self.weights, self.scale, increments);
    }

    fn runs_together(&self) -> usize {
        RUNS_TOGETHER
    }
}
