//! Recall from a [`SoftmaxMemory`].

use std::ops::ControlFlow;

use hop_core::{Budget, Moment, Observer, Result, SoftmaxMemory, Status, check, unobserved};
use ndarray::{Array1, ArrayView1, CowArray, Ix1};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::analysis::Outcome;
use crate::{Process, Progress, Stop, run};

/// Two entries are the same when they differ by no more than this share of their size.
const SAME: f64 = 1e-6;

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

struct Iteration<'a> {
    memory: &'a SoftmaxMemory,
    /// The entries that never change; NaN elsewhere.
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
            self.next.zip_mut_with(&clamped, |next, &held| {
                *next = if held.is_nan() { *next } else { held }
            });
        }
        if same(self.memory, self.state.view(), self.next.view()) {
            self.state.assign(&self.next);
            return Some(Stop::FixedPoint);
        }
        let Ok((next, energy)) = self.memory.update(self.next.view()) else {
            return Some(Stop::Failed);
        };
        (self.state, self.energy) = (std::mem::replace(&mut self.next, next), energy);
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

/// Near zero, the width of a pattern's well stands in for an entry's size.
fn same(memory: &SoftmaxMemory, a: ArrayView1<'_, f32>, b: ArrayView1<'_, f32>) -> bool {
    let (low, high) = memory.range();
    let width = memory.beta().sqrt().recip().min(f64::from(high) - f64::from(low));
    a.iter().zip(b).all(|(&a, &b)| f64::from(a - b).abs() <= SAME * (f64::from(b).abs() + width))
}

/// Updates a cue, whose unknown entries are NaN, until it rests; `clamp` holds the known entries.
///
/// The observer sees the cue and every update.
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
    let distances = memory.squared_distances(state.view())?;
    let nearest =
        (0..distances.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(0);
    let pattern = memory.patterns().index_axis_move(ndarray::Axis(0), nearest);
    let outcome = match (same(memory, state.view(), pattern), clamp) {
        (true, _) => Outcome::Stored,
        (false, true) => Outcome::Spurious,
        (false, false) => Outcome::Mixture,
    };
    let overlap = cosine(state.view(), pattern)?;
    Ok(Retrieval {
        state,
        stop: summary.stop,
        energy,
        sweeps: summary.steps,
        nearest,
        overlap,
        outcome,
    })
}

/// The cosine between two vectors over their known entries; 1 if both are zero.
pub fn cosine(a: ArrayView1<'_, f32>, b: ArrayView1<'_, f32>) -> Result<f64> {
    check::size("entries in the other vector", a.len(), b.len())?;
    let known = a
        .iter()
        .zip(b)
        .map(|(&a, &b)| (f64::from(a), f64::from(b)))
        .filter(|(a, b)| !(a + b).is_nan());
    let (ab, aa, bb) =
        known.fold((0.0, 0.0, 0.0), |(ab, aa, bb), (a, b)| (ab + a * b, aa + a * a, bb + b * b));
    Ok(if aa * bb > 0.0 { ab / (aa * bb).sqrt() } else { f64::from(u8::from(aa == bb)) })
}

/// [`retrieve`] for many cues, in parallel.
pub fn retrieve_batch(
    memory: &SoftmaxMemory,
    cues: &[Array1<f32>],
    clamp: bool,
    budget: Budget,
) -> Result<Vec<Retrieval>> {
    cues.par_iter().map(|cue| retrieve(memory, cue.view(), clamp, budget, &unobserved)).collect()
}

/// For each pattern, whether it is a fixed point.
pub fn stable(memory: &SoftmaxMemory) -> Vec<bool> {
    let patterns = memory.patterns();
    let stays = |index| {
        let pattern = patterns.row(index);
        memory.separates()
            || memory.update(pattern).is_ok_and(|(next, _)| same(memory, pattern, next.view()))
    };
    (0..patterns.nrows()).into_par_iter().map(stays).collect()
}
