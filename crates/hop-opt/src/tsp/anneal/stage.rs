//! Carrying out the stages of a plan: each anneals one level, whole or in stretches.

use std::time::Duration;

use hop_core::{Budget, Random, Status};

use super::annealing::{Annealing, Trip};
use super::level::Level;
use super::plan::{Stage, TimeShare};
use crate::search::Search;
use crate::tsp::instance::Instance;

/// What one run may spend.
#[derive(Clone, Copy)]
pub(super) enum Allowance {
    Rounds(f64),
    Time(TimeShare),
}

impl Allowance {
    /// The rounds to plan for.
    pub(super) fn rounds(self) -> f64 {
        match self {
            Self::Rounds(rounds) => rounds,
            Self::Time(time) => time.rounds,
        }
    }
}

/// Runs the stages of one run, and keeps count of what they spend.
pub(super) struct StageRunner<'a> {
    pub(super) instance: &'a Instance,
    pub(super) search: &'a Search<'a>,
    pub(super) cooling_steps: u32,
    pub(super) allowance: Allowance,
    /// This run's index.
    pub(super) run: usize,
    pub(super) runs: usize,
    /// The sum of the shares of the stages that are done.
    pub(super) spent: f64,
}

impl StageRunner<'_> {
    /// Anneals a tour of a level, and returns the best that was met.
    pub(super) fn anneal(
        &mut self,
        level: &Level<'_>,
        order: Vec<u32>,
        stage: Stage,
        random: Random,
    ) -> Trip {
        // Only a tour of all the cities has a length worth reporting.
        let outside = (level.len() == self.instance.cities()).then_some(0.0);
        match stage.stretches {
            None => self.anneal_whole(level, order, stage.share, outside, random),
            Some(count) => {
                let mut trip = Trip { length: level.length(&order), order };
                self.anneal_stretches(level, &mut trip, count, stage.share, random);
                trip
            }
        }
    }

    /// Anneals one stretch after another, each with its ends held. Those that the time runs out
    /// for stay as they are.
    fn anneal_stretches(
        &mut self,
        level: &Level<'_>,
        trip: &mut Trip,
        count: usize,
        share: f64,
        random: Random,
    ) {
        let has_all_cities = level.len() == self.instance.cities();
        let spent_after = self.spent + share;
        let deadline = self.time_for(share).map(|time| self.search.elapsed() + time);
        for index in 0..count {
            let is_late = deadline.is_some_and(|deadline| self.search.elapsed() >= deadline);
            if is_late || self.search.is_over() {
                break;
            }
            let places = index * level.len() / count..(index + 1) * level.len() / count;
            let stretch = &mut trip.order[places];
            let members: Vec<usize> = stretch.iter().map(|&city| level.member(city)).collect();
            let closed = Level::new(self.instance, &members).with_ends_joined();
            let outside = trip.length - level.length(stretch);

            let annealed = self.anneal_whole(
                &closed,
                closed.listed_order(),
                share / count as f64,
                has_all_cities.then_some(outside),
                random.task(index),
            );
            let path = opened(annealed.order, &closed);
            let reordered: Vec<u32> = path.iter().map(|&place| stretch[place as usize]).collect();
            stretch.copy_from_slice(&reordered);
            trip.length = outside + annealed.length;
        }
        self.spent = spent_after;
    }

    /// Spends a share of the run on a level. If its tour is part of a tour of all the cities,
    /// `outside` is the length of the rest.
    fn anneal_whole(
        &mut self,
        level: &Level<'_>,
        order: Vec<u32>,
        share: f64,
        outside: Option<f64>,
        random: Random,
    ) -> Trip {
        let rounds = match self.allowance {
            Allowance::Rounds(rounds) => Some(share * rounds),
            Allowance::Time(_) => None,
        };
        let mut annealing = Annealing::new(level, order, self.cooling_steps, rounds, random);
        let budget = match self.time_for(share) {
            Some(time) => Budget::Time(time),
            None => {
                let steps = share * self.allowance.rounds() / annealing.rounds_a_step() as f64;
                Budget::Steps(steps.ceil() as u64)
            }
        };
        let observer = |status: Status<'_>| {
            if let (Some(outside), Some(inside)) = (outside, status.best) {
                self.search.offer(outside + inside);
            }
            let runs_done = self.run as f64 + self.spent + share * status.fraction;
            self.search.tick((runs_done / self.runs as f64).min(1.0))
        };
        if level.has_several_tours() && !self.search.is_over() {
            hop_dynamics::run(&mut annealing, budget, &observer);
        }
        self.spent += share;
        annealing.into_best()
    }

    /// Under a time budget, the time for a stage with this share that starts now.
    fn time_for(&self, share: f64) -> Option<Duration> {
        let Allowance::Time(time) = self.allowance else { return None };
        let remaining = self.search.remaining().expect("the budget is one of time");
        Some(time.for_stage(share, self.spent, remaining))
    }
}

/// A round trip of a closed stretch, as the path from the stretch's first city to its last.
fn opened(mut order: Vec<u32>, closed: &Level<'_>) -> Vec<u32> {
    let first = order.iter().position(|&city| city == 0).expect("a tour visits every city");
    order.rotate_left(first);
    if closed.is_fixed(0, order[1]) {
        order[1..].reverse();
    }
    order
}
