//! A batch of cues that has run.

use hop_memory::{Batch, Frame, Outcome, Part, Recall, Recalled};

use crate::picture::Picture;
use crate::text::number;

/// A batch with what came of it.
pub struct Results<'a> {
    /// The cues, which can run again.
    pub batch: Batch<'a>,
    /// What [`Batch::run`] returned.
    pub recalled: Recalled,
}

impl Results<'_> {
    /// The result of each cue.
    pub fn ends(&self) -> &[Recall] {
        &self.recalled.results
    }

    /// The labels of the stored patterns.
    pub fn pattern_labels(&self) -> &[String] {
        &self.batch.answer_layer().catalog().labels
    }

    /// The label of the stored pattern that is nearest to an end state.
    pub fn nearest_label(&self, end: &Recall) -> Option<&str> {
        end.nearest.map(|pattern| self.pattern_labels()[pattern].as_str())
    }

    /// What the runs' time is called.
    pub fn clock(&self) -> &'static str {
        if self.batch.circuit().is_some() { "time" } else { "sweep" }
    }

    /// A moment in the runs' time, as a caption.
    pub(crate) fn moment(&self, time: f64) -> String {
        format!("{} {}", self.clock(), number((time * 100.0).round() / 100.0))
    }

    /// Runs a cue again, and takes a sample of each of its moments.
    pub fn replay<T: Send>(
        &self,
        cue: usize,
        sample: impl FnMut(&Frame<'_>) -> T + Send,
    ) -> Vec<T> {
        self.batch.trace(cue, sample).expect("the cue has run once already")
    }

    /// A cue as it started, with its noise.
    pub fn cue_picture(&self, cue: usize) -> Picture {
        let start = self.batch.cue(cue).expect("each result has a cue");
        Picture::of(self.batch.cue_layer().catalog(), &start)
    }

    /// The state in which a cue ended.
    pub fn end_picture(&self, cue: usize) -> Picture {
        Picture::of(self.batch.answer_layer().catalog(), &self.ends()[cue].state)
    }

    /// A few words about an end state.
    pub fn caption(&self, end: &Recall) -> String {
        caption(end, self.pattern_labels())
    }
}

/// A few words about an end state, given the labels of the stored patterns.
pub fn caption(end: &Recall, labels: &[String]) -> String {
    match (end.outcome, end.nearest.map(|pattern| &labels[pattern])) {
        (Some(Outcome::Stored), Some(nearest)) => nearest.into(),
        (Some(Outcome::Near), Some(nearest)) => format!("near {nearest}"),
        (Some(Outcome::Inverse), Some(nearest)) => format!("inverse of {nearest}"),
        (Some(Outcome::NearInverse), Some(nearest)) => format!("near the inverse of {nearest}"),
        (Some(Outcome::Mixture), _) if !end.parts.is_empty() => mixture(&end.parts, labels),
        (Some(outcome), _) => outcome.to_string(),
        (None, _) => end.stop.to_string(),
    }
}

/// The parts of a mixture as a sum, such as `A - B + C` or `60% A + 40% B`.
fn mixture(parts: &[Part], labels: &[String]) -> String {
    let term = |part: &Part| match part.weight {
        1.0 => format!("+ {}", labels[part.pattern]),
        -1.0 => format!("- {}", labels[part.pattern]),
        share => format!("+ {:.0}% {}", 100.0 * share, labels[part.pattern]),
    };
    let sum = parts.iter().map(term).collect::<Vec<_>>().join(" ");
    sum.strip_prefix("+ ").unwrap_or(&sum).into()
}
