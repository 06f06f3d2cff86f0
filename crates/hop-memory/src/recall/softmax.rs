//! Runs of softmax memory.

use hop_core::{Budget, Moment, Observer, Share, SoftmaxMemory, Status, check, unobserved};
use hop_dynamics::analysis::{Classification, Outcome, Part};
use hop_dynamics::softmax::{Retrieval, cosine, rank_batch, retrieve, retrieve_batch};
use ndarray::Array1;
use rayon::prelude::*;

use super::cues::{Cues, Labelled, noise_stream};
use super::result::{Ranked, Recall, Recalled};
use super::runs::{Runs, run_and_describe};
use super::settings::RecallSettings;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::neurons::Neurons;
use crate::shades::Shades;

/// The most parts of a blend that are named.
const MOST_PARTS: usize = 5;

/// The least weight of a pattern that is named as part of a blend.
const LEAST_PART: f64 = 0.05;

pub(super) struct SoftmaxRuns {
    pub(super) memory: SoftmaxMemory,
    pub(super) top: Option<usize>,
    pub(super) near: f64,
    pub(super) cues: Vec<Array1<f32>>,
    pub(super) clamp: bool,
    pub(super) budget: Budget,
}

/// The cues as real values on the memory's scale, with their mask and noise.
pub(super) fn prepare_reals(
    cues: Cues,
    memory: &SoftmaxMemory,
    catalog: &Catalog,
    settings: &RecallSettings,
) -> Result<Labelled<Array1<f32>>> {
    let patterns = memory.patterns();
    let mut reals = match cues {
        Cues::Stored => {
            let rows = patterns.outer_iter().map(|row| row.to_owned());
            catalog.labels.iter().cloned().zip(rows).collect()
        }
        Cues::Values(values) => values.map(|cue| cue.mapv(|value| value as f32)),
        Cues::Reals(reals) => reals,
        Cues::Word(_) => return Err(Error::NotWords),
        Cues::Bits(_) | Cues::Outputs(_) => {
            return Err(Error::invalid("softmax memory takes its cues as values"));
        }
    };
    for (index, cue) in reals.cues.iter_mut().enumerate() {
        check::size("entries in the cue", patterns.ncols(), cue.len())?;
        if catalog.form.size().is_some() {
            let pixels = cue.iter().copied().map(f64::from);
            Shades::of(memory).check("cue", &reals.labels[index], pixels)?;
        }
        if let Some(mask) = &settings.mask {
            check::size("neurons in the mask", cue.len(), mask.len())?;
            for entry in mask.ones() {
                cue[entry] = settings.fill.map_or(f32::NAN, |fill| fill as f32);
            }
        }
        let random = &mut noise_stream(settings.seed, index);
        if let Some(noise) = settings.noise {
            *cue = memory.with_noise(std::mem::take(cue), noise, random)?;
        }
        if let Some(deviation) = settings.gaussian {
            *cue = SoftmaxMemory::with_gaussian_noise(std::mem::take(cue), deviation, random)?;
        }
    }
    Ok(reals)
}

impl SoftmaxRuns {
    fn neurons_of(&self, values: Array1<f32>) -> Neurons {
        Neurons::Reals { values, shades: Shades::of(&self.memory) }
    }

    /// Unrelated pictures can have a high cosine, so a near pattern must have the weight too.
    fn describe(&self, end: Retrieval) -> Recall {
        let is_near = end.outcome != Outcome::Stored && end.overlap.min(end.weight) >= self.near;
        let outcome = if is_near { Outcome::Near } else { end.outcome };
        let class = Classification { outcome, nearest: end.nearest, overlap: end.overlap };
        Recall::new(self.neurons_of(end.state), end.stop, end.energy, end.sweeps).classed(class)
    }

    /// Adds what the results of these cues say about the patterns.
    fn compare(
        &self,
        cues: &[Array1<f32>],
        results: &mut [Recall],
        observer: Observer<'_>,
    ) -> Result<()> {
        results.par_iter_mut().zip(cues).try_for_each(|(result, cue)| {
            let nearest = result.nearest.expect("a real state has a nearest pattern");
            result.similarity = Some(self.memory.similarity_to(nearest, cue.view())?);
            Ok::<(), Error>(())
        })?;
        if let Some(count) = self.top {
            let cues: Vec<_> = cues.iter().map(|cue| cue.view()).collect();
            let ranked = |share: Share| Ranked {
                pattern: share.pattern,
                similarity: share.similarity,
                weight: Some(share.weight),
            };
            let rankings = rank_batch(&self.memory, &cues, count, observer)?;
            for (result, ranking) in results.iter_mut().zip(rankings) {
                result.top = ranking.into_iter().map(ranked).collect();
            }
        }

        let mut blends = Vec::new();
        let mut lists = Vec::new();
        for Recall { state, outcome, parts, .. } in results {
            if let (Neurons::Reals { values, .. }, Some(Outcome::Mixture)) = (&*state, outcome) {
                blends.push(values.view());
                lists.push(parts);
            }
        }
        let rankings = rank_batch(&self.memory, &blends, MOST_PARTS, observer)?;
        for (parts, ranking) in lists.into_iter().zip(rankings) {
            let heavy = ranking.into_iter().filter(|share| share.weight >= LEAST_PART);
            parts.extend(heavy.map(|share| Part { pattern: share.pattern, weight: share.weight }));
        }
        Ok(())
    }
}

/// A softmax run is in `f32`, so nothing is lost.
fn state_at(moment: &dyn Moment) -> Array1<f32> {
    moment.values().mapv(|value| value as f32)
}

impl Runs for SoftmaxRuns {
    fn run(&self, observer: Observer<'_>) -> Result<Recalled> {
        let run = || retrieve_batch(&self.memory, &self.cues, self.clamp, self.budget, observer);
        let mut recalled = run_and_describe(run, |end| self.describe(end))?;
        self.compare(&self.cues, &mut recalled.results, &|_| observer(Status::new(1.0)))?;
        Ok(recalled)
    }

    fn watch(&self, index: usize, observer: Observer<'_>) -> Result<Recall> {
        let cue = self.cues[index].view();
        let mut result =
            self.describe(retrieve(&self.memory, cue, self.clamp, self.budget, observer)?);
        self.compare(&self.cues[index..=index], std::slice::from_mut(&mut result), &unobserved)?;
        Ok(result)
    }

    fn start(&self, index: usize) -> Neurons {
        self.neurons_of(self.cues[index].clone())
    }

    fn neurons(&self, moment: &dyn Moment) -> Neurons {
        self.neurons_of(state_at(moment))
    }

    /// An unknown entry adds nothing to an overlap, as with bits.
    fn overlaps(&self, moment: &dyn Moment) -> Vec<f64> {
        let state = state_at(moment).mapv_into(|entry| if entry.is_nan() { 0.0 } else { entry });
        let overlap =
            |pattern| cosine(state.view(), pattern).expect("a state is as long as a pattern");
        self.memory.patterns().into_outer_iter().map(overlap).collect()
    }
}
