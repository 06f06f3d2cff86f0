//! One tour under annealing.
//!
//! The rounds of a step are proposed in parallel from one tour, and applied in a fixed order, so the
//! thread count changes nothing.

use std::array;

use fearless_simd::Level;
use hop_core::Random;
use rayon::prelude::*;

use super::change::Change;
use super::costs::{Costs, FIRST_GAP_FACTOR};
use super::cuts::Cutter;
use super::links::Links;
use super::long_edges::LongEdges;
use super::network::LANES;
use super::plan;
use super::problem::{Length, Problem};
use super::proposal::Proposer;
use super::ring::Ring;
use super::survey::Survey;
use super::trip::Trip;
use crate::tsp::snapshots::Snapshots;

/// The looks for a new best tour in a sweep, which is one round a city. Each may copy the tour.
const LOOKS_A_SWEEP: usize = 16;

/// The reviews of the long edges and of the price of gaps in a sweep.
const REVIEWS_A_SWEEP: usize = 2;

/// What a review multiplies the price of gaps by if the tour has one, and divides it by if not. A
/// slow rise gives their ends time to meet without a detour.
const GAP_RISE: f64 = 1.05;

/// The largest factor on the price of a gap. It bounds the price where no tour exists.
const LARGEST_GAP_FACTOR: f64 = 1000.0;

/// The fewest steps between two reviews, which cost a good part of a small step.
const FEWEST_STEPS_A_REVIEW: usize = 4;

/// What all the chains of a solve share.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) survey: &'a Survey,
    pub(super) cooling_steps: u32,
    pub(super) simd: Level,
}

/// A tour that changes from round to round, and the best that it has been.
pub(super) struct Chain<'a> {
    setup: Setup<'a>,
    costs: Costs<'a>,
    random: Random,
    /// The cities that have an edge that may be cut.
    free_cities: Vec<u32>,
    ring: Ring,
    links: Links,
    length: Length,
    long_edges: LongEdges,
    steps: usize,
    best: Trip,
}

impl<'a> Chain<'a> {
    pub(super) fn new(setup: Setup<'a>, start: Trip, random: Random) -> Self {
        let Setup { problem, survey, .. } = setup;
        let costs = Costs::new(problem, &survey.potentials);
        let links = Links::new(&start.order, costs, survey.unit);
        let is_free =
            |&city: &u32| problem.fixed().can_leave(city) || problem.fixed().can_enter(city);
        Self {
            setup,
            costs,
            random,
            free_cities: (0..problem.len() as u32).filter(is_free).collect(),
            ring: Ring::new(start.order.clone()),
            long_edges: LongEdges::of(problem, &start.order, &links),
            links,
            length: start.length,
            steps: 0,
            best: start,
        }
    }

    /// Goes on from another tour. Its gaps keep their price.
    pub(super) fn move_to(&mut self, trip: &Trip) {
        self.ring = Ring::new(trip.order.clone());
        self.links = Links::new(&trip.order, self.costs, self.setup.survey.unit);
        self.long_edges = LongEdges::of(self.setup.problem, &trip.order, &self.links);
        self.length = trip.length;
        self.best = trip.clone();
    }

    fn batches(&self) -> usize {
        plan::batches_a_step(self.setup.problem.free_edges())
    }

    pub(super) fn rounds_a_step(&self) -> usize {
        self.batches() * LANES
    }

    pub(super) fn best(&self) -> &Trip {
        &self.best
    }

    pub(super) fn present(&self) -> Trip {
        Trip { order: self.ring.order(), length: self.length }
    }

    /// The changes that one batch of the next step offers.
    pub(super) fn propose(
        &self,
        batch: usize,
        temperature: f32,
        snapshots: Option<&mut Snapshots>,
    ) -> Vec<Change> {
        let Setup { problem, survey, cooling_steps, simd } = self.setup;
        let cutter = Cutter {
            problem,
            survey,
            links: &self.links,
            long_edges: &self.long_edges,
            free_cities: &self.free_cities,
        };
        let proposer = Proposer {
            simd,
            cutter,
            costs: self.costs,
            ring: &self.ring,
            cooling_steps,
            temperature,
        };
        // The rounds of a step are spread evenly over the cities, and each moves on by one city a
        // step. So they seldom clash, and each finds its cities in the cache.
        let count = self.free_cities.len();
        let rounds = self.rounds_a_step();
        let homes = array::from_fn(|lane| {
            let offset = (batch * LANES + lane) * count / rounds;
            self.free_cities[(offset + self.steps) % count]
        });
        proposer.propose(homes, &mut self.random.task(self.steps).task(batch), snapshots)
    }

    pub(super) fn step(&mut self, temperature: f32) {
        let problem = self.setup.problem;
        let batches = (0..self.batches()).into_par_iter();
        let changes: Vec<Vec<Change>> =
            batches.map(|batch| self.propose(batch, temperature, None)).collect();
        for change in changes.iter().flatten() {
            if self.ring.apply(change, problem.is_symmetric()) {
                self.links.apply(change, self.costs);
                self.length = self.length.plus(problem.lengthening(change));
            }
        }
        self.steps += 1;
        let steps_a_sweep = problem.len().div_ceil(self.rounds_a_step());
        let is_time_to_look = self.steps.is_multiple_of(steps_a_sweep.div_ceil(LOOKS_A_SWEEP));
        if is_time_to_look && problem.is_shorter(self.length, self.best.length) {
            self.best = self.present();
        }
        if self
            .steps
            .is_multiple_of(steps_a_sweep.div_ceil(REVIEWS_A_SWEEP).max(FEWEST_STEPS_A_REVIEW))
        {
            self.review();
        }
    }

    /// Makes gaps dearer for as long as the tour has one, and finds its long edges again.
    fn review(&mut self) {
        let order = self.ring.order();
        let has_gaps = self.length.gaps > 0;
        let factor = if has_gaps {
            self.costs.gap_factor * GAP_RISE
        } else {
            self.costs.gap_factor / GAP_RISE
        };
        self.costs.gap_factor = factor.clamp(FIRST_GAP_FACTOR, LARGEST_GAP_FACTOR);
        if has_gaps {
            self.links = Links::new(&order, self.costs, self.setup.survey.unit);
        }
        self.long_edges = LongEdges::of(self.setup.problem, &order, &self.links);
    }
}
