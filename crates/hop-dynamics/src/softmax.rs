//! Recall from a [`SoftmaxMemory`].

use std::ops::ControlFlow;

use hop_core::{
    Budget, Moment, Observer, Result, SoftmaxMemory, SoftmaxUpdate, Status, check, unobserved,
};
use ndarray::{Array1, ArrayView1, Axis, CowArray, Ix1};
use serde::{Deserialize, Serialize};

use crate::analysis::outcome::Outcome;
use crate::batch::run_batch;
use crate::run::{Process, Progress, Stop, run};

/// Two entries are the same if they differ by at most this share of their size. It is about ten
/// rounding errors of an `f32`.
const TOLERANCE: f64 = 1e-6;

/// From this many states on, preparing the memory for batches pays.
const SMALLEST_BATCH: usize = 8;

/// The most states in a tile. More would no longer share the second-level cache.
const LARGEST_TILE: usize = 128;

/// The most products of entries in a tile's update, which keeps Ctrl-C prompt.
const TILE_WORK: usize = 1 << 30;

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
    /// The index of the nearest pattern.
    pub nearest: usize,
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
    let cues = [cue];
    Iteration::start_all(memory, &cues, clamp)?.swap_remove(0).finish(budget, observer)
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
        let iterations = Iteration::start_all(memory, tile, clamp)?;
        iterations.into_iter().map(|iteration| iteration.finish(budget, observer)).collect()
    })
}

/// Runs states in parallel, in tiles for each of which the patterns are read once.
fn in_tiles<T: Send>(
    memory: &SoftmaxMemory,
    states: &[ArrayView1<'_, f32>],
    observer: Observer<'_>,
    run_tile: impl Fn(&[ArrayView1<'_, f32>], Observer<'_>) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    if states.len() >= SMALLEST_BATCH {
        memory.prepare_for_batches();
    }
    let threads = rayon::current_num_threads();
    let largest = (TILE_WORK / memory.patterns().len()).clamp(SMALLEST_BATCH, LARGEST_TILE);
    let tile_count = states.len().div_ceil(largest).next_multiple_of(threads).max(1);
    let tiles: Vec<_> = states.chunks(states.len().div_ceil(tile_count).max(1)).collect();
    let results =
        run_batch(tiles.len(), observer, |tile, observer| run_tile(tiles[tile], observer))?;
    Ok(results.into_iter().flatten().collect())
}

/// For each pattern, whether it is a fixed point.
pub fn stable(memory: &SoftmaxMemory) -> Vec<bool> {
    stable_observed(memory, &unobserved).expect("only an observer can make the check fail")
}

/// [`stable`], with an observer that sees the progress and can cancel.
///
/// # Errors
/// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks.
pub fn stable_observed(memory: &SoftmaxMemory, observer: Observer<'_>) -> Result<Vec<bool>> {
    let patterns = memory.patterns();
    if memory.separates() {
        return Ok(vec![true; patterns.nrows()]);
    }
    let patterns: Vec<ArrayView1<'_, f32>> = patterns.into_outer_iter().collect();
    in_tiles(memory, &patterns, observer, |tile, _| {
        let updates = memory.update_all(tile)?;
        Ok(tile
            .iter()
            .zip(updates)
            .map(|(&pattern, update)| are_same(memory, pattern, update.next.view()))
            .collect())
    })
}

/// The cosine between two vectors, over the entries that both know. It is 1 if both are zero.
///
/// # Errors
/// If their lengths differ.
pub fn cosine(a: ArrayView1<'_, f32>, b: ArrayView1<'_, f32>) -> Result<f64> {
    check::size("entries in the other vector", a.len(), b.len())?;
    let mut product = 0.0;
    let mut a_squared = 0.0;
    let mut b_squared = 0.0;
    for (&a, &b) in a.iter().zip(b) {
        let a = f64::from(a);
        let b = f64::from(b);
        if !(a + b).is_nan() {
            product += a * b;
            a_squared += a * a;
            b_squared += b * b;
        }
    }
    if a_squared * b_squared > 0.0 {
        Ok(product / (a_squared * b_squared).sqrt())
    } else if a_squared == b_squared {
        Ok(1.0)
    } else {
        Ok(0.0)
    }
}

fn are_same(memory: &SoftmaxMemory, a: ArrayView1<'_, f32>, b: ArrayView1<'_, f32>) -> bool {
    if a == b {
        return true;
    }
    // An entry near zero has no size to go by, so the width of a pattern's basin is added to it.
    let (low, high) = memory.range();
    let width = memory.beta().sqrt().recip().min(f64::from(high) - f64::from(low));
    let is_close =
        |(&a, &b): (&f32, &f32)| f64::from(a - b).abs() <= TOLERANCE * (f64::from(b).abs() + width);
    a.iter().zip(b).all(is_close)
}

/// A run in progress. An update gives a state's energy and its successor at once, so it is kept.
struct Iteration<'a> {
    memory: &'a SoftmaxMemory,
    /// The entries that never change, with NaN for the others.
    clamped: Option<ArrayView1<'a, f32>>,
    state: Array1<f32>,
    /// The update of the state, whose successor has the clamped entries in place.
    update: SoftmaxUpdate,
    /// The update of that successor, if it was made ahead.
    upcoming: Option<SoftmaxUpdate>,
    updates: u64,
}

impl<'a> Iteration<'a> {
    /// Most runs end after two updates, so those are made for all the cues together.
    fn start_all(
        memory: &'a SoftmaxMemory,
        cues: &'a [ArrayView1<'_, f32>],
        clamp: bool,
    ) -> Result<Vec<Self>> {
        let mut iterations = Vec::with_capacity(cues.len());
        for (cue, update) in cues.iter().zip(memory.update_all(cues)?) {
            let clamped = clamp.then(|| cue.view());
            let mut iteration =
                Self { memory, clamped, state: cue.to_owned(), update, upcoming: None, updates: 0 };
            iteration.apply_clamp();
            iteration.upcoming =
                memory.update_nearby(iteration.update.next.view(), &iteration.update);
            iterations.push(iteration);
        }
        let far: Vec<&mut Self> = iterations
            .iter_mut()
            .filter(|run| run.upcoming.is_none() && !run.is_at_rest())
            .collect();
        let successors: Vec<_> = far.iter().map(|run| run.update.next.view()).collect();
        let updates = memory.update_all(&successors)?;
        for (run, update) in far.into_iter().zip(updates) {
            run.upcoming = Some(update);
        }
        Ok(iterations)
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

    fn is_at_rest(&self) -> bool {
        are_same(self.memory, self.state.view(), self.update.next.view())
    }

    fn next_update(&mut self) -> Result<SoftmaxUpdate> {
        let next = self.update.next.view();
        match self.upcoming.take().or_else(|| self.memory.update_nearby(next, &self.update)) {
            Some(update) => Ok(update),
            None => Ok(self.memory.update_all(&[next])?.swap_remove(0)),
        }
    }

    fn finish(mut self, budget: Budget, observer: Observer<'_>) -> Result<Retrieval> {
        let summary = run(&mut self, budget, observer);
        let Self { memory, state, update: SoftmaxUpdate { energy, nearest, .. }, .. } = self;
        let pattern = memory.patterns().index_axis_move(Axis(0), nearest);
        let outcome = if are_same(memory, state.view(), pattern) {
            Outcome::Stored
        } else if self.clamped.is_some() {
            Outcome::Spurious
        } else {
            Outcome::Mixture
        };
        let overlap = if state == pattern { 1.0 } else { cosine(state.view(), pattern)? };
        let sweeps = summary.steps;
        Ok(Retrieval { state, stop: summary.stop, energy, sweeps, nearest, overlap, outcome })
    }
}

impl Process for Iteration<'_> {
    fn step(&mut self, _: Progress) -> Option<Stop> {
        self.updates += 1;
        if self.is_at_rest() {
            self.state.assign(&self.update.next);
            return Some(Stop::FixedPoint);
        }
        let Ok(update) = self.next_update() else { return Some(Stop::Failed) };
        self.state = std::mem::replace(&mut self.update, update).next;
        self.apply_clamp();
        None
    }

    fn report(&self, progress: Progress, observer: Observer<'_>) -> ControlFlow<()> {
        observer(Status::new(progress.fraction).with_moment(self))
    }
}

impl Moment for Iteration<'_> {
    fn time(&self) -> f64 {
        self.updates as f64
    }

    fn energy(&self) -> f64 {
        self.update.energy
    }

    fn values(&self) -> CowArray<'_, f64, Ix1> {
        self.state.mapv(f64::from).into()
    }
}
