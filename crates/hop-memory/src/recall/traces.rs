//! Every state and every overlap of some runs, as arrays.

use ndarray::{Array1, Array2, Array3, Axis, aview1};

use super::batch::{Batch, Frame};
use super::result::Recalled;
use crate::error::Result;
use crate::neurons::Neurons;

/// Runs over time. The first axis is the cue, and the second the step, from the cue itself on.
///
/// A run that ends before the longest repeats its last step.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Traces {
    /// The time: sweeps, or the circuit's own.
    pub times: Array2<f64>,
    /// The energy.
    pub energies: Array2<f64>,
    /// The overlap with each stored pattern or pair.
    pub overlaps: Array3<f64>,
    /// The neurons of every layer, with NaN for an unknown one.
    pub states: Array3<f64>,
}

struct Step {
    time: f64,
    energy: f64,
    overlaps: Vec<f64>,
    state: Array1<f64>,
}

impl Batch<'_> {
    /// The cued layer after each whole step of one cue's run.
    ///
    /// # Errors
    /// As for [`Batch::watch`].
    pub fn steps(&self, index: usize) -> Result<Vec<Neurons>> {
        let moments = self.trace(index, |now| (!now.is_inside_sweep()).then(|| now.neurons()))?;
        Ok(moments.into_iter().flatten().skip(1).collect())
    }

    /// What a batch leaves behind, with a label for each: its end states, or for a sequence the
    /// state after each step of each cue.
    ///
    /// # Errors
    /// As for [`Batch::watch`].
    pub fn outputs(&self, recalled: &Recalled) -> Result<(Vec<String>, Vec<Neurons>)> {
        if !self.is_sequence() {
            return Ok(recalled
                .results
                .iter()
                .map(|end| (end.cue.clone(), end.state.clone()))
                .unzip());
        }
        let mut labels = Vec::new();
        let mut states = Vec::new();
        for (index, cue) in self.labels().iter().enumerate() {
            let steps = self.steps(index)?;
            labels.extend((1..=steps.len()).map(|step| format!("{cue} step {step}")));
            states.extend(steps);
        }
        Ok((labels, states))
    }

    /// About how many bytes it takes to write [`Batch::outputs`] for a sequence.
    pub fn bytes_to_play(&self, recalled: &Recalled) -> u64 {
        let steps = recalled.results.iter().map(|end| end.sweeps).sum::<u64>();
        if self.is_sequence() { steps.saturating_mul(2 * self.neurons() as u64) } else { 0 }
    }

    /// Runs every cue again, and records each whole step.
    ///
    /// ```
    /// use hop_memory::{Cues, Model, Patterns, Random, RecallSettings, Rule, unobserved};
    ///
    /// let patterns = Patterns::random(3, 200, &mut Random::new(0))?;
    /// let model = Model::store(patterns, &Rule::Hebb.into(), &unobserved)?.model;
    /// let settings = RecallSettings { noise: Some(0.1), ..Default::default() };
    /// let traces = model.prepare(Cues::Stored, &settings)?.traces()?;
    /// assert_eq!((traces.overlaps[[2, 0, 2]], traces.overlaps[[2, 1, 2]]), (0.8, 1.0));
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Batch::watch`].
    pub fn traces(&self) -> Result<Traces> {
        let record = |now: &Frame<'_>| {
            (!now.is_inside_sweep()).then(|| Step {
                time: now.time(),
                energy: now.energy(),
                overlaps: now.overlaps(),
                state: now.values(),
            })
        };
        let mut runs: Vec<Vec<Step>> = Vec::new();
        for index in 0..self.labels().len() {
            runs.push(self.trace(index, record)?.into_iter().flatten().collect());
        }
        let cues = runs.len();
        let steps = runs.iter().map(Vec::len).max().unwrap_or(0);
        let mut traces = Traces {
            times: Array2::zeros((cues, steps)),
            energies: Array2::zeros((cues, steps)),
            overlaps: Array3::zeros((cues, steps, self.cue_layer().count())),
            states: Array3::zeros((cues, steps, self.neurons())),
        };
        for (cue, run) in runs.into_iter().enumerate() {
            for place in 0..steps {
                let step = &run[place.min(run.len() - 1)];
                traces.times[[cue, place]] = step.time;
                traces.energies[[cue, place]] = step.energy;
                let mut overlaps = traces.overlaps.index_axis_mut(Axis(0), cue);
                overlaps.row_mut(place).assign(&aview1(&step.overlaps));
                traces.states.index_axis_mut(Axis(0), cue).row_mut(place).assign(&step.state);
            }
        }
        Ok(traces)
    }

    /// About how many bytes [`Batch::traces`] takes, given the batch's results.
    pub fn bytes_to_trace(&self, recalled: &Recalled) -> u64 {
        let steps = recalled.results.iter().map(|result| result.sweeps + 1).max().unwrap_or(0);
        // Each number is held as it is recorded, and in its array.
        let step = 2 * size_of::<f64>() * (self.neurons() + self.cue_layer().count());
        steps.saturating_mul(recalled.results.len() as u64).saturating_mul(step as u64)
    }
}
