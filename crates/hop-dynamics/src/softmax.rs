//! Recall from a [`SoftmaxMemory`].

use std::ops::ControlFlow;

use hop_core::{
    Budget, Moment, Observer, Result, SoftmaxMemory, Status, TaskCounter, check, unobserved,
};
use ndarray::{Array1, ArrayView1, Axis, CowArray, Ix1};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::analysis::outcome::Outcome;
use crate::batch::run_batch;
use crate::run::{Process, Progress, Stop, run};

/// Two entries are the same if they differ by at most this share of their size. It is about ten
/// rounding errors of an `f32`.
const TOLERANCE: f64 = 1e-6;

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
    let (next, energy) = memory.update(cue)?;
    let mut iteration = Iteration {
        memory,
        clamped: clamp.then(|| cue.reborrow()),
        state: cue.to_owned(),
        energy,
        next,
        updates: 0,
    };
    let summary = run(&mut iteration, budget, observer);

    let Iteration { state, energy, .. } = iteration;
    let nearest = nearest_pattern(memory, state.view())?;
    let pattern = memory.patterns().index_axis_move(Axis(0), nearest);
    let outcome = if are_same(memory, state.view(), pattern) {
        Outcome::Stored
    } else if clamp {
        Outcome::Spurious
    } else {
        Outcome::Mixture
    };
    let overlap = cosine(state.view(), pattern)?;
    let sweeps = summary.steps;
    Ok(Retrieval { state, stop: summary.stop, energy, sweeps, nearest, overlap, outcome })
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
    run_batch(cues.len(), observer, |index, observer| {
        retrieve(memory, cues[index].view(), clamp, budget, observer)
    })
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
    let counter = TaskCounter::new(patterns.nrows(), observer);
    let stays = |pattern: ArrayView1<'_, f32>| {
        let (next, _energy) = memory.update(pattern)?;
        counter.finish_task()?;
        Ok(are_same(memory, pattern, next.view()))
    };
    patterns.outer_iter().into_par_iter().map(stays).collect()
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

fn nearest_pattern(memory: &SoftmaxMemory, state: ArrayView1<'_, f32>) -> Result<usize> {
    let distances = memory.squared_distances(state)?;
    let nearest = (0..distances.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b]));
    Ok(nearest.expect("a memory has at least one pattern"))
}

fn are_same(memory: &SoftmaxMemory, a: ArrayView1<'_, f32>, b: ArrayView1<'_, f32>) -> bool {
    // An entry near zero has no size to go by, so the width of a pattern's basin is added to it.
    let (low, high) = memory.range();
    let width = memory.beta().sqrt().recip().min(f64::from(high) - f64::from(low));
    let is_close =
        |(&a, &b): (&f32, &f32)| f64::from(a - b).abs() <= TOLERANCE * (f64::from(b).abs() + width);
    a.iter().zip(b).all(is_close)
}

/// A run in progress. An update gives a state's energy and its successor at once, so both are kept.
struct Iteration<'a> {
    memory: &'a SoftmaxMemory,
    /// The entries that never change, with NaN for the others.
    clamped: Option<ArrayView1<'a, f32>>,
    state: Array1<f32>,
    energy: f64,
    next: Array1<f32>,
    updates: u64,
}

impl Process for Iteration<'_> {
    fn step(&mut self, _: Progress) -> Option<Stop> {
        self.updates += 1;
        if let Some(clamped) = self.clamped {
            for (next, &held) in self.next.iter_mut().zip(clamped) {
                if !held.is_nan() {
                    *next = held;
                }
            }
        }
        if are_same(self.memory, self.state.view(), self.next.view()) {
            self.state.assign(&self.next);
            return Some(Stop::FixedPoint);
        }
        let Ok((after_next, energy)) = self.memory.update(self.next.view()) else {
            return Some(Stop::Failed);
        };
        self.state = std::mem::replace(&mut self.next, after_next);
        self.energy = energy;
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
        self.energy
    }

    fn values(&self) -> CowArray<'_, f64, Ix1> {
        self.state.mapv(f64::from).into()
    }
}
