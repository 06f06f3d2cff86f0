//! Prepared cues, to run together or to watch one at a time.

use std::ops::ControlFlow;
use std::sync::Mutex;

use hop_core::{Moment, Observer};
use hop_dynamics::continuous::Circuit;
use ndarray::Array1;

use super::accuracy::Answers;
use super::result::{Recall, Recalled};
use super::runs::Runs;
use crate::catalog::Form;
use crate::caveat::Caveat;
use crate::error::{Error, Result};
use crate::layer::Layer;
use crate::neurons::Neurons;
use crate::words;

/// Cues that [`Model::prepare`](crate::Model::prepare) has made ready to run.
///
/// A cue's run is the same whether it is watched or run with the others.
pub struct Batch<'a> {
    pub(super) labels: Vec<String>,
    pub(super) neurons: usize,
    pub(super) cue_layer: Layer<'a>,
    pub(super) answer_layer: Layer<'a>,
    pub(super) is_sequence: bool,
    pub(super) answers: Answers,
    pub(super) caveats: Vec<Caveat>,
    pub(super) runs: Box<dyn Runs + 'a>,
}

impl<'a> Batch<'a> {
    /// The labels of the cues.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The neurons of all layers together.
    pub fn neurons(&self) -> usize {
        self.neurons
    }

    /// The layer that the cues are for.
    pub fn cue_layer(&self) -> &Layer<'a> {
        &self.cue_layer
    }

    /// The layer that the results are of. Only in a BAM is it another than the cues'.
    pub fn answer_layer(&self) -> &Layer<'a> {
        &self.answer_layer
    }

    /// Whether the runs play a sequence.
    pub fn is_sequence(&self) -> bool {
        self.is_sequence
    }

    /// What the user may not have meant by these cues and settings.
    pub fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    /// The circuit, if one runs.
    pub fn circuit(&self) -> Option<&Circuit<'_>> {
        self.runs.circuit()
    }

    /// The cue with this index, after its mask and noise.
    ///
    /// # Errors
    /// If there is no such cue.
    pub fn cue(&self, index: usize) -> Result<Neurons> {
        self.check_index(index)?;
        Ok(self.runs.start(index))
    }

    /// Runs all cues in parallel. The observer is told the share of them that are done.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if the observer breaks. Also if a setting or a cue is out of range.
    pub fn run(&self, observer: Observer<'_>) -> Result<Recalled> {
        let mut recalled = self.runs.run(observer)?;
        for (index, result) in recalled.results.iter_mut().enumerate() {
            self.add_names(index, result);
        }
        let labels = &self.cue_layer.catalog().labels;
        recalled.accuracy = self.answers.accuracy(&recalled.results, labels);
        recalled.caveats.clone_from(&self.caveats);
        Ok(recalled)
    }

    /// Runs one cue, and shows each of its moments to the observer.
    ///
    /// If the observer breaks, the result is the state so far, with [`Stop::Interrupted`](crate::Stop::Interrupted).
    ///
    /// # Errors
    /// If there is no such cue, or a setting or the cue is out of range.
    pub fn watch(&self, index: usize, observer: Observer<'_>) -> Result<Recall> {
        self.check_index(index)?;
        let mut result = self.runs.watch(index, observer)?;
        self.add_names(index, &mut result);
        Ok(result)
    }

    /// Runs one cue, and collects what `sample` takes from each of its moments.
    ///
    /// ```
    /// use hop_memory::{Cues, Model, Patterns, Random, RecallSettings, Rule, unobserved};
    ///
    /// let patterns = Patterns::random(3, 200, &mut Random::new(0))?;
    /// let model = Model::store(patterns, &Rule::Hebb.into(), &unobserved)?.model;
    /// let settings = RecallSettings { noise: Some(0.25), ..Default::default() };
    /// let overlaps = model.prepare(Cues::Stored, &settings)?.trace(1, |now| now.overlaps()[1])?;
    /// assert_eq!((overlaps.first(), overlaps.last()), (Some(&0.5), Some(&1.0)));
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Batch::watch`].
    pub fn trace<T: Send>(
        &self,
        index: usize,
        mut sample: impl FnMut(&Frame<'_>) -> T + Send,
    ) -> Result<Vec<T>> {
        let mut samples = Vec::new();
        // An observer may be called from any thread, so it cannot change anything without a lock.
        let record = Mutex::new(|frame: &Frame<'_>| samples.push(sample(frame)));
        self.watch(index, &|status| {
            if let Some(moment) = status.moment {
                let mut record = record.lock().expect("a panic would have ended the run");
                record(&Frame { runs: self.runs.as_ref(), moment });
            }
            ControlFlow::Continue(())
        })?;
        Ok(samples)
    }

    fn check_index(&self, index: usize) -> Result<()> {
        if index < self.labels.len() {
            Ok(())
        } else {
            Err(Error::Core(hop_core::Error::NoSuch { what: "cue", index }))
        }
    }

    fn add_names(&self, index: usize, result: &mut Recall) {
        result.cue.clone_from(&self.labels[index]);
        if self.answer_layer.catalog().form == Form::Words {
            result.word = result.state.bits().as_ref().map(words::decode);
        }
    }
}

/// How near a state is to a stored pattern.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Near {
    /// The pattern's index.
    pub pattern: usize,
    /// The overlap with it, from -1 to 1.
    pub overlap: f64,
}

/// A moment of a run, seen with the model's patterns. Nothing is computed until it is asked for.
pub struct Frame<'a> {
    runs: &'a dyn Runs,
    moment: &'a dyn Moment,
}

impl Frame<'_> {
    /// The time since the cue: in sweeps, or in the circuit's own time.
    pub fn time(&self) -> f64 {
        self.moment.time()
    }

    /// Whether the moment falls inside an asynchronous sweep, rather than at the end of a step.
    pub fn is_inside_sweep(&self) -> bool {
        self.runs.circuit().is_none() && self.time().fract() != 0.0
    }

    /// The energy.
    pub fn energy(&self) -> f64 {
        self.moment.energy()
    }

    /// The overlap with each stored pattern or pair, from -1 to 1.
    pub fn overlaps(&self) -> Vec<f64> {
        self.runs.overlaps(self.moment)
    }

    /// The stored patterns, nearest first. An inverse is as near as its pattern, but loses a tie.
    pub fn nearest(&self) -> Vec<Near> {
        let near = |(pattern, overlap)| Near { pattern, overlap };
        let mut all: Vec<Near> = self.overlaps().into_iter().enumerate().map(near).collect();
        all.sort_by(|a, b| {
            let by_size = b.overlap.abs().total_cmp(&a.overlap.abs());
            by_size.then(b.overlap.total_cmp(&a.overlap))
        });
        all
    }

    /// The layer that was cued.
    pub fn neurons(&self) -> Neurons {
        self.runs.neurons(self.moment)
    }

    /// The neurons of every layer as numbers, with NaN for an unknown one.
    pub fn values(&self) -> Array1<f64> {
        self.runs.values(self.moment)
    }
}
