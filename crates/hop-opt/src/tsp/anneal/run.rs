//! One run: passes, for as long as its budget lasts, each merged into the best tour.

use std::ops::Range;
use std::time::Duration;

use fearless_simd::Level;
use hop_core::{Budget, Random, Status, unobserved};

use super::chain::{Chain, Setup};
use super::greedy;
use super::pass::Cooling;
use super::patience::Patience;
use super::plan::{self, Pass, Role};
use super::problem::Problem;
use super::survey::Survey;
use super::trip::Trip;
use crate::search::Search;
use crate::sense::Sense;
use crate::tsp::instance::Instance;
use crate::tsp::settings::Settings;
use crate::tsp::snapshots::Snapshots;
use crate::tsp::tour::Tour;

/// The time that ending a run takes, in the times that listing the cities took. Both go through
/// the cities a few times, so this holds on any machine.
const CLOSING_TIMES: f64 = 1.0;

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
    /// Under a time budget, this is projected from the speed so far, and infinite until there is one.
    fn rounds_left(self, rounds_made: f64, now: Duration) -> f64 {
        match self {
            Self::Rounds(rounds) => rounds - rounds_made,
            Self::Time { from, .. } if rounds_made == 0.0 || now <= from => f64::INFINITY,
            Self::Time { from, until } => {
                rounds_made * until.saturating_sub(now).div_duration_f64(now - from)
            }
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
        let survey = Survey::of(&problem, Patience { search, closing_time });
        let order = match (&settings.start, &survey) {
            (Some(tour), _) => problem.order_of(tour),
            (None, Some(survey)) => greedy::tour(&problem, survey),
            (None, None) => problem.fixed().strung_together(),
        };
        let start = Trip::new(&problem, order);
        Self { problem, survey, start, closing_time, settings, cooling_steps, search }
    }

    /// Makes the run with this index. It gives a tour even if it is interrupted.
    pub fn run(&self, index: usize, runs: usize) -> Tour {
        let Some(survey) = &self.survey else {
            return self.problem.tour_of(self.start.order.clone());
        };
        let mut run = Run {
            annealer: self,
            setup: Setup {
                problem: &self.problem,
                survey,
                cooling_steps: self.cooling_steps,
                simd: Level::new(),
            },
            allowance: self.allowance(runs - index),
            progress: index as f64 / runs as f64..(index + 1) as f64 / runs as f64,
            random: Random::new(self.settings.seed).task(index),
            chains: Vec::new(),
            rounds_made: 0.0,
            best: self.start.clone(),
        };
        while let Some(pass) = run.next_pass() {
            run.ready_chains(pass.chains);
            run.cool(pass);
            run.merge_chains(pass.chains);
        }
        self.problem.tour_of(run.best.order)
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
}

/// A run under way.
struct Run<'a> {
    annealer: &'a Annealer<'a>,
    setup: Setup<'a>,
    allowance: Allowance,
    /// The part of the whole search that it is, from 0 to 1.
    progress: Range<f64>,
    random: Random,
    chains: Vec<Chain<'a>>,
    rounds_made: f64,
    best: Trip,
}

impl Run<'_> {
    /// The next pass, unless the run is over.
    fn next_pass(&self) -> Option<Pass> {
        let Annealer { problem, settings, search, .. } = self.annealer;
        let now = search.elapsed();
        let rounds_left = self.allowance.rounds_left(self.rounds_made, now);
        let is_over = search.is_over()
            || rounds_left < 1.0
            || self.allowance.time_left(now) == Some(Duration::ZERO)
            || settings.is_met_by(problem.true_length(self.best.length));
        (!is_over).then(|| Pass::next(problem.free_edges(), self.rounds_made, rounds_left))
    }

    fn ready_chains(&mut self, count: usize) {
        for index in 0..count {
            match self.chains.get_mut(index) {
                None => self.chains.push(Chain::new(
                    self.setup,
                    self.best.clone(),
                    self.random.task(index),
                )),
                Some(chain) if Role::of_chain(index) == Role::Refining => chain.move_to(&self.best),
                Some(_) => {}
            }
        }
    }

    fn cool(&mut self, pass: Pass) {
        let Annealer { problem, settings, search, .. } = self.annealer;
        let chains = &mut self.chains[..pass.chains];
        let rounds_a_step = pass.chains * chains[0].rounds_a_step();
        let steps = (pass.rounds / rounds_a_step as f64).ceil() as u64;
        let observer = |status: Status<'_>| {
            if let Some(length) = status.best {
                search.offer(length);
            }
            // The search takes the progress of a timed run from the clock.
            let Allowance::Rounds(rounds) = self.allowance else { return search.tick(0.0) };
            let done = (self.rounds_made + status.fraction * pass.rounds) / rounds;
            let Range { start, end } = self.progress;
            search.tick((start + done * (end - start)).min(end))
        };
        let time = self.allowance.time_left(search.elapsed());
        let clock = time.map(|time| Budget::Time(time).start(steps));
        let mut cooling = Cooling { problem, chains, settings, steps, clock };
        hop_dynamics::run(&mut cooling, Budget::Steps(steps), &observer);
        self.rounds_made += pass.rounds;
    }

    fn merge_chains(&mut self, count: usize) {
        let problem = self.setup.problem;
        for chain in &self.chains[..count] {
            if problem.is_shorter(chain.best().length, self.best.length) {
                self.best = self.best.merged(chain.best(), problem);
            }
            self.best = self.best.merged(&chain.present(), problem);
        }
        if let Some(length) = problem.true_length(self.best.length) {
            self.annealer.search.offer(length);
        }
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
    let search =
        Search::start(Budget::Auto, Sense::Minimize, &unobserved).expect("the budget is valid");
    let patience = Patience { search: &search, closing_time: Duration::ZERO };
    let Some(survey) = Survey::of(&problem, patience) else { return };
    let setup = Setup { problem: &problem, survey: &survey, cooling_steps, simd: Level::new() };
    let trip = Trip::new(&problem, problem.order_of(tour));
    // Any warmth keeps the network from zooming in, and so little moves no join.
    Chain::new(setup, trip, Random::new(seed)).propose(0, f32::EPSILON, Some(snapshots));
}
