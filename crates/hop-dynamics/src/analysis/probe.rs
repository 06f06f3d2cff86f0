//! Asking a memory to repair a noisy pattern, and scoring the answers.

use hop_core::{Cue, Memory, Random, Result};
use serde::{Deserialize, Serialize};

use crate::{Settings, recall_any};

/// Something that can be asked to repair a noisy copy of one of its patterns.
pub trait Probe: Sync {
    /// The number of patterns.
    fn count(&self) -> usize;

    /// Adds noise to a pattern and recalls it. Returns the overlap of the result with the pattern,
    /// which is exactly 1 only for the pattern itself.
    fn probe(
        &self,
        pattern: usize,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
    ) -> Result<f64>;
}

/// The error for an index past the last pattern.
#[doc(hidden)]
pub fn no_such_pattern() -> hop_core::Error {
    hop_core::Error::Invalid("there is no pattern with that index".into())
}

impl Probe for Memory {
    fn count(&self) -> usize {
        self.patterns().count()
    }

    fn probe(
        &self,
        pattern: usize,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
    ) -> Result<f64> {
        let pattern = self.patterns().get(pattern).ok_or_else(no_such_pattern)?;
        let cue = Cue::from(pattern.clone()).with_noise(noise, random)?;
        let results =
            recall_any(self.network(), &[cue], &Settings { seed: random.bits(), ..*settings })?;
        results[0].state.overlap(&pattern)
    }
}

impl Probe for hop_core::SoftmaxMemory {
    fn count(&self) -> usize {
        self.patterns().nrows()
    }

    fn probe(
        &self,
        pattern: usize,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
    ) -> Result<f64> {
        let patterns = self.patterns();
        let pattern = patterns.outer_iter().nth(pattern).ok_or_else(no_such_pattern)?;
        let cue = self.with_noise(pattern.to_owned(), noise, random)?;
        let end =
            crate::softmax::retrieve(self, cue.view(), false, settings.budget, &crate::unobserved)?;
        let exact = end.outcome == super::Outcome::Stored && patterns.row(end.nearest) == pattern;
        Ok(if exact {
            1.0
        } else {
            crate::softmax::cosine(end.state.view(), pattern)?.min(1.0_f64.next_down())
        })
    }
}

/// The results of some probes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// The mean overlap with the pattern.
    pub mean_overlap: f64,
    /// The standard error of that mean.
    pub overlap_error: f64,
    /// The share of probes that came back exactly.
    pub exact: f64,
    /// The standard error of that share.
    pub exact_error: f64,
}

impl Score {
    pub(super) fn of(overlaps: &[f64]) -> Self {
        let overlaps = ndarray::aview1(overlaps);
        let hits = overlaps.mapv(|overlap| f64::from(u8::from(overlap == 1.0)));
        let count = overlaps.len() as f64;
        let error =
            |values: ndarray::ArrayView1<'_, f64>| values.std(0.0) / (count - 1.0).max(1.0).sqrt();
        Self {
            mean_overlap: overlaps.sum() / count,
            overlap_error: error(overlaps),
            exact: hits.sum() / count,
            exact_error: error(hits.view()),
        }
    }
}
