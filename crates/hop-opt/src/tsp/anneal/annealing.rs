//! Rounds on one level, at a falling temperature.
//!
//! The rounds of a step are proposed in parallel from one tour, and applied in a fixed order, so the
//! thread count changes nothing.

use std::ops::ControlFlow;

use hop_core::{Observer, Random, Status};
use hop_dynamics::{Process, Progress, Stop};
use rayon::prelude::*;

use super::change::Change;
use super::level::Level;
use super::long_edges::LongEdges;
use super::network::LANES;
use super::plan;
use super::proposal::Proposer;
use super::ring::Ring;

/// The cities for each batch of a step. A batch cuts about 80 edges but changes few, so the changes
/// of one step seldom clash.
const CITIES_A_BATCH: usize = 128;

/// The fewest batches in a step, so that even a small level has work for several threads.
const FEWEST_BATCHES: usize = 8;

/// The most batches in a step, so that the clock and the observer are heard often.
const MOST_BATCHES: usize = 256;

/// The fewest steps between two sortings of the long edges, which cost about as much as a small step.
const FEWEST_STEPS_BETWEEN_SORTS: usize = 4;

/// An order of a level's cities, with the length of the round trip.
pub(super) struct Trip {
    pub(super) order: Vec<u32>,
    pub(super) length: f64,
}

/// The annealing of one level's tour, as a process for the shared run loop.
pub(super) struct Annealing<'a> {
    level: &'a Level<'a>,
    cooling_steps: u32,
    /// The rounds that will be made. Under a time budget they are not known.
    planned_rounds: Option<f64>,
    random: Random,
    ring: Ring,
    length: f64,
    long_edges: LongEdges,
    best: Trip,
}

impl<'a> Annealing<'a> {
    pub(super) fn new(
        level: &'a Level<'a>,
        order: Vec<u32>,
        cooling_steps: u32,
        planned_rounds: Option<f64>,
        random: Random,
    ) -> Self {
        let ring = Ring::new(order.clone());
        let length = level.length(&order);
        let long_edges = LongEdges::of(level, &ring);
        let best = Trip { order, length };
        Self { level, cooling_steps, planned_rounds, random, ring, length, long_edges, best }
    }

    /// The parallel tasks of a step. Each makes one round in each SIMD lane.
    pub(super) fn batches(&self) -> usize {
        (self.level.len() / CITIES_A_BATCH).clamp(FEWEST_BATCHES, MOST_BATCHES)
    }

    pub(super) fn rounds_a_step(&self) -> usize {
        self.batches() * LANES
    }

    pub(super) fn into_best(self) -> Trip {
        self.best
    }

    fn temperature(&self, progress: Progress) -> f64 {
        let rounds = self.planned_rounds.unwrap_or_else(|| {
            let made = progress.steps as f64 * self.rounds_a_step() as f64;
            plan::projected_rounds(made, progress.fraction)
        });
        plan::temperature(self.level.len(), rounds, progress.fraction)
    }

    /// The changes of each batch of one step.
    fn propose(&self, progress: Progress) -> Vec<Vec<Change>> {
        let proposer = Proposer {
            level: self.level,
            ring: &self.ring,
            long_edges: &self.long_edges,
            cooling_steps: self.cooling_steps,
            mean_edge: self.best.length / self.level.len() as f64,
            temperature: self.temperature(progress),
        };
        let random = self.random.task(progress.steps as usize);
        let batches = (0..self.batches()).into_par_iter();
        batches.map(|batch| proposer.propose(&mut random.task(batch), None)).collect()
    }
}

impl Process for Annealing<'_> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        // The long edges are found again after about one round for each city.
        let period = (self.level.len() / self.rounds_a_step()).max(FEWEST_STEPS_BETWEEN_SORTS);
        if progress.steps > 0 && progress.steps.is_multiple_of(period as u64) {
            self.long_edges = LongEdges::of(self.level, &self.ring);
        }
        for change in self.propose(progress).iter().flatten() {
            if self.ring.apply(change, self.level.is_symmetric()) {
                self.length += change.lengthening;
            }
        }
        if self.length < self.best.length {
            self.best.length = self.length;
            self.best.order.copy_from_slice(self.ring.order());
        }
        None
    }

    fn report(&self, progress: Progress, observer: Observer<'_>) -> ControlFlow<()> {
        if progress.steps == 0 {
            // The tour that was handed in is no result of the search.
            return ControlFlow::Continue(());
        }
        observer(Status::new(progress.fraction).with_best(Some(self.best.length)))
    }
}
