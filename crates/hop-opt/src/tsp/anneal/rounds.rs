//! The rounds on one level, at a falling temperature.

use hop_core::Random;
use hop_dynamics::{Process, Progress, Stop};
use rayon::prelude::*;

use super::cuts::LongEdges;
use super::level::Level;
use super::network::LANES;
use super::part::{Change, Round};
use super::ring::Ring;

/// Metropolis's rule cools between these temperatures, in edge lengths, on every level.
const HOT: f64 = 2.5;
const COLD: f64 = 0.05;

/// With fewer rounds a city than this, a tour could not recover from the full heat, and gets less.
const ROUNDS_TO_RECOVER: f64 = 60.0;

/// A step is one batch of proposals.
pub(super) struct Annealing<'a> {
    level: &'a Level<'a>,
    ring: Ring,
    long_edges: LongEdges,
    length: f64,
    pub(super) best: Vec<u32>,
    pub(super) best_length: f64,
    steps: u32,
    hot: f64,
    batches: usize,
    random: Random,
}

impl<'a> Annealing<'a> {
    /// Starts at a tour, as hot as this many rounds can make up for.
    pub(super) fn new(
        level: &'a Level<'a>,
        order: Vec<u32>,
        steps: u32,
        rounds: f64,
        random: Random,
    ) -> Self {
        let ring = Ring::new(order.clone());
        let length = level.length(&order);
        // Enough proposals to share out, and few enough that they seldom cut the same edge.
        let batches = (level.len() / 128).clamp(8, 256);
        Self {
            level,
            long_edges: LongEdges::of(level, &ring),
            ring,
            length,
            best: order,
            best_length: length,
            steps,
            hot: (HOT * rounds / level.len() as f64 / ROUNDS_TO_RECOVER).clamp(COLD, HOT),
            batches,
            random,
        }
    }

    pub(super) fn rounds_a_step(&self) -> usize {
        self.batches * LANES
    }
}

impl Process for Annealing<'_> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        let mean_edge = self.best_length / self.level.len() as f64;
        let heat = self.hot * (COLD / self.hot).powf(progress.fraction);
        if progress.steps.is_multiple_of((self.level.len() / self.rounds_a_step()).max(4) as u64) {
            self.long_edges = LongEdges::of(self.level, &self.ring);
        }
        let round = Round {
            level: self.level,
            ring: &self.ring,
            long_edges: &self.long_edges,
            steps: self.steps,
            mean_edge,
            heat,
        };
        let stream = self.random.task(progress.steps as usize);
        let propose = |batch| round.propose(&mut stream.task(batch), None);
        let changes: Vec<Vec<Change>> = (0..self.batches).into_par_iter().map(propose).collect();
        for change in changes.iter().flatten() {
            if self.ring.apply(change, self.level.is_symmetric()) {
                self.length += change.lengthening;
            }
        }
        if self.length < self.best_length {
            self.best_length = self.length;
            self.best.copy_from_slice(self.ring.order());
        }
        None
    }
}
