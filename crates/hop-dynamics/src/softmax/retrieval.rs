//! Updating real vectors until they rest.

use std::ops::ControlFlow;

use hop_core::{Budget, Moment, Observer, Result, SoftmaxMemory, SoftmaxUpdate, Status};
use ndarray::{Array1, ArrayView1, Axis, CowArray, Ix1};
use serde::{Deserialize, Serialize};

use super::likeness::{are_equal, are_same, cosine, squared_distance};
use super::tiles::in_tiles;
use crate::analysis::outcome::{Outcome, Part};
use crate::run::{AUTO_STEPS, Progress, RunControl, Stop};

/// Where a run on real vectors ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Retrieval {
    /// The last state.
    pub state: Array1<f32>,
    /// Why the run stopped.
    pub stop: Stop,
    /// The energy of the last state.
    pub energy: f64,
    /// Updates run.
    pub sweeps: u64,
    /// The index of the most similar pattern, or of the one that the last update chose if the state
    /// is closer to that. They differ where a pattern is more like another than like itself, as
    /// under the dot product.
    pub nearest: usize,
    /// The weight that the pattern had in that update.
    pub weight: f64,
    /// The cosine between the state and that pattern.
    pub overlap: f64,
    /// `Stored` for that pattern, `Mixture` for a blend, and `Spurious` if a clamp holds it away from both.
    pub outcome: Outcome,
}

/// Updates a cue, whose unknown entries are NaN, until it rests. `clamp` holds the known entries.
///
/// The observer sees the cue and every update, and can stop the run.
///
/// ```
/// use hop_dynamics::ndarray::array;
/// use hop_dynamics::{Budget, SoftmaxMemory, softmax, unobserved};
///
/// let memory = SoftmaxMemory::new(array![[0.1, 0.2], [0.9, 0.8]])?;
/// let cue = array![0.7, f32::NAN];
/// let end = softmax::retrieve(&memory, cue.view(), false, Budget::Auto, &unobserved)?;
/// assert_eq!(end.state, array![0.9, 0.8]);
/// # Ok::<(), hop_dynamics::Error>(())
/// ```
///
/// # Errors
/// If the cue is not as long as the patterns, or has an infinite entry.
pub fn retrieve(
    memory: &SoftmaxMemory,
    cue: ArrayView1<'_, f32>,
    clamp: bool,
    budget: Budget,
    observer: Observer<'_>,
) -> Result<Retrieval> {
    Ok(retrieve_in_step(memory, &[cue], clamp, budget, observer)?.swap_remove(0))
}

/// [`retrieve`] for many cues, in parallel. The observer is told the share of cues that are done.
///
/// # Errors
/// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks, and as for [`retrieve`].
pub fn retrieve_batch(
    memory: &SoftmaxMemory,
    cues: &[Array1<f32>],
    clamp: bool,
    budget: Budget,
    observer: Observer<'_>,
) -> Result<Vec<Retrieval>> {
    let cues: Vec<ArrayView1<'_, f32>> = cues.iter().map(|cue| cue.view()).collect();
    in_tiles(memory, &cues, observer, |tile, observer| {
        retrieve_in_step(memory, tile, clamp, budget, observer)
    })
}

/// Runs each cue until it needs all the patterns, and then makes those updates together.
fn retrieve_in_step(
    memory: &SoftmaxMemory,
    cues: &[ArrayView1<'_, f32>],
    clamp: bool,
    budget: Budget,
    observer: Observer<'_>,
) -> Result<Vec<Retrieval>> {
    let mut runs = Vec::with_capacity(cues.len());
    for (cue, update) in cues.iter().zip(memory.update_all(cues)?) {
        let control = RunControl::start(budget, AUTO_STEPS, observer);
        let clamped = clamp.then(|| cue.view());
        let state = cue.to_owned();
        let mut run =
            Iteration { memory, control, clamped, state, update, source: None, stop: None };
        run.apply_clamp();
        runs.push(run);
    }
    loop {
        runs.iter_mut().for_each(Iteration::advance);
        let waiting: Vec<_> = runs.iter_mut().filter(|run| run.stop.is_none()).collect();
        if waiting.is_empty() {
            return runs.into_iter().map(Iteration::result).collect();
        }
        let earlier: Vec<_> = waiting.iter().map(|run| &run.update).collect();
        let updates = memory.update_successors(&earlier)?;
        for (run, update) in waiting.into_iter().zip(updates) {
            run.move_on(update);
        }
    }
}

/// A run in progress. An update gives a state's energy and its successor at once, so it is kept.
struct Iteration<'a> {
    memory: &'a SoftmaxMemory,
    control: RunControl<'a>,
    /// The entries that never change, with NaN for the others.
    clamped: Option<ArrayView1<'a, f32>>,
    state: Array1<f32>,
    /// The update of the state, whose successor has the clamped entries in place.
    update: SoftmaxUpdate,
    /// The heaviest pattern in the update that gave the state.
    source: Option<Part>,
    stop: Option<Stop>,
}

fn heaviest(update: &SoftmaxUpdate) -> Part {
    Part { pattern: update.nearest, weight: update.nearest_weight() }
}

impl Iteration<'_> {
    /// Steps until the run stops, or its successor needs an update from all the patterns.
    fn advance(&mut self) {
        let mut ended = None;
        while self.stop.is_none() {
            let report = |progress: Progress, observer: Observer<'_>| {
                observer(Status::new(progress.fraction).with_moment(self))
            };
            if let ControlFlow::Break(stop) = self.control.check(ended, report) {
                self.stop = Some(stop);
                return;
            }
            self.control.count_step();
            let next = self.update.next.view();
            if are_same(self.memory, self.state.view(), next) {
                self.state.assign(&next);
                ended = Some(Stop::FixedPoint);
            } else if let Some(update) = self.memory.update_nearby(next, &self.update) {
                self.move_on(update);
            } else {
                return;
            }
        }
    }

    /// Moves to the successor, whose update this is.
    fn move_on(&mut self, update: SoftmaxUpdate) {
        self.source = Some(heaviest(&self.update));
        self.state = std::mem::replace(&mut self.update, update).next;
        self.apply_clamp();
    }

    fn apply_clamp(&mut self) {
        if let Some(clamped) = self.clamped {
            for (next, &held) in self.update.next.iter_mut().zip(clamped) {
                if !held.is_nan() {
                    *next = held;
                }
            }
        }
    }

    fn nearest(&self) -> Part {
        let most_similar = heaviest(&self.update);
        let distance = |part: Part| {
            squared_distance(self.state.view(), self.memory.patterns().row(part.pattern))
        };
        let is_no_farther = |&source: &Part| {
            source.pattern == most_similar.pattern || distance(source) < distance(most_similar)
        };
        self.source.filter(is_no_farther).unwrap_or(most_similar)
    }

    fn result(self) -> Result<Retrieval> {
        let Part { pattern: nearest, weight } = self.nearest();
        let Self { memory, state, update: SoftmaxUpdate { energy, .. }, .. } = self;
        let pattern = memory.patterns().index_axis_move(Axis(0), nearest);
        let is_pattern = are_equal(state.view(), pattern);
        let outcome = if is_pattern || are_same(memory, state.view(), pattern) {
            Outcome::Stored
        } else if self.clamped.is_some() {
            Outcome::Spurious
        } else {
            Outcome::Mixture
        };
        let overlap = if is_pattern { 1.0 } else { cosine(state.view(), pattern)? };
        let stop = self.stop.expect("the run has stopped");
        Ok(Retrieval {
            state,
            stop,
            energy,
            sweeps: self.control.steps(),
            nearest,
            weight,
            overlap,
            outcome,
        })
    }
}

impl Moment for Iteration<'_> {
    fn time(&self) -> f64 {
        self.control.steps() as f64
    }

    fn energy(&self) -> f64 {
        self.update.energy
    }

    fn values(&self) -> CowArray<'_, f64, Ix1> {
        self.state.mapv(f64::from).into()
    }
}
