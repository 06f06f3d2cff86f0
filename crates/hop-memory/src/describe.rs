//! The facts about a model.

use hop_core::{
    Alterations, AnyNetwork, Coding, Guarantee, Matrix, Observer, Rule, Separation, Similarity,
};
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::catalog::Form;
use crate::error::Result;
use crate::layer::Layer;
use crate::model::Model;
use crate::storage::Storage;

/// The most weights that are built to find a BAM's bound on energy. They take 128 MiB.
const MAX_WEIGHTS_FOR_BOUND: usize = 1 << 24;

/// The matrices that the test for semidefinite weights holds at once: theirs, the
/// eigenvalue solver's copy, its workspace and its eigenvectors.
const MATRICES_TO_FACTORISE: u64 = 6;

/// What a model holds, and what is guaranteed to converge.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// The rule in use, with its constant. A network given by hand has none.
    pub rule: Option<Storage>,
    /// The size and form of each layer.
    pub layers: Vec<LayerShape>,
    /// A label for each stored pattern or pair.
    pub labels: Vec<String>,
    /// For each of them, whether it is a fixed point.
    pub stable: Vec<bool>,
    /// Patterns per neuron, for a memory of bits in one layer.
    pub load: Option<f64>,
    /// Whether each pattern leads to the next.
    pub sequence: bool,
    /// How the rule's weights were changed.
    pub alterations: Alterations,
    /// The share of active neurons, under the covariance rule.
    pub activity: Option<f64>,
    /// How real patterns are scored.
    pub similarity: Option<Similarity>,
    /// How their scores become weights.
    pub separation: Option<Separation>,
    /// What fields are divided by at a temperature and in the circuit, if not by 1.
    pub scale: Option<f64>,
    /// The constants of weights given by hand.
    pub given: Option<GivenConstants>,
    /// No state has a lower energy. It is known for a Hebbian BAM that is not too large.
    pub energy_bound: Option<f64>,
    /// Which convergence theorems apply.
    pub convergence: Convergence,
}

/// The size and form of a layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayerShape {
    /// The number of neurons.
    pub neurons: usize,
    /// What they stand for.
    pub form: Form,
}

/// What a network given by hand has beside its weights.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GivenConstants {
    /// The values of its neurons.
    pub coding: Coding,
    /// Each neuron's threshold.
    pub thresholds: Array1<f64>,
    /// Each neuron's external input.
    pub input: Array1<f64>,
}

impl GivenConstants {
    fn of(matrix: &Matrix) -> Self {
        Self {
            coding: matrix.coding(),
            thresholds: matrix.thresholds().to_owned(),
            input: matrix.input().to_owned(),
        }
    }
}

/// Which convergence theorems apply to a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convergence {
    /// Threshold neurons in one layer.
    Threshold {
        /// What each kind of update is sure to do.
        guarantee: Guarantee,
        /// Whether that follows from the symmetry of a weight matrix.
        pairwise: bool,
    },
    /// The energy of a complete state never rises.
    Softmax,
    /// The energy never rises under asynchronous passes, and both layers come to rest.
    Passes,
    /// Nothing is sure to fall: a sequence plays on, and the cosine and the Manhattan distance have
    /// no energy that updates lower.
    Unknown,
}

impl Model {
    /// The rule in use, with its constant. It is never [`Storage::Auto`], but what that chose.
    pub fn rule(&self) -> Option<Storage> {
        match self {
            Self::Memory(memory, _) => Some(Storage::Rule(memory.rule())),
            Self::Softmax(memory, _) => Some(Storage::Softmax { beta: Some(memory.beta()) }),
            Self::Network(_) => None,
            Self::Bam(bam, _) => Some(Storage::Rule(bam.rule())),
        }
    }

    /// Gathers the facts about the model. It tests each pattern for stability.
    ///
    /// ```
    /// use hop_memory::{Model, Patterns, Random, Rule, unobserved};
    ///
    /// let patterns = Patterns::random(5, 200, &mut Random::new(0))?;
    /// let about = Model::store(patterns, &Default::default(), &unobserved)?.model.describe(&unobserved)?;
    /// assert_eq!((about.rule, about.load), (Some(Rule::Hebb.into()), Some(0.025)));
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Interrupted`](crate::Error::Interrupted) if the observer breaks.
    pub fn describe(&self, observer: Observer<'_>) -> Result<Description> {
        let shape =
            |layer: &Layer<'_>| LayerShape { neurons: layer.neurons(), form: layer.catalog().form };
        let mut description = Description {
            rule: self.rule(),
            layers: self.layers().iter().map(shape).collect(),
            labels: self.labels(),
            stable: self.stable(observer)?,
            load: None,
            sequence: self.is_sequence(),
            alterations: self.alterations(),
            activity: None,
            similarity: None,
            separation: None,
            scale: None,
            given: None,
            energy_bound: None,
            convergence: self.convergence(),
        };
        match self {
            Self::Memory(memory, _) => {
                let patterns = memory.patterns();
                description.load = Some(patterns.count() as f64 / patterns.neurons() as f64);
                description.scale = Some(memory.network().scale());
                match (memory.rule(), memory.network()) {
                    (Rule::Covariance { .. }, _) => {
                        description.activity = Some(patterns.activity())
                    }
                    (Rule::Given, AnyNetwork::Matrix(matrix)) => {
                        description.given = Some(GivenConstants::of(matrix));
                    }
                    _ => {}
                }
            }
            Self::Network(matrix) => {
                description.given = Some(GivenConstants::of(matrix));
                description.scale = Some(matrix.scale());
            }
            Self::Softmax(memory, _) => {
                description.similarity = Some(memory.similarity());
                description.separation = Some(memory.separation());
            }
            Self::Bam(bam, _) if self.has_small_matrix() => {
                description.energy_bound = Some(bam.energy_bound()?);
            }
            Self::Bam(..) => {}
        }
        description.scale = description.scale.filter(|&scale| scale != 1.0);
        Ok(description)
    }

    /// About how many bytes [`Model::describe`] takes.
    pub fn bytes_to_describe(&self) -> u64 {
        // Only weights with a positive diagonal are tested for being semidefinite.
        let bytes_to_test = |matrix: &Matrix| {
            let is_tested = matrix.weights().diag().iter().any(|&own| own > 0.0);
            if is_tested { MATRICES_TO_FACTORISE * self.bytes_of_weights() } else { 0 }
        };
        match self {
            Self::Bam(..) if self.has_small_matrix() => self.bytes_of_weights(),
            Self::Network(matrix) => bytes_to_test(matrix),
            Self::Memory(memory, _) => match memory.network() {
                AnyNetwork::Matrix(matrix) => bytes_to_test(matrix),
                _ => 0,
            },
            _ => 0,
        }
    }

    fn has_small_matrix(&self) -> bool {
        (1..=MAX_WEIGHTS_FOR_BOUND).contains(&self.weight_count())
    }

    fn convergence(&self) -> Convergence {
        let pairwise = self.weight_count() > 0;
        match self {
            _ if self.is_sequence() => Convergence::Unknown,
            Self::Memory(memory, _) => {
                Convergence::Threshold { guarantee: memory.network().guarantee(), pairwise }
            }
            Self::Network(matrix) => {
                Convergence::Threshold { guarantee: matrix.guarantee(), pairwise }
            }
            Self::Softmax(memory, _) => match memory.similarity() {
                Similarity::Euclidean | Similarity::Dot => Convergence::Softmax,
                _ => Convergence::Unknown,
            },
            Self::Bam(..) => Convergence::Passes,
        }
    }
}
