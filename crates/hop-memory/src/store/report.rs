//! How well a new model holds its patterns, and why.

use std::collections::HashMap;
use std::fmt;
use std::ops::ControlFlow;

use hop_core::{Memory, Observer, Patterns, Rule, Similarity, State, Status};
use hop_dynamics::HebbTrial;
use hop_dynamics::analysis::{Cause, diagnose};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::Model;
use crate::stages::stage;

/// A new model, with its report.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Stored {
    /// The model.
    pub model: Model,
    /// How well it holds its patterns.
    pub report: StoreReport,
}

/// How well a model holds its patterns or pairs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StoreReport {
    /// Why the rule was chosen, if it was chosen automatically.
    pub trial: Option<HebbTrial>,
    /// How many are fixed points, or in a sequence lead exactly to the next.
    pub stable: usize,
    /// The labels of the others.
    pub unstable: Vec<String>,
    /// Why there are others, if there are any.
    pub diagnosis: Option<Diagnosis>,
    /// The frames of a sequence that occur again with another successor. No rule can tell which is due.
    pub forks: Vec<Fork>,
}

/// Two equal frames that lead to different ones.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fork {
    /// The label of the earlier frame.
    pub first: String,
    /// The label of the later one.
    pub again: String,
}

fn forks(frames: &Patterns, labels: &[String]) -> Vec<Fork> {
    let successors = frames.successors();
    let mut firsts: HashMap<State, usize> = HashMap::new();
    let mut forks = Vec::new();
    for (index, frame) in frames.iter().enumerate() {
        let first = *firsts.entry(frame).or_insert(index);
        if first != index && successors.get(first) != successors.get(index) {
            forks.push(Fork { first: labels[first].clone(), again: labels[index].clone() });
        }
    }
    forks
}

/// Why some patterns are not fixed points.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Diagnosis {
    /// The rule cannot hold these bits.
    Rule(Cause),
    /// Softmax memory's β is too low to keep near patterns apart.
    LowBeta,
    /// Under the dot product or the cosine, a pattern is at least as like another as like itself.
    Similarity,
    /// The weights were altered.
    Altered,
    /// The covariance rule's threshold does not fit every pattern.
    Threshold,
    /// A sequence has [forks](StoreReport::forks).
    Forks,
}

impl Diagnosis {
    fn of_bits(patterns: &Patterns, rule: Rule) -> Self {
        Self::Rule(diagnose(patterns, rule))
    }

    fn of_memory(memory: &Memory) -> Self {
        match memory.rule() {
            _ if memory.alterations().any() => Self::Altered,
            Rule::Covariance { .. } => Self::Threshold,
            rule => Self::of_bits(memory.patterns(), rule),
        }
    }

    fn of(model: &Model) -> Option<Self> {
        match model {
            Model::Memory(memory, _) => Some(Self::of_memory(memory)),
            Model::Softmax(memory, catalog)
                if memory.similarity() == Similarity::Dot
                    || (memory.similarity() == Similarity::Cosine && catalog.automatic) =>
            {
                Some(Self::Similarity)
            }
            Model::Bam(bam, _) => Some(Self::of_bits(bam.pairs(), bam.rule())),
            Model::Softmax(..) => Some(Self::LowBeta),
            Model::Network(_) => None,
        }
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(Cause::Load { load, capacity }) => write!(
                formatter,
                "load: {load:.3} patterns a neuron, where this rule holds about {capacity:.3} \
                 if they are random"
            ),
            Self::Rule(Cause::Correlation { overlap, chance }) => write!(
                formatter,
                "correlation: the patterns overlap by {overlap:.2}, where random ones would by \
                 {chance:.3}"
            ),
            Self::LowBeta => formatter.write_str("near patterns merge at this beta"),
            Self::Similarity => formatter
                .write_str("by this similarity, some patterns are as like another as like themselves"),
            Self::Altered => formatter.write_str("the altered weights do not hold them"),
            Self::Threshold => formatter.write_str(
                "the threshold does not fit them: they are too many, too alike, or unequally active",
            ),
            Self::Forks => formatter.write_str("a frame occurs twice with different successors"),
        }
    }
}

impl Stored {
    /// The observer of the first stage of storing, which makes the model. Testing it is the second.
    pub(super) fn first_stage(
        observer: Observer<'_>,
    ) -> impl Fn(Status<'_>) -> ControlFlow<()> + Sync {
        stage(observer, 0, 2)
    }

    pub(super) fn new(
        model: Model,
        trial: Option<HebbTrial>,
        observer: Observer<'_>,
    ) -> Result<Self> {
        let report = StoreReport::new(&model, trial, &stage(observer, 1, 2))?;
        Ok(Self { model, report })
    }
}

impl StoreReport {
    /// Why the rule of this report's model was chosen, in words, if it was chosen automatically.
    pub fn reason(&self, model: &Model) -> Option<String> {
        let trial = self.trial?;
        let mut flips = model.each_layer().map(|layer| HebbTrial::NOISE * layer.neurons() as f64);
        // A probe of very few neurons has no bit flipped, so it shows nothing about noise.
        if trial == HebbTrial::Passed && flips.any(|flips| flips.round() == 0.0) {
            return Some("Hebb's rule holds every pattern".into());
        }
        Some(trial.to_string())
    }

    fn new(model: &Model, trial: Option<HebbTrial>, observer: Observer<'_>) -> Result<Self> {
        let labels = model.labels();
        let count = labels.len();
        let forks = match model {
            Model::Memory(memory, _) if memory.is_sequence() => forks(memory.patterns(), &labels),
            _ => Vec::new(),
        };
        let mut unstable = Vec::new();
        // A trial that passed has already found every pattern stable.
        if trial != Some(HebbTrial::Passed) {
            for (label, is_stable) in labels.into_iter().zip(model.stable(observer)?) {
                if !is_stable {
                    unstable.push(label);
                }
            }
        }
        let diagnosis = if !forks.is_empty() {
            Some(Diagnosis::Forks)
        } else if unstable.is_empty() {
            None
        } else {
            Diagnosis::of(model)
        };
        let stable = count - unstable.len();
        Ok(Self { trial, stable, unstable, diagnosis, forks })
    }
}

impl Model {
    /// How well the model holds its patterns, as storing reports it.
    ///
    /// # Errors
    /// [`Error::Interrupted`](crate::Error::Interrupted) if the observer breaks.
    pub fn report(&self, observer: Observer<'_>) -> Result<StoreReport> {
        StoreReport::new(self, None, observer)
    }
}
