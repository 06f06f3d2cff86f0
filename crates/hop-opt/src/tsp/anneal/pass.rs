//! One heating and cooling of a few chains, as a process for the shared run loop.

use std::ops::ControlFlow;

use hop_core::{Meter, Observer, Status};
use hop_dynamics::{Process, Progress, Stop};
use rayon::prelude::*;

use super::chain::Chain;
use super::plan::Role;
use super::problem::Problem;
use crate::tsp::settings::Settings;

/// Anneals some chains side by side, in step, so that the thread count changes nothing.
pub(super) struct Cooling<'c, 'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) chains: &'c mut [Chain<'a>],
    pub(super) settings: &'a Settings,
    /// The steps that the pass is planned to take.
    pub(super) steps: u64,
    /// Under a time budget, the time that it must end within.
    pub(super) clock: Option<Meter>,
}

impl Cooling<'_, '_> {
    /// The shortest length that a chain has had on roads that exist.
    fn best_length(&self) -> Option<f64> {
        let lengths =
            self.chains.iter().filter_map(|chain| self.problem.true_length(chain.best().length));
        lengths.reduce(f64::min)
    }
}

impl Process for Cooling<'_, '_> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        let by_time = self.clock.map_or(0.0, |clock| clock.fraction(progress.steps));
        if by_time >= 1.0 {
            return Some(Stop::Limit);
        }
        // A pass that falls behind the clock cools sooner, and is only as hot as its rounds allow.
        let fraction = progress.fraction.max(by_time);
        let is_behind = by_time > progress.fraction;
        let steps = if is_behind { progress.steps as f64 / by_time } else { self.steps as f64 };
        let cities = self.problem.free_edges();
        self.chains.par_iter_mut().enumerate().for_each(|(index, chain)| {
            let rounds = steps * chain.rounds_a_step() as f64;
            chain.step(Role::of_chain(index).temperature(cities, rounds, fraction) as f32);
        });
        self.settings.is_met_by(self.best_length()).then_some(Stop::Target)
    }

    fn report(&self, progress: Progress, observer: Observer<'_>) -> ControlFlow<()> {
        if progress.steps == 0 {
            // The pass before has reported this moment.
            return ControlFlow::Continue(());
        }
        observer(Status::new(progress.fraction).with_best(self.best_length()))
    }
}
