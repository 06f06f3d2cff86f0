//! What each kind of run gives to a batch.

use std::time::Instant;

use hop_core::{Moment, Observer, Spins, State};
use hop_dynamics::continuous::Circuit;
use ndarray::Array1;

use super::judge::Judge;
use super::result::{Recall, Recalled};
use crate::error::Result;
use crate::neurons::Neurons;
use crate::parallel::map_each;

/// Prepared cues on one kind of model. An index is always that of a cue, and a moment is of its run.
pub(super) trait Runs: Send + Sync {
    /// Runs every cue.
    fn run(&self, observer: Observer<'_>) -> Result<Recalled>;

    /// Runs one cue as [`Runs::run`] does, and shows its moments to the observer.
    fn watch(&self, index: usize, observer: Observer<'_>) -> Result<Recall>;

    /// Where a cue starts.
    fn start(&self, index: usize) -> Neurons;

    /// The cued layer at a moment.
    fn neurons(&self, moment: &dyn Moment) -> Neurons;

    /// The neurons of every layer at a moment, as numbers.
    fn values(&self, moment: &dyn Moment) -> Array1<f64> {
        self.neurons(moment).to_array()
    }

    /// The overlap with each stored pattern at a moment.
    fn overlaps(&self, moment: &dyn Moment) -> Vec<f64>;

    /// The circuit, if one runs.
    fn circuit(&self) -> Option<&Circuit<'_>> {
        None
    }
}

/// Times some runs, and then turns their ends into results.
pub(super) fn run_and_describe<End: Send>(
    run: impl FnOnce() -> hop_core::Result<Vec<End>>,
    describe: impl Fn(End) -> Recall + Send + Sync,
) -> Result<Recalled> {
    let start = Instant::now();
    let ends = run()?;
    let seconds = start.elapsed().as_secs_f64();
    Ok(Recalled { results: map_each(ends, describe), seconds, accuracy: None, caveats: Vec::new() })
}

/// [`run_and_describe`], which also compares the end states with the patterns, if there are any.
pub(super) fn run_and_judge<End: Send>(
    run: impl FnOnce() -> hop_core::Result<Vec<End>>,
    describe: impl Fn(End) -> Recall + Send + Sync,
    judge: Option<&Judge<'_>>,
    start_of: impl Fn(usize) -> Spins + Sync,
    state_of: impl Fn(&End) -> State,
    observer: Observer<'_>,
) -> Result<Recalled> {
    let mut states = Vec::new();
    let run_and_keep_states = || run().inspect(|ends| states.extend(ends.iter().map(state_of)));
    let mut recalled = run_and_describe(run_and_keep_states, describe)?;
    if let Some(judge) = judge {
        recalled.results = judge.judge_all(recalled.results, start_of, &states, observer)?;
    }
    Ok(recalled)
}

/// The spins of a moment of a discrete run.
pub(super) fn spins_of(moment: &dyn Moment) -> &Spins {
    moment.spins().expect("a discrete run has spins")
}
