//! How far one run has come, and whether it should go on.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::search::Search;
use crate::sense::Sense;

/// The work between two looks at the clock and the observer: some tenths of a millisecond.
const WORK_BETWEEN_CHECKS: u64 = 100_000;

/// The relative error allowed in meeting a target, for the rounding of a sum of many terms.
const TARGET_TOLERANCE: f64 = 1e-13;

/// How good a state is. Lower is better, field by field.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Score {
    /// The rows that it breaks.
    pub(crate) broken: usize,
    /// By how much it breaks them, each in units of its typical coefficient.
    pub(crate) violation: f64,
    /// The objective, turned to be minimised.
    pub(crate) cost: f64,
}

impl Score {
    pub(crate) fn feasible(cost: f64) -> Self {
        Self { broken: 0, violation: 0.0, cost }
    }

    /// Whether the state is feasible, and costs no more than this.
    pub(crate) fn reaches(self, cost: f64) -> bool {
        self.broken == 0 && self.cost <= cost + TARGET_TOLERANCE * cost.abs()
    }
}

/// What the runs of one round share.
pub(crate) struct Course<'a> {
    pub(crate) search: &'a Search<'a>,
    pub(crate) sense: Sense,
    /// The cost at which the search may stop.
    pub(crate) goal: Option<f64>,
    /// The work of each run, in proposals and updates.
    pub(crate) work: Option<u64>,
    /// The time of each run. If there is work too, the first to run out ends the run.
    pub(crate) time: Option<Duration>,
    /// The share of a budget of work that earlier rounds have spent.
    pub(crate) spent: f64,
    /// The lowest run that has met the goal. Only higher ones stop for it, so the result does not
    /// depend on which thread is quicker.
    pub(crate) winner: AtomicUsize,
}

impl Course<'_> {
    pub(crate) fn is_met(&self, score: Score) -> bool {
        self.goal.is_some_and(|goal| score.reaches(goal))
    }

    pub(crate) fn is_beaten(&self, run: usize) -> bool {
        self.winner.load(Ordering::Relaxed) < run
    }

    pub(crate) fn offer(&self, score: Score) {
        if score.broken == 0 {
            // Unlike a product alone, a sum with 0 is never -0.
            self.search.offer(0.0 + self.sense.sign() * score.cost);
        }
    }
}

pub(crate) struct Pace<'a> {
    course: &'a Course<'a>,
    run: usize,
    began: Instant,
    next_check: u64,
    share_of_time: f64,
}

impl<'a> Pace<'a> {
    pub(crate) fn start(course: &'a Course<'a>, run: usize) -> Self {
        Self { course, run, began: Instant::now(), next_check: 0, share_of_time: 0.0 }
    }

    /// The share of the run that is done after this much work, or `None` if the run is over.
    #[inline]
    pub(crate) fn fraction(&mut self, work: u64, best: Score) -> Option<f64> {
        if work >= self.next_check {
            self.next_check = work + WORK_BETWEEN_CHECKS;
            self.check(best);
        }
        let share_of_work = self.course.work.map_or(0.0, |limit| work as f64 / limit as f64);
        let fraction = share_of_work.max(self.share_of_time);
        (fraction < 1.0 && !self.course.is_met(best)).then_some(fraction)
    }

    fn check(&mut self, best: Score) {
        let course = self.course;
        course.offer(best);
        if course.search.tick(course.spent).is_break() || course.is_beaten(self.run) {
            self.share_of_time = 1.0;
        } else if let Some(time) = course.time {
            self.share_of_time = self.began.elapsed().div_duration_f64(time).min(1.0);
        }
    }
}
