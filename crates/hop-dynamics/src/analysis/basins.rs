//! Recall against noise.

use hop_core::{Cue, Memory, Random, Result, State, check};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Settings, recall_all};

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

/// The overlap `a·b / N` of two states.
pub fn overlap(a: &State, b: &State) -> f64 {
    1.0 - 2.0 * a.distance(b) as f64 / a.len() as f64
}

/// The error for an index past the last pattern.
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
            recall_all(self.network(), &[cue], &Settings { seed: random.bits(), ..*settings })?;
        Ok(overlap(&results[0].state, &pattern))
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
            crate::softmax::retrieve(self, cue.view(), false, settings.limits(), |_, _, _| ())?;
        let exact = end.stored && patterns.row(end.nearest) == pattern;
        Ok(if exact {
            1.0
        } else {
            crate::softmax::cosine(end.state.view(), pattern).min(1.0_f64.next_down())
        })
    }
}

/// The results of some probes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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

/// Scores `trials` probes for each pattern (the outer list) at each level of noise.
pub fn basins(
    memory: &dyn Probe,
    noises: &[f64],
    trials: usize,
    settings: &Settings,
) -> Result<Vec<Vec<Score>>> {
    check::that(trials > 0, "there must be at least one trial")?;
    let score = |pattern: usize, noise: f64| {
        let stream = Random::new(settings.seed).task(pattern);
        let probe = |trial| memory.probe(pattern, noise, settings, &mut stream.task(trial));
        Ok(Score::of(&(0..trials).into_par_iter().map(probe).collect::<Result<Vec<_>>>()?))
    };
    (0..memory.count())
        .into_par_iter()
        .map(|pattern| noises.iter().map(|&noise| score(pattern, noise)).collect())
        .collect()
}
