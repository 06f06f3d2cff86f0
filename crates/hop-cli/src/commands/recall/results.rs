//! A batch of cues that has run.

use anyhow::Result;
use hop_memory::{Batch, Frame, Outcome, Recall, Recalled};

use crate::picture::Picture;
use crate::session::{Job, Session};

pub struct Results<'a> {
    pub(super) batch: Batch<'a>,
    pub(super) recalled: Recalled,
    /// Whether the end states went to a file, and so stay out of the JSON.
    pub(super) are_saved: bool,
}

impl<'a> Results<'a> {
    pub fn run(batch: Batch<'a>, session: &Session) -> Result<Self> {
        let (recalled, _) = session.watch(Job::Whole, |observer| batch.run(observer))?;
        Ok(Self { batch, recalled, are_saved: false })
    }

    /// The result of each cue.
    pub(super) fn ends(&self) -> &[Recall] {
        &self.recalled.results
    }

    /// The labels of the stored patterns.
    pub(super) fn pattern_labels(&self) -> &[String] {
        &self.batch.answer_layer().catalog().labels
    }

    pub(super) fn nearest_label(&self, end: &Recall) -> Option<&str> {
        end.nearest.map(|pattern| self.pattern_labels()[pattern].as_str())
    }

    /// What the runs' time is called.
    pub(super) fn clock(&self) -> &'static str {
        if self.batch.circuit().is_some() { "time" } else { "sweep" }
    }

    /// Runs a cue again, and takes a sample of each of its moments.
    pub(super) fn replay<T: Send>(
        &self,
        cue: usize,
        sample: impl FnMut(&Frame<'_>) -> T + Send,
    ) -> Vec<T> {
        self.batch.trace(cue, sample).expect("the cue has run once already")
    }

    pub(super) fn cue_picture(&self, cue: usize) -> Picture {
        let start = self.batch.cue(cue).expect("each result has a cue");
        Picture::of(self.batch.cue_layer().catalog().form, &start)
    }

    pub(super) fn end_picture(&self, cue: usize) -> Picture {
        Picture::of(self.batch.answer_layer().catalog().form, &self.ends()[cue].state)
    }

    /// A few words about an end state.
    pub(super) fn caption(&self, end: &Recall) -> String {
        match (end.outcome, self.nearest_label(end)) {
            (Some(Outcome::Stored), Some(nearest)) => nearest.into(),
            (Some(Outcome::Inverse), Some(nearest)) => format!("inverse of {nearest}"),
            (Some(outcome), _) => outcome.to_string(),
            (None, _) => end.stop.to_string(),
        }
    }
}
