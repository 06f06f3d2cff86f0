//! Runs that are limited by steps and by time at once, and inspected after each step.

use std::ops::ControlFlow;
use std::time::Duration;

use hop_core::{Budget, Meter, unobserved};
use hop_dynamics::{Process, Progress, Stop, Summary};

/// A run stops at whichever limit comes first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) steps: Option<u64>,
    pub(crate) time: Option<Duration>,
}

struct Limited<'a, P, F> {
    process: &'a mut P,
    inspect: F,
    step_meter: Meter,
    time_meter: Option<Meter>,
    fraction: f64,
}

impl<P, F> Limited<'_, P, F> {
    fn fraction_after(&self, steps: u64) -> f64 {
        let by_time = self.time_meter.map_or(0.0, |meter| meter.fraction(steps));
        self.step_meter.fraction(steps).max(by_time)
    }
}

impl<P: Process, F: FnMut(&P, Progress) -> ControlFlow<()>> Process for Limited<'_, P, F> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        let ended = self.process.step(Progress { fraction: self.fraction, ..progress });
        let steps = progress.steps + 1;
        self.fraction = self.fraction_after(steps);
        let answer = (self.inspect)(self.process, Progress { steps, fraction: self.fraction });
        let interrupted = answer.is_break().then_some(Stop::Interrupted);
        let spent = (self.fraction >= 1.0).then_some(Stop::Limit);
        ended.or(interrupted).or(spent)
    }
}

/// Steps a process until it ends, a limit is met, or `inspect` breaks.
pub(crate) fn run<P: Process>(
    process: &mut P,
    limits: Limits,
    inspect: impl FnMut(&P, Progress) -> ControlFlow<()>,
) -> Summary {
    let mut limited = Limited {
        process,
        inspect,
        step_meter: limits.steps.map_or(Budget::Auto, Budget::Steps).start(u64::MAX),
        time_meter: limits.time.map(|time| Budget::Time(time).start(u64::MAX)),
        fraction: 0.0,
    };
    limited.fraction = limited.fraction_after(0);
    let steps = if limited.fraction < 1.0 { u64::MAX } else { 0 };
    hop_dynamics::run(&mut limited, Budget::Steps(steps), &unobserved)
}
