//! One heating and cooling of a few tours, as a process for the shared run loop.

use std::ops::ControlFlow;

use hop_core::{Meter, Observer, Status};
use hop_dynamics::{Process, Progress, Stop};
use rayon::prelude::*;

use super::chain::Chain;
use super::plan;
use crate::tsp::settings::Settings;

/// Anneals some chains side by side, in step, so that the thread count changes nothing.
pub(super) struct Cooling<'c, 'a> {
    pub(super) chains: &'c mut [Chain<'a>],
    pub(super) settings: &'a Settings,
    /// The cities that are free to move.
    pub(super) cities: usize,
    /// The steps that the pass is planned to take.
    pub(super) steps: u64,
    /// Under a time budget, the time that it must end within.
    pub(super) clock: Option<Meter>,
}

impl Cooling<'_, '_> {
    /// The shortest length without a gap that a chain has had.
    fn best_length(&self) -> Option<f64> {
        self.chains.iter().filter_map(|chain| chain.best().length.whole()).reduce(f64::min)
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
        let steps = if by_time > progress.fraction {
            progress.steps as f64 / by_time
        } else {
            self.steps as f64
        };
        let temperature =
            plan::temperature(self.cities, steps * self.chains[0].rounds_a_step() as f64, fraction);
        self.chains.par_iter_mut().for_each(|chain| chain.step(temperature as f32));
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
