//! The quadratic model, and its exact conversions.

use hop_core::{Coding, MAX_NEURONS, Network, Result, Sparse, State, check};
use ndarray::{Array1, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

/// Which way is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sense {
    /// Lower.
    #[default]
    Minimize,
    /// Higher.
    Maximize,
}

impl Sense {
    /// The factor that turns a value into one to minimise.
    pub fn sign(self) -> f64 {
        if self == Self::Minimize { 1.0 } else { -1.0 }
    }
}

/// The objective `offset + Σ h_i v_i + Σ_{i<j} J_ij v_i v_j`.
///
/// With binary variables it is a QUBO, and with bipolar ones an Ising model.
///
/// ```
/// use hop_core::Coding;
/// use hop_opt::quadratic::Model;
///
/// let qubo = Model::new(2, Coding::Binary, [(0, 0, -1.0), (0, 1, 3.0)])?;
/// let ising = qubo.to_coding(Coding::Bipolar)?;
/// assert_eq!(ising.value(&"11".parse()?)?, 2.0);
/// # Ok::<(), hop_core::Error>(())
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
    /// A model to minimise. A term that names one variable twice is linear, and repeated terms add.
    pub fn new(
        variables: usize,
        coding: Coding,
        terms: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        check::that(variables > 0, "there must be at least one variable")?;
        check::at_most("variables", variables, MAX_NEURONS)?;
        let (mut linear, mut pairs) = (Array1::zeros(variables), Vec::new());
        for term @ (a, b, coefficient) in terms {
            check::that(a.max(b) < variables, "a term names a variable past the last")?;
            if a == b { linear[a] += coefficient } else { pairs.push(term) }
        }
        Ok(Self {
            terms: Sparse::new(linear.view(), pairs)?,
            coding,
            sense: Sense::Minimize,
            offset: 0.0,
        })
    }

    /// The QUBO `xᵀQx`, for a full or a triangular matrix.
    pub fn from_matrix(matrix: ArrayView2<'_, f64>) -> Result<Self> {
        check::size("columns in a square matrix", matrix.nrows(), matrix.ncols())?;
        let upper = matrix.indexed_iter().filter(|((a, b), _)| a <= b);
        let terms = upper
            .map(|((a, b), &entry)| (a, b, if a == b { entry } else { entry + matrix[[b, a]] }));
        Self::new(
            matrix.nrows(),
            Coding::Binary,
            terms.filter(|&(.., coefficient)| coefficient != 0.0),
        )
    }

    /// The weight of the edges whose ends differ, to be maximised. A loop is never cut.
    pub fn max_cut(
        nodes: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        let terms = edges
            .into_iter()
            .map(|(a, b, weight)| (a, b, if a == b { 0.0 } else { -weight / 2.0 }));
        let model = Self::new(nodes, Coding::Bipolar, terms)?;
        let offset = 0.0 - model.couplings().map(|(.., coupling)| coupling).sum::<f64>();
        Ok(model.with_offset(offset)?.with_sense(Sense::Maximize))
    }

    /// The energy of a Hopfield network, whose weights have the opposite sign to Ising couplings.
    pub fn from_network(network: &Sparse) -> Result<Self> {
        Ok(Self {
            terms: network.rescaled(-1.0, -&network.biases())?,
            coding: Coding::Bipolar,
            sense: Sense::Minimize,
            offset: 0.0,
        })
    }

    /// Sets the constant term.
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
    pub fn value(&self, state: &State) -> Result<f64> {
        check::size("variables in the state", self.variables(), state.len())?;
        // Bits, unlike numbers, stay in the cache however many there are.
        let value = |variable: usize| f64::from(self.coding.value(state.get(variable)));
        let later = |a: usize| {
            let (others, couplings) = self.terms.row(a);
            let first = others.partition_point(|&b| (b as usize) < a);
            others[first..]
                .iter()
                .zip(&couplings[first..])
                .map(|(&b, coupling)| coupling * value(b as usize))
                .sum::<f64>()
        };
        let terms = (0..state.len())
            .filter(|&a| value(a) != 0.0)
            .map(|a| value(a) * (self.linear()[a] + later(a)));
        Ok(self.offset + terms.sum::<f64>())
    }

    /// The same objective in the other kind of variable, by `x = (s + 1) / 2`.
    pub fn to_coding(&self, coding: Coding) -> Result<Self> {
        let (terms, offset) = self.substituted(coding, 1.0)?;
        Self { terms, coding, ..*self }.with_offset(offset)
    }

    /// A Hopfield network and a constant: the value is the constant plus the energy, or less it if maximised.
    pub fn to_network(&self) -> Result<(Sparse, f64)> {
        self.substituted(Coding::Bipolar, -self.sense.sign())
    }

    /// The equivalent Max-Cut problem.
    pub fn to_max_cut(&self) -> Result<MaxCut> {
        let ((network, constant), extra) = (self.to_network()?, self.variables());
        let to_extra = network
            .biases()
            .into_iter()
            .enumerate()
            .filter(|(_, bias)| **bias != 0.0)
            .map(|(node, &bias)| (node, extra, bias));
        let edges: Vec<_> =
            network.pairs().chain(to_extra).map(|(a, b, weight)| (a, b, -2.0 * weight)).collect();
        let uncut_energy = edges.iter().map(|(.., weight)| weight / 2.0).sum::<f64>();
        let nodes = extra + usize::from(edges.last().is_some_and(|&(_, node, _)| node == extra));
        Ok(MaxCut { nodes, edges, constant: constant + self.sense.sign() * uncut_energy })
    }

    /// The terms in another coding, times `sign`, and the constant. Every conversion goes through here.
    fn substituted(&self, coding: Coding, sign: f64) -> Result<(Sparse, f64)> {
        // Each old variable is `slope · new + shift`.
        let (slope, shift) = match (self.coding, coding) {
            (Coding::Binary, Coding::Bipolar) => (0.5, 0.5),
            (Coding::Bipolar, Coding::Binary) => (2.0, -1.0),
            _ => (1.0, 0.0),
        };
        let sums = Array1::from_shape_fn(self.variables(), |variable| {
            ndarray::aview1(self.terms.row(variable).1).sum()
        });
        let linear = (&sums * shift + self.linear()) * (slope * sign);
        let constant = self.offset + shift * self.linear().sum() + shift * shift * sums.sum() / 2.0;
        Ok((self.terms.rescaled(slope * slope * sign, linear)?, constant))
    }
}
