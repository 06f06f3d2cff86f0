//! The one result of every kind of recall.

use hop_core::pages;
use hop_dynamics::Stop;
use hop_dynamics::analysis::{Classification, Outcome, Part};
use ndarray::{Array2, NdFloat};
use serde::{Deserialize, Serialize};

use crate::caveat::Caveat;
use crate::neurons::Neurons;

/// The results of some cues.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recalled {
    /// One result for each cue, in order.
    pub results: Vec<Recall>,
    /// The time that the runs took, without preparing cues or finding outcomes.
    pub seconds: f64,
    /// The share of cues that were classified rightly, if they say what is right.
    ///
    /// If a mask hides neurons of clamped cues that hold a label, those must come back: all the
    /// bits, or the largest of real values. Otherwise, if every cue has the label of a stored
    /// pattern, the nearest pattern must have that label.
    pub accuracy: Option<f64>,
    /// What the caller may not have meant by these cues and settings.
    pub caveats: Vec<Caveat>,
}

/// One of the patterns that are most like a cue.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranked {
    /// The pattern's index.
    pub pattern: usize,
    /// Its similarity to the cue; for bits, their overlap.
    pub similarity: f64,
    /// Its share in the first update of real-valued memory, or in the energy of dense memory.
    pub weight: Option<f64>,
}

impl Recalled {
    /// The end states as numbers, one in each row.
    pub fn states<T: NdFloat>(&self) -> Array2<T> {
        let neurons = self.results.first().map_or(0, |result| result.state.count());
        let mut rows = pages::zeros(self.results.len(), neurons);
        for (mut row, result) in rows.outer_iter_mut().zip(&self.results) {
            row.zip_mut_with(&result.state.to_array(), |entry, &value| {
                *entry = T::from(value).expect("a float converts to any float");
            });
        }
        rows
    }
}

/// Where one cue ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recall {
    /// The cue's label.
    pub cue: String,
    /// The end state. For a BAM it is the layer that was not cued.
    pub state: Neurons,
    /// For a BAM, the end state of the layer that was cued.
    pub cued_state: Option<Neurons>,
    /// Why the run stopped.
    pub stop: Stop,
    /// How the end state relates to the stored patterns. A network given by hand has none.
    pub outcome: Option<Outcome>,
    /// The index of the nearest stored pattern.
    pub nearest: Option<usize>,
    /// The overlap with that pattern, from -1 to 1. For a BAM it is of both layers together.
    pub overlap: Option<f64>,
    /// The similarity of the cue itself to that pattern; for bits, their overlap.
    pub similarity: Option<f64>,
    /// At a temperature, the time average of the overlap with the cue's own pattern: the one that
    /// it was nearest to before its noise. For a sequence, that with the frame due at each step.
    pub mean_overlap: Option<f64>,
    /// The patterns that a mixture is made of. A blend lists only those that weigh 5% or more.
    pub parts: Vec<Part>,
    /// The patterns that are most like the cue, if they were asked for.
    pub top: Vec<Ranked>,
    /// The energy of the end state.
    pub energy: f64,
    /// The sweeps, round trips or integrator's steps that were run.
    pub sweeps: u64,
    /// The length of the cycle, if the run ended in one.
    pub period: Option<u64>,
    /// The time reached, if the circuit ran.
    pub time: Option<f64>,
    /// The word that the end state spells, if the patterns are words.
    pub word: Option<String>,
}

impl Recall {
    /// Whether the run ended on a stored pattern with the cue's own label, given the patterns' labels.
    pub fn is_own_pattern(&self, labels: &[String]) -> bool {
        let nearest = self.nearest.and_then(|index| labels.get(index));
        self.outcome == Some(Outcome::Stored) && nearest == Some(&self.cue)
    }

    /// A result that has no label and no outcome yet.
    pub(super) fn new(state: Neurons, stop: Stop, energy: f64, sweeps: u64) -> Self {
        Self {
            cue: String::new(),
            state,
            cued_state: None,
            stop,
            outcome: None,
            nearest: None,
            overlap: None,
            similarity: None,
            mean_overlap: None,
            parts: Vec::new(),
            top: Vec::new(),
            energy,
            sweeps,
            period: None,
            time: None,
            word: None,
        }
    }

    pub(super) fn classed(self, class: Classification) -> Self {
        Self {
            outcome: Some(class.outcome),
            nearest: Some(class.nearest),
            overlap: Some(class.overlap),
            ..self
        }
    }
}
