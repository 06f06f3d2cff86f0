//! The quadratic model, and its exact conversions.

use hop_core::{Coding, MAX_NEURONS, Network, Result, Sparse, State, check};
use ndarray::{Array1, ArrayView1, ArrayView2, aview1};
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
    /// J as weights, and h as biases.
    terms: Sparse,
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
        check::that(variables > 0, "there must be at least one variable")?;
        check::at_most("variables", variables, MAX_NEURONS)?;
        let mut linear = Array1::zeros(variables);
        let mut couplings = Vec::new();
        for (a, b, coefficient) in terms {
            check::that(a.max(b) < variables, "a term names a variable past the last")?;
            if a == b {
                linear[a] += coefficient;
            } else {
                couplings.push((a, b, coefficient));
            }
        }
        let terms = Sparse::new(linear.view(), couplings)?;
        Ok(Self { terms, coding, sense: Sense::Minimize, offset: 0.0 })
    }

    /// The QUBO `xᵀQx`, for a full or a triangular matrix.
    ///
    /// # Errors
    /// If the matrix is not square, and as for [`Model::new`].
    pub fn from_matrix(matrix: ArrayView2<'_, f64>) -> Result<Self> {
        check::size("columns in a square matrix", matrix.nrows(), matrix.ncols())?;
        let size = matrix.nrows();
        let coefficient = |a: usize, b: usize| {
            if a == b { matrix[[a, a]] } else { matrix[[a, b]] + matrix[[b, a]] }
        };
        let terms = (0..size)
            .flat_map(|a| (a..size).map(move |b| (a, b, coefficient(a, b))))
            .filter(|&(_, _, coefficient)| coefficient != 0.0);
        Self::new(size, Coding::Binary, terms)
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
        let model = Self::new(nodes, Coding::Bipolar, edges.into_iter().map(term))?;
        let total: f64 = model.couplings().map(|(_, _, coupling)| coupling).sum();
        // Unlike a negation, a subtraction never gives -0.
        Ok(model.with_offset(0.0 - total)?.with_sense(Sense::Maximize))
    }

    /// The energy of a Hopfield network, whose weights have the opposite sign to Ising couplings.
    ///
    /// # Errors
    /// As for [`Model::new`].
    pub fn from_network(network: &Sparse) -> Result<Self> {
        let terms = network.rescaled(-1.0, -&network.biases())?;
        Ok(Self { terms, coding: Coding::Bipolar, sense: Sense::Minimize, offset: 0.0 })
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
    pub fn with_sense(self, sense: Sense) -> Self {
        Self { sense, ..self }
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.terms.neurons()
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
        self.terms.biases()
    }

    /// The non-zero couplings J, each once, with the lower variable first.
    pub fn couplings(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        self.terms.pairs()
    }

    /// The number of couplings.
    pub fn coupling_count(&self) -> usize {
        self.terms.pair_count()
    }

    /// The objective at a state.
    ///
    /// # Errors
    /// If the state has another number of variables.
    pub fn value(&self, state: &State) -> Result<f64> {
        check::size("variables in the state", self.variables(), state.len())?;
        // The state is read as bits, which stay in the cache where an array of numbers would not.
        let value_of = |variable: usize| f64::from(self.coding.value(state.get(variable)));
        let linear = self.linear();
        let mut total = 0.0;
        for variable in 0..state.len() {
            if value_of(variable) == 0.0 {
                continue;
            }
            // Each coupling is counted at its lower variable.
            let (others, couplings) = self.terms.row(variable);
            let first_higher = others.partition_point(|&other| (other as usize) < variable);
            let higher = others[first_higher..].iter().zip(&couplings[first_higher..]);
            let coupled: f64 =
                higher.map(|(&other, coupling)| coupling * value_of(other as usize)).sum();
            total += value_of(variable) * (linear[variable] + coupled);
        }
        Ok(self.offset + total)
    }

    /// The same objective in the other kind of variable, by `x = (s + 1) / 2`.
    ///
    /// # Errors
    /// If the new coefficients or the new offset are past ±1e150.
    pub fn to_coding(&self, coding: Coding) -> Result<Self> {
        let Substituted { terms, constant } = self.substituted(coding, 1.0)?;
        Self { terms, coding, ..*self }.with_offset(constant)
    }

    /// A Hopfield network and a constant. The value is the constant plus the energy, or the constant
    /// less the energy if the model is maximised.
    ///
    /// # Errors
    /// If a neuron's weights sum to more than 1e150 in size.
    pub fn to_network(&self) -> Result<(Sparse, f64)> {
        let Substituted { terms, constant } =
            self.substituted(Coding::Bipolar, -self.sense.sign())?;
        Ok((terms, constant))
    }

    /// The equivalent Max-Cut problem.
    ///
    /// # Errors
    /// As for [`Model::to_network`].
    pub fn to_max_cut(&self) -> Result<MaxCut> {
        let (network, constant) = self.to_network()?;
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

    /// The objective in another coding, with its terms times `sign`. Every conversion uses this.
    fn substituted(&self, coding: Coding, sign: f64) -> Result<Substituted> {
        let Affine { slope, shift } = Affine::between(self.coding, coding);
        let row_sums = Array1::from_shape_fn(self.variables(), |variable| {
            let (_, couplings) = self.terms.row(variable);
            aview1(couplings).sum()
        });
        let linear = (&row_sums * shift + self.linear()) * (slope * sign);
        let terms = self.terms.rescaled(slope * slope * sign, linear)?;
        // The rows hold each coupling twice.
        let constant =
            self.offset + shift * self.linear().sum() + shift * shift * row_sums.sum() / 2.0;
        Ok(Substituted { terms, constant })
    }
}

/// An objective after a change of variables.
struct Substituted {
    terms: Sparse,
    constant: f64,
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
}
