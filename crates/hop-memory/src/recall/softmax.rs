//! Runs of softmax memory.

use hop_core::{Budget, Moment, Observer, SoftmaxMemory, check};
use hop_dynamics::analysis::Classification;
use hop_dynamics::softmax::{Retrieval, cosine, retrieve, retrieve_batch};
use ndarray::Array1;

use super::cues::{Cues, Labelled, noise_stream};
use super::result::{Recall, Recalled};
use super::runs::{Runs, run_and_describe};
use super::settings::RecallSettings;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::neurons::Neurons;
use crate::shades::Shades;

pub(super) struct SoftmaxRuns<'a> {
    pub(super) memory: &'a SoftmaxMemory,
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
        Cues::Word(_) => return Err(Error::NotWords),
        Cues::Bits(_) | Cues::Outputs(_) => {
            return Err(Error::invalid("softmax memory takes its cues as values"));
        }
    };
    for (index, cue) in reals.cues.iter_mut().enumerate() {
        check::size("entries in the cue", patterns.ncols(), cue.len())?;
        if catalog.form.size().is_some() {
            Shades::of(memory).check("cue", &reals.labels[index], cue.view())?;
        }
        if let Some(mask) = &settings.mask {
            check::size("neurons in the mask", cue.len(), mask.len())?;
            for entry in mask.ones() {
                cue[entry] = f32::NAN;
            }
        }
        if let Some(noise) = settings.noise {
            let random = &mut noise_stream(settings.seed, index);
            *cue = memory.with_noise(std::mem::take(cue), noise, random)?;
        }
    }
    Ok(reals)
}

impl SoftmaxRuns<'_> {
    fn neurons_of(&self, values: Array1<f32>) -> Neurons {
        Neurons::Reals { values, shades: Shades::of(self.memory) }
    }

    fn describe(&self, end: Retrieval) -> Recall {
        let class =
            Classification { outcome: end.outcome, nearest: end.nearest, overlap: end.overlap };
        Recall::new(self.neurons_of(end.state), end.stop, end.energy, end.sweeps)
            .classed(Some(class))
    }
}

/// A softmax run is in `f32`, so nothing is lost.
fn state_at(moment: &dyn Moment) -> Array1<f32> {
    moment.values().mapv(|value| value as f32)
}

impl Runs for SoftmaxRuns<'_> {
    fn run(&self, observer: Observer<'_>) -> Result<Recalled> {
        let run = || retrieve_batch(self.memory, &self.cues, self.clamp, self.budget, observer);
        run_and_describe(run, |end| self.describe(end))
    }

    fn watch(&self, index: usize, observer: Observer<'_>) -> Result<Recall> {
        let end =
            retrieve(self.memory, self.cues[index].view(), self.clamp, self.budget, observer)?;
        Ok(self.describe(end))
    }

    fn start(&self, index: usize) -> Neurons {
        self.neurons_of(self.cues[index].clone())
    }

    fn neurons(&self, moment: &dyn Moment) -> Neurons {
        self.neurons_of(state_at(moment))
    }

    fn overlaps(&self, moment: &dyn Moment) -> Vec<f64> {
        let state = state_at(moment);
        let overlap =
            |pattern| cosine(state.view(), pattern).expect("a state is as long as a pattern");
        self.memory.patterns().into_outer_iter().map(overlap).collect()
    }
}
