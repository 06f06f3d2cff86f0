//! The quadratic model, and its exact conversions.

use std::sync::Arc;

use hop_core::{Coding, MAX_NEURONS, Network, Result, Sparse, State, check};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::sense::Sense;

/// The objective `offset + Σ h_i v_i + Σ_{i<j} J_ij v_i v_j`.
///
/// With binary variables it is a QUBO, and with bipolar ones an Ising model.
///
/// ```
/// use hop_opt::Coding;
/// use hop_opt::quadratic::Model;
///
/// let qubo = Model::new(2, Coding::Binary, [(0, 0, -1.0), (0, 1, 3.0)])?;
/// let ising = qubo.to_coding(Coding::Bipolar)?;
/// assert_eq!(ising.value(&"11".parse()?)?, 2.0);
/// # Ok::<(), hop_opt::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    /// The network whose energy is lowest where the objective is best. Its weights are J times a
    /// power of two, so they stand for J exactly, and a solver needs no copy of them.
    network: Arc<Sparse>,
    linear: Array1<f64>,
    /// The sum of each variable's couplings.
    coupling_sums: Array1<f64>,
    coding: Coding,
    sense: Sense,
    offset: f64,
}

/// A model as a graph whose cut is to be maximised.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MaxCut {
    /// One node for each variable, and if there are linear terms a last one, which is held high.
    pub nodes: usize,
    /// Two nodes and a weight.
    pub edges: Vec<(usize, usize, f64)>,
    /// The model's value is this less the cut, or plus the cut if it is maximised.
    pub constant: f64,
}

impl Model {
    /// A model to minimise, from terms of two variables and a coefficient. A term that names one
    /// variable twice is linear, and repeated terms add.
    ///
    /// # Errors
    /// If there are no variables or too many, a term names one past the last, or a variable's
    /// coefficients do not have a finite sum within ±1e150.
    pub fn new(
        variables: usize,
        coding: Coding,
        terms: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        check_variables(variables)?;
        let mut linear = Array1::zeros(variables);
        let mut is_in_range = true;
        let factor = weight_per_coupling(coding, Sense::Minimize);
        let pairs = terms.into_iter().filter_map(|(a, b, coefficient)| {
            if a.max(b) >= variables {
                is_in_range = false;
            } else if a == b {
                linear[a] += coefficient;
            } else {
                return Some((a, b, factor * coefficient));
            }
            None
        });
        let weights = Sparse::new(Array1::zeros(variables).view(), pairs)?;
        check::that(is_in_range, "a term names a variable past the last")?;
        Self::from_weights(weights, linear, coding)
    }

    /// Completes a network that has the weights of a model to minimise, but no biases yet.
    fn from_weights(weights: Sparse, linear: Array1<f64>, coding: Coding) -> Result<Self> {
        let coupling_sums = weight_sums(&weights) / weight_per_coupling(coding, Sense::Minimize);
        let to_spins = Affine::between(coding, Coding::Bipolar);
        let biases = 0.0 - to_spins.linear(&linear, &coupling_sums);
        let network = Arc::new(weights.with_biases(biases)?);
        Ok(Self { network, linear, coupling_sums, coding, sense: Sense::Minimize, offset: 0.0 })
    }

    /// The QUBO `xᵀQx`, for a full or a triangular matrix.
    ///
    /// # Errors
    /// If the matrix is not square, and as for [`Model::new`].
    pub fn from_matrix(matrix: ArrayView2<'_, f64>) -> Result<Self> {
        Self::from_owned_matrix(matrix.to_owned(), Coding::Binary)
    }

    /// A model with a term for each cell of a matrix, so that the diagonal is linear. A large dense
    /// model takes over the matrix's memory, and needs hardly any more.
    ///
    /// # Errors
    /// As for [`Model::from_matrix`].
    pub fn from_owned_matrix(mut matrix: Array2<f64>, coding: Coding) -> Result<Self> {
        check::size("columns in a square matrix", matrix.nrows(), matrix.ncols())?;
        check_variables(matrix.nrows())?;
        let linear = matrix.diag().to_owned();
        matrix *= weight_per_coupling(coding, Sense::Minimize);
        let weights = Sparse::from_cells(Array1::zeros(linear.len()).view(), matrix)?;
        Self::from_weights(weights, linear, coding)
    }

    /// The weight of the edges whose ends differ, to be maximised. A loop is never cut.
    ///
    /// # Errors
    /// As for [`Model::new`].
    pub fn max_cut(
        nodes: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        // An edge adds `weight · (1 - s_a s_b) / 2` to the cut.
        let term = |(a, b, weight): (usize, usize, f64)| {
            let coupling = if a == b { 0.0 } else { -weight / 2.0 };
            (a, b, coupling)
        };
        Self::new(nodes, Coding::Bipolar, edges.into_iter().map(term))?.into_cut()
    }

    /// As [`Model::max_cut`], with an edge for each cell of a matrix. So a graph fills one triangle.
    /// A large dense model takes over the matrix's memory.
    ///
    /// # Errors
    /// As for [`Model::from_matrix`].
    pub fn max_cut_of_matrix(mut weights: Array2<f64>) -> Result<Self> {
        weights.diag_mut().fill(0.0);
        Self::from_owned_matrix(weights * -0.5, Coding::Bipolar)?.into_cut()
    }

    /// Completes a cut from its couplings, with the offset that makes an empty cut 0.
    fn into_cut(self) -> Result<Self> {
        let total = self.coupling_sums.sum() / 2.0;
        // Unlike a negation, a subtraction never gives -0.
        Ok(self.with_offset(0.0 - total)?.with_sense(Sense::Maximize))
    }

    /// The energy of a Hopfield network, whose weights have the opposite sign to Ising couplings.
    ///
    /// # Errors
    /// As for [`Model::new`].
    pub fn from_network(network: &Sparse) -> Result<Self> {
        let linear = 0.0 - &network.biases();
        Self::from_weights(network.clone(), linear, Coding::Bipolar)
    }

    /// Sets the constant term.
    ///
    /// # Errors
    /// If it is not finite and within ±1e150.
    pub fn with_offset(self, offset: f64) -> Result<Self> {
        check::finite("the offset", [offset])?;
        Ok(Self { offset, ..self })
    }

    /// Sets which way is better.
    pub fn with_sense(mut self, sense: Sense) -> Self {
        if sense != self.sense {
            Arc::make_mut(&mut self.network).negate();
        }
        Self { sense, ..self }
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.network.neurons()
    }

    /// Whether variables are 0 and 1, or -1 and +1.
    pub fn coding(&self) -> Coding {
        self.coding
    }

    /// Which way is better.
    pub fn sense(&self) -> Sense {
        self.sense
    }

    /// The constant term.
    pub fn offset(&self) -> f64 {
        self.offset
    }

    /// The linear coefficients h.
    pub fn linear(&self) -> ArrayView1<'_, f64> {
        self.linear.view()
    }

    /// The non-zero couplings J, each once, with the lower variable first.
    pub fn couplings(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        let factor = self.coupling_per_weight();
        self.network.pairs().map(move |(a, b, weight)| (a, b, factor * weight))
    }

    /// The number of couplings.
    pub fn coupling_count(&self) -> usize {
        self.network.pair_count()
    }

    /// The objective at a state.
    ///
    /// # Errors
    /// If the state has another number of variables.
    pub fn value(&self, state: &State) -> Result<f64> {
        check::size("variables in the state", self.variables(), state.len())?;
        let values = state.to_array(self.coding).to_vec();
        let factor = self.coupling_per_weight();
        let terms = self.network.map_neurons(|variable| {
            if values[variable] == 0 {
                return 0.0;
            }
            // Each coupling is counted at its lower variable.
            let (others, weights) = self.network.row(variable);
            let first_higher = others.partition_point(|&other| (other as usize) < variable);
            let higher = others[first_higher..].iter().zip(&weights[first_higher..]);
            let weighted: f64 =
                higher.map(|(&other, weight)| weight * f64::from(values[other as usize])).sum();
            f64::from(values[variable]) * (self.linear[variable] + factor * weighted)
        });
        Ok(self.offset + terms.iter().sum::<f64>())
    }

    /// The state with the best value, or the first of several.
    ///
    /// # Errors
    /// As for [`Model::value`].
    pub fn best_of(&self, states: impl IntoIterator<Item = State>) -> Result<Option<State>> {
        let mut best = None;
        let mut least_cost = f64::INFINITY;
        for state in states {
            let cost = self.sense.sign() * self.value(&state)?;
            if cost < least_cost {
                least_cost = cost;
                best = Some(state);
            }
        }
        Ok(best)
    }

    /// The same objective in the other kind of variable, by `x = (s + 1) / 2`.
    ///
    /// # Errors
    /// If the new coefficients or the new offset are past ±1e150.
    pub fn to_coding(&self, coding: Coding) -> Result<Self> {
        let change = Affine::between(self.coding, coding);
        let linear = change.linear(&self.linear, &self.coupling_sums);
        check::finite("a linear coefficient", linear.iter().copied())?;
        let coupling_sums = &self.coupling_sums * change.slope * change.slope;
        let network = self.network.clone();
        Self { network, linear, coupling_sums, coding, ..*self }.with_offset(self.offset_in(coding))
    }

    /// A Hopfield network and a constant. The value is the constant plus the energy, or the constant
    /// less the energy if the model is maximised.
    ///
    /// # Errors
    /// If the constant is past ±1e150.
    pub fn to_network(&self) -> Result<(Sparse, f64)> {
        let constant = self.offset_in(Coding::Bipolar);
        check::finite("the offset", [constant])?;
        Ok((Sparse::clone(&self.network), constant))
    }

    /// The equivalent Max-Cut problem.
    ///
    /// # Errors
    /// As for [`Model::to_network`].
    pub fn to_max_cut(&self) -> Result<MaxCut> {
        let network = self.network();
        let constant = self.offset_in(Coding::Bipolar);
        check::finite("the offset", [constant])?;
        let mut edges: Vec<_> =
            network.pairs().map(|(a, b, weight)| (a, b, -2.0 * weight)).collect();
        // A bias is a weight to an extra node that is held high.
        let extra_node = self.variables();
        let mut nodes = self.variables();
        for (node, &bias) in network.biases().iter().enumerate() {
            if bias != 0.0 {
                edges.push((node, extra_node, -2.0 * bias));
                nodes = extra_node + 1;
            }
        }
        let uncut_energy: f64 = edges.iter().map(|(_, _, weight)| weight / 2.0).sum();
        Ok(MaxCut { nodes, edges, constant: constant + self.sense.sign() * uncut_energy })
    }

    pub(super) fn network(&self) -> &Arc<Sparse> {
        &self.network
    }

    /// The constant term after a change of variables. For spins, it is the value at zero energy.
    pub(super) fn offset_in(&self, coding: Coding) -> f64 {
        let shift = Affine::between(self.coding, coding).shift;
        // The sums hold each coupling twice.
        self.offset + shift * self.linear.sum() + shift * shift * self.coupling_sums.sum() / 2.0
    }

    fn coupling_per_weight(&self) -> f64 {
        weight_per_coupling(self.coding, self.sense).recip()
    }
}

fn check_variables(variables: usize) -> Result<()> {
    check::that(variables > 0, "there must be at least one variable")?;
    check::at_most("variables", variables, MAX_NEURONS)
}

/// The network's weight for a coupling of 1.
fn weight_per_coupling(coding: Coding, sense: Sense) -> f64 {
    -sense.sign() * Affine::between(coding, Coding::Bipolar).slope.powi(2)
}

fn weight_sums(network: &Sparse) -> Array1<f64> {
    network.map_neurons(|neuron| network.sum_over_row(neuron, |_, weight| weight)).into()
}

/// A change of variables: the old one is `slope · new + shift`.
struct Affine {
    slope: f64,
    shift: f64,
}

impl Affine {
    fn between(old: Coding, new: Coding) -> Self {
        match (old, new) {
            (Coding::Binary, Coding::Bipolar) => Self { slope: 0.5, shift: 0.5 },
            (Coding::Bipolar, Coding::Binary) => Self { slope: 2.0, shift: -1.0 },
            _ => Self { slope: 1.0, shift: 0.0 },
        }
    }

    /// The linear coefficients of the new variables.
    fn linear(&self, linear: &Array1<f64>, coupling_sums: &Array1<f64>) -> Array1<f64> {
        (coupling_sums * self.shift + linear) * self.slope
    }
}
