//! One run: passes, for as long as its budget lasts, each merged into the best tour.

use std::time::Duration;

use fearless_simd::Level;
use hop_core::{Budget, Random, Status};

use super::chain::{Chain, Setup};
use super::greedy;
use super::pass::Cooling;
use super::plan::{self, Pass};
use super::problem::Problem;
use super::survey::Survey;
use super::trip::Trip;
use crate::search::Search;
use crate::tsp::instance::Instance;
use crate::tsp::settings::Settings;
use crate::tsp::snapshots::Snapshots;
use crate::tsp::tour::Tour;

/// The time that ending a run takes, in the times that listing the cities took. Both go through
/// the cities a few times, so this holds on any machine.
const CLOSING_TIMES: f64 = 0.7;

/// The time that the first tour takes after the survey, as a share of the survey's time.
const GREEDY_SHARE: f64 = 0.5;

/// What the runs of one solve share.
pub struct Annealer<'a> {
    problem: Problem<'a>,
    /// None if there is nothing to anneal, or no time for it.
    survey: Option<Survey>,
    start: Trip,
    closing_time: Duration,
    settings: &'a Settings,
    cooling_steps: u32,
    search: &'a Search<'a>,
}

/// What one run may spend.
#[derive(Clone, Copy)]
enum Allowance {
    Rounds(f64),
    /// Both are times from the start of the search.
    Time {
        from: Duration,
        until: Duration,
    },
}

impl Allowance {
    /// Under a time budget, this is projected from the speed so far, if there has been any.
    fn rounds_left(self, rounds_made: f64, now: Duration) -> Option<f64> {
        match self {
            Self::Rounds(rounds) => Some(rounds - rounds_made),
            Self::Time { from, until } => (rounds_made > 0.0 && now > from)
                .then(|| rounds_made * until.saturating_sub(now).div_duration_f64(now - from)),
        }
    }

    fn time_left(self, now: Duration) -> Option<Duration> {
        match self {
            Self::Rounds(_) => None,
            Self::Time { until, .. } => Some(until.saturating_sub(now)),
        }
    }
}

impl<'a> Annealer<'a> {
    /// Surveys the cities, and makes the first tour.
    pub(crate) fn new(
        instance: &'a Instance,
        settings: &'a Settings,
        cooling_steps: u32,
        search: &'a Search<'a>,
    ) -> Self {
        let problem = Problem::new(instance);
        let closing_time = search.elapsed().mul_f64(CLOSING_TIMES);
        let may_go_on = |is_long: bool| {
            let is_wanted = !is_long || search.tick(0.0).is_continue();
            is_wanted && search.has_time_for(closing_time + search.elapsed().mul_f64(GREEDY_SHARE))
        };
        let survey = Survey::of(&problem, &may_go_on);
        let order = match (&settings.start, &survey) {
            (Some(tour), _) => problem.order_of(tour),
            (None, Some(survey)) => greedy::tour(&problem, survey),
            (None, None) => problem.fixed().strung_together(),
        };
        let start = Trip::new(&problem, order);
        Self { problem, survey, start, closing_time, settings, cooling_steps, search }
    }

    /// Makes the run with this index. It gives a tour even if it is interrupted.
    pub fn run(&self, run: usize, runs: usize) -> Tour {
        let best = match &self.survey {
            Some(survey) => {
                let setup = Setup {
                    problem: &self.problem,
                    survey,
                    cooling_steps: self.cooling_steps,
                    simd: Level::new(),
                };
                self.make_passes(setup, run, runs)
            }
            None => self.start.clone(),
        };
        self.problem.tour_of(best.order)
    }

    fn allowance(&self, runs_left: usize) -> Allowance {
        let Some(remaining) = self.search.remaining() else {
            let default = || plan::default_rounds(self.problem.len());
            return Allowance::Rounds(self.settings.budget.steps().unwrap_or_else(default) as f64);
        };
        let from = self.search.elapsed();
        let own = remaining.div_f64(runs_left as f64).saturating_sub(self.closing_time);
        Allowance::Time { from, until: from + own }
    }

    fn make_passes(&self, setup: Setup<'_>, run: usize, runs: usize) -> Trip {
        let allowance = self.allowance(runs - run);
        let random = Random::new(self.settings.seed).task(run);
        let mut best = self.start.clone();
        let mut chains: Vec<Chain<'_>> = Vec::new();
        let mut rounds_made = 0.0;
        while !self.is_finished(&best, allowance) {
            let rounds_left = allowance.rounds_left(rounds_made, self.search.elapsed());
            let pass = Pass::next(self.problem.free_edges(), rounds_made, rounds_left);
            for index in chains.len()..pass.chains {
                chains.push(Chain::new(setup, best.clone(), random.task(index)));
            }
            let chains = &mut chains[..pass.chains];
            let rounds_a_step = (pass.chains * chains[0].rounds_a_step()) as f64;
            let steps = (pass.rounds / rounds_a_step).ceil().max(1.0) as u64;

            let observer = |status: Status<'_>| {
                if let Some(length) = status.best {
                    self.search.offer(length);
                }
                let done = match allowance {
                    Allowance::Rounds(rounds) => {
                        (rounds_made + status.fraction * pass.rounds) / rounds
                    }
                    Allowance::Time { .. } => 0.0,
                };
                self.search.tick((run as f64 + done.min(1.0)) / runs as f64)
            };
            let clock = allowance
                .time_left(self.search.elapsed())
                .map(|time| Budget::Time(time).start(steps));
            let mut cooling = Cooling {
                chains,
                settings: self.settings,
                cities: self.problem.free_edges(),
                steps,
                clock,
            };
            hop_dynamics::run(&mut cooling, Budget::Steps(steps), &observer);
            rounds_made += pass.rounds;

            for chain in &*chains {
                best = best.merged(&chain.present(), &self.problem);
                if self.problem.is_shorter(chain.best().length, best.length) {
                    best = chain.best().clone();
                }
            }
            if let Some(length) = best.length.whole() {
                self.search.offer(length);
            }
            if pass.is_last && clock.is_none() {
                break;
            }
        }
        best
    }

    fn is_finished(&self, best: &Trip, allowance: Allowance) -> bool {
        self.search.is_over()
            || allowance.time_left(self.search.elapsed()) == Some(Duration::ZERO)
            || self.settings.is_met_by(best.length.whole())
    }
}

/// Records a network's outputs while it joins one part of a tour of the instance.
pub fn record_one_part(
    instance: &Instance,
    tour: &Tour,
    cooling_steps: u32,
    seed: u64,
    snapshots: &mut Snapshots,
) {
    let problem = Problem::new(instance);
    let Some(survey) = Survey::of(&problem, &|_| true) else { return };
    let setup = Setup { problem: &problem, survey: &survey, cooling_steps, simd: Level::new() };
    let trip = Trip::new(&problem, problem.order_of(tour));
    Chain::new(setup, trip, Random::new(seed)).propose(0, 0.0, Some(snapshots));
}
