//! Threshold neurons on the penalty energy.

use std::ops::ControlFlow;
use std::time::Duration;

use hop_core::{Budget, Meter, Network, Observer, Random, Result, State, Status};
use hop_dynamics::{Process, Progress, Relaxation, Settings, Stop, Update};

use crate::tsp::encoding::Encoding;

/// The first temperature, as a share of w3, the penalty for a missing city. Two cities must be
/// out at once to change places, which costs 4 w3, and at this temperature they still do.
const HOT: f64 = 1.0;

/// The last temperature, as a share of w3. Hardly any city leaves its stop at it.
const COLD: f64 = 0.06;

/// The sweeps of cooling or of descent, unless the budget says otherwise. A descent needs far fewer.
const SWEEPS: u64 = 1000;

/// The share of the time that cooling may take. The rest is for the descent.
const COOLING_TIME_SHARE: f64 = 0.9;

/// How to run threshold neurons.
pub(super) struct Discrete<'a> {
    pub(super) encoding: &'a Encoding,
    pub(super) update: Update,
    pub(super) cooled: bool,
    /// The sweeps of cooling, or with no cooling the most sweeps of descent.
    pub(super) sweeps: Option<u64>,
    /// The time that cooling and descent must fit in.
    pub(super) time: Option<Duration>,
}

impl Discrete<'_> {
    /// One run, from `start` or from a random state.
    pub(super) fn settle(
        &self,
        start: Option<State>,
        mut random: Random,
        observer: Observer<'_>,
    ) -> Result<State> {
        let start = start.unwrap_or_else(|| self.random_state(&mut random));
        let settings = Settings { update: self.update, seed: random.bits(), ..Settings::default() };
        let mut relaxation = Relaxation::new(self.encoding, &start.into(), &settings, 0)?;

        let mut sweeps = self.sweeps.unwrap_or(SWEEPS);
        if self.cooled {
            self.cool(&mut relaxation, sweeps, observer);
            sweeps = SWEEPS;
        }
        let watch_descent = |status: Status<'_>| {
            let was_shown_by_cooling = self.cooled && status.fraction == 0.0;
            if !was_shown_by_cooling {
                // A descent takes a few sweeps and ends in a tour, so it is finished even if cancelled.
                let _ = observer(status);
            }
            ControlFlow::Continue(())
        };
        let summary = hop_dynamics::run(&mut relaxation, Budget::Steps(sweeps), &watch_descent);
        Ok(relaxation.finish(summary).state)
    }

    /// A state with about one neuron on for each city.
    fn random_state(&self, random: &mut Random) -> State {
        (0..self.encoding.neurons()).map(|_| random.below(self.encoding.cities()) == 0).collect()
    }

    fn cool(&self, relaxation: &mut Relaxation<'_, Encoding>, sweeps: u64, observer: Observer<'_>) {
        let time = self.time.map(|time| Budget::Time(time.mul_f64(COOLING_TIME_SHARE)));
        let mut cooling = Cooling {
            relaxation,
            count_penalty: self.encoding.penalties().count,
            clock: time.map(|time| time.start(sweeps)),
        };
        hop_dynamics::run(&mut cooling, Budget::Steps(sweeps), observer);
        relaxation.set_temperature(0.0);
    }
}

/// Sweeps at a temperature that falls with the sweeps made or the time used, whichever is further on.
struct Cooling<'a, 'e> {
    relaxation: &'a mut Relaxation<'e, Encoding>,
    count_penalty: f64,
    clock: Option<Meter>,
}

impl Process for Cooling<'_, '_> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        let by_time = self.clock.map_or(0.0, |clock| clock.fraction(progress.steps));
        if by_time >= 1.0 {
            return Some(Stop::Limit);
        }
        let fraction = progress.fraction.max(by_time);
        self.relaxation.set_temperature(self.count_penalty * HOT * (COLD / HOT).powf(fraction));
        self.relaxation.step(progress)
    }

    fn report(&self, progress: Progress, observer: Observer<'_>) -> ControlFlow<()> {
        self.relaxation.report(progress, observer)
    }
}
