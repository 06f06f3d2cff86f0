//! The facts about a model.

use hop_core::{Coding, Guarantee, Observer};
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
    /// The constants of a network given by hand.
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
            given: None,
            energy_bound: None,
            convergence: self.convergence(),
        };
        match self {
            Self::Memory(memory, _) => {
                let patterns = memory.patterns();
                description.load = Some(patterns.count() as f64 / patterns.neurons() as f64);
            }
            Self::Network(matrix) => {
                description.given = Some(GivenConstants {
                    coding: matrix.coding(),
                    thresholds: matrix.thresholds().to_owned(),
                    input: matrix.input().to_owned(),
                });
            }
            Self::Bam(bam, _) if self.has_small_matrix() => {
                description.energy_bound = Some(bam.energy_bound()?);
            }
            Self::Bam(..) | Self::Softmax(..) => {}
        }
        Ok(description)
    }

    /// About how many bytes [`Model::describe`] takes.
    pub fn bytes_to_describe(&self) -> u64 {
        match self {
            Self::Bam(..) if self.has_small_matrix() => self.bytes_of_weights(),
            // Only weights with a positive diagonal are tested for being semidefinite.
            Self::Network(matrix) if matrix.weights().diag().iter().any(|&own| own > 0.0) => {
                MATRICES_TO_FACTORISE * self.bytes_of_weights()
            }
            _ => 0,
        }
    }

    fn has_small_matrix(&self) -> bool {
        (1..=MAX_WEIGHTS_FOR_BOUND).contains(&self.weight_count())
    }

    fn convergence(&self) -> Convergence {
        let pairwise = self.weight_count() > 0;
        match self {
            Self::Memory(memory, _) => {
                Convergence::Threshold { guarantee: memory.network().guarantee(), pairwise }
            }
            Self::Network(matrix) => {
                Convergence::Threshold { guarantee: matrix.guarantee(), pairwise }
            }
            Self::Softmax(..) => Convergence::Softmax,
            Self::Bam(..) => Convergence::Passes,
        }
    }
}
