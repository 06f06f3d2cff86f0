//! One run: make a plan, list the cities, and take each pass through the levels.

use hop_core::Random;
use rayon::prelude::*;

use super::annealing::Trip;
use super::growth::Growth;
use super::level::Level;
use super::plan::{self, Pass, Plan, Speed, Start, Task, TimeShare};
use super::stage::{Allowance, StageRunner};
use super::{curve, speed};
use crate::search::Search;
use crate::tsp::instance::Instance;
use crate::tsp::settings::Settings;
use crate::tsp::tour::Tour;

/// What the runs of one solve share.
pub struct Annealer<'a> {
    instance: &'a Instance,
    settings: &'a Settings,
    cooling_steps: u32,
    search: &'a Search<'a>,
    /// Measured only under a time budget.
    speed: Option<Speed>,
}

impl<'a> Annealer<'a> {
    /// Under a time budget, this spends a moment on measuring the speed.
    pub(crate) fn new(
        instance: &'a Instance,
        settings: &'a Settings,
        cooling_steps: u32,
        search: &'a Search<'a>,
    ) -> Self {
        let trial = search.remaining().map(plan::trial_time);
        let speed = trial.map(|time| speed::measure(instance, cooling_steps, time, search));
        Self { instance, settings, cooling_steps, search, speed }
    }

    /// Makes the run with this index. It gives a tour even if it is interrupted.
    pub fn run(&self, run: usize, runs: usize) -> Tour {
        let allowance = self.allowance(runs - run);
        let plan = Plan::new(Task {
            cities: self.instance.cities(),
            has_positions: self.instance.positions().is_some(),
            has_start: self.settings.start.is_some(),
            rounds: allowance.rounds(),
        });
        let mut random = Random::new(self.settings.seed).task(run);
        let cities = self.list_cities(&plan, &mut random);
        let levels = Levels::new(self.instance, &cities, &plan.levels);
        let mut runner = StageRunner {
            instance: self.instance,
            search: self.search,
            cooling_steps: self.cooling_steps,
            allowance,
            run,
            runs,
            spent: 0.0,
        };

        let mut best: Option<Trip> = None;
        for pass in &plan.passes {
            let trip = levels.make_pass(pass, &mut runner, random.task(pass.stream));
            if best.as_ref().is_none_or(|best| trip.length <= best.length) {
                best = Some(trip);
            }
            if self.search.is_over() {
                break;
            }
        }
        let order = best.expect("a plan has a pass").order;
        Tour::new(order.iter().map(|&city| cities[city as usize]).collect())
            .expect("annealing only reorders the cities")
    }

    fn allowance(&self, runs_left: usize) -> Allowance {
        let cities = self.instance.cities();
        if let (Some(remaining), Some(speed)) = (self.search.remaining(), self.speed) {
            return Allowance::Time(TimeShare::new(remaining, runs_left, cities, speed));
        }
        let rounds = self.settings.budget.steps().unwrap_or_else(|| plan::default_rounds(cities));
        Allowance::Rounds(rounds as f64)
    }

    /// All the cities, in such an order that each level is the beginning of the list.
    fn list_cities(&self, plan: &Plan, random: &mut Random) -> Vec<usize> {
        let curve = || curve::order(self.instance.positions().expect("a curve is for points"));
        let mut shuffled = || {
            let mut numbers: Vec<usize> = (0..self.instance.cities()).collect();
            random.shuffle(&mut numbers);
            numbers
        };
        match plan.start {
            Start::Given => {
                self.settings.start.as_ref().expect("a start was given").cities().to_vec()
            }
            Start::Curve => curve(),
            Start::Samples => shuffled(),
            Start::SortedSamples => {
                let curve = curve();
                let mut places = shuffled();
                for sizes in plan.levels.windows(2) {
                    places[sizes[0]..sizes[1]].par_sort_unstable();
                }
                places.into_iter().map(|place| curve[place]).collect()
            }
        }
    }
}

/// The levels of a run, from coarse to fine. All its passes share them, and so their neighbours.
struct Levels<'a> {
    levels: Vec<Level<'a>>,
    /// From each level to the next.
    growths: Vec<Growth>,
}

impl<'a> Levels<'a> {
    fn new(instance: &'a Instance, cities: &'a [usize], sizes: &[usize]) -> Self {
        let levels: Vec<_> =
            sizes.iter().map(|&size| Level::new(instance, &cities[..size])).collect();
        let growths = levels.windows(2).map(|pair| Growth::between(&pair[0], &pair[1])).collect();
        Self { levels, growths }
    }

    fn make_pass(&self, pass: &Pass, runner: &mut StageRunner<'_>, random: Random) -> Trip {
        let first = &self.levels[0];
        let mut trip = runner.anneal(first, first.listed_order(), pass.stages[0], random.task(0));
        for (depth, level) in self.levels.iter().enumerate().skip(1) {
            let order = self.growths[depth - 1].grow(&trip.order, level);
            trip = runner.anneal(level, order, pass.stages[depth], random.task(depth));
        }
        trip
    }
}
