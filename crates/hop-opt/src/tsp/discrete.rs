//! Threshold neurons on the penalty energy.

use std::ops::ControlFlow;

use hop_core::{Coding, Network, Random, Result, State};
use hop_dynamics::{Process, Progress, Relaxation, Settings, Stop, Update};

use super::Encoding;
use super::solve::Watcher;
use crate::limited::{Limits, run};

/// Cooling runs between these shares of the penalty for a missing city.
const HOT: f64 = 0.3;
const COLD: f64 = 0.06;

/// Sweeps of cooling unless the budget says otherwise, and the most sweeps of descent.
const SWEEPS: u64 = 1000;

struct Cooling<'a> {
    relaxation: Relaxation<'a, Encoding>,
    scale: f64,
}

impl Process for Cooling<'_> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        self.relaxation.set_temperature(self.scale * HOT * (COLD / HOT).powf(progress.fraction));
        self.relaxation.step(progress)
    }
}

/// One run, from `start` or from a random state with about one neuron on for each city.
pub(super) fn settle(
    encoding: &Encoding,
    (update, cooled): (Update, bool),
    start: Option<State>,
    Limits { steps, time }: Limits,
    mut random: Random,
    watch: Watcher<'_>,
) -> Result<State> {
    let start = start.unwrap_or_else(|| {
        (0..encoding.neurons()).map(|_| random.below(encoding.cities()) == 0).collect()
    });
    let mut show = |state: &State| -> ControlFlow<()> {
        watch(&|| state.to_array(Coding::Binary).mapv(f64::from))
    };
    let _ = show(&start);
    let settings = Settings { update, seed: random.bits(), ..Settings::default() };
    let mut cooling = Cooling {
        relaxation: Relaxation::new(encoding, &start.into(), &settings, 0)?,
        scale: encoding.penalties().count,
    };
    let limits = Limits::steps(steps.unwrap_or(SWEEPS));
    if cooled {
        run(
            &mut cooling,
            Limits { time: time.map(|time| time.mul_f64(0.9)), ..limits },
            |now, _| show(now.relaxation.spins().state()),
        );
    }
    let mut relaxation = cooling.relaxation;
    relaxation.set_temperature(0.0);
    // Descent takes a few sweeps, so it is finished even when the time is up.
    let summary =
        run(&mut relaxation, if cooled { Limits::steps(SWEEPS) } else { limits }, |now, _| {
            let _ = show(now.spins().state());
            ControlFlow::Continue(())
        });
    Ok(relaxation.finish(summary).state)
}
