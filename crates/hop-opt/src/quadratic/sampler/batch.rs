//! Running one batch of replicas, for a sample or for a search.

use std::ops::ControlFlow;
use std::time::Duration;

use hop_core::{Budget, Meter, Network, Sparse, unobserved};
use hop_dynamics::{Process, Progress, Stop};

use crate::quadratic::methods::engine::{Replicas, Stage};

/// The neurons and pairs that a batch visits between reports to the observer. A report takes a lock
/// and reads the clock, which is a small cost beside this much work.
const VISITS_BETWEEN_REPORTS: usize = 50_000;

/// A run that refines a given state begins this far into its schedule, where the heat shakes the
/// state but no longer erases it.
const REFINING_FROM: f64 = 0.6;

pub(crate) fn sweeps_between_reports(network: &Sparse) -> u64 {
    1 + (VISITS_BETWEEN_REPORTS / (network.neurons() + network.pair_count())) as u64
}

/// The point of the schedule at this fraction of a run that refines a given state.
pub(crate) fn refining_stage(fraction: f64) -> f64 {
    REFINING_FROM + (1.0 - REFINING_FROM) * fraction
}

/// The length of a run. Its schedule follows whichever limit is nearer, so a run that is short of
/// time still ends cold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Length {
    pub(crate) sweeps: u64,
    pub(crate) time: Option<Duration>,
}

/// Steers and watches a run.
pub(crate) trait Supervisor {
    /// The conditions of the sweep at this fraction of the run.
    fn stage(&mut self, fraction: f64) -> Stage<'_>;

    /// Sees the replicas after each sweep, and ends the run by breaking.
    fn inspect(&mut self, replicas: &dyn Replicas, progress: Progress) -> ControlFlow<()>;
}

/// Sweeps the replicas to the end of the run, and returns how many sweeps that took.
pub(crate) fn run_batch(
    replicas: &mut dyn Replicas,
    length: Length,
    supervisor: &mut impl Supervisor,
) -> u64 {
    if length.time == Some(Duration::ZERO) {
        return 0;
    }
    let sweeps = Budget::Steps(length.sweeps);
    let mut run = Run {
        replicas,
        supervisor,
        sweep_meter: sweeps.start(length.sweeps),
        time_meter: length.time.map(|time| Budget::Time(time).start(length.sweeps)),
        fraction: 0.0,
    };
    hop_dynamics::run(&mut run, sweeps, &unobserved).steps
}

struct Run<'a, S> {
    replicas: &'a mut dyn Replicas,
    supervisor: &'a mut S,
    sweep_meter: Meter,
    time_meter: Option<Meter>,
    /// The share of the nearer limit that is spent.
    fraction: f64,
}

impl<S: Supervisor> Process for Run<'_, S> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        let at_rest = self.replicas.sweep(self.supervisor.stage(self.fraction));

        let steps = progress.steps + 1;
        let share_of_time = self.time_meter.map_or(0.0, |meter| meter.fraction(steps));
        self.fraction = self.sweep_meter.fraction(steps).max(share_of_time);

        let progress = Progress { steps, fraction: self.fraction };
        if self.supervisor.inspect(self.replicas, progress).is_break() {
            Some(Stop::Interrupted)
        } else if self.fraction >= 1.0 {
            Some(Stop::Limit)
        } else {
            at_rest
        }
    }
}
