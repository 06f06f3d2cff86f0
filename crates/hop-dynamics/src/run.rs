//! The run loop that every process shares.

use std::fmt;
use std::ops::ControlFlow;

use hop_core::{Budget, Meter, Observer, Status};
use serde::{Deserialize, Serialize};

/// The steps that [`Budget::Auto`] allows: far more than a network needs to come to rest.
pub(crate) const AUTO_STEPS: u64 = 1000;

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// Nothing changes any more.
    FixedPoint,
    /// An earlier state came back, so the run would repeat for ever.
    Cycle,
    /// The steps or the time ran out.
    #[default]
    Limit,
    /// The value asked for was reached.
    Target,
    /// The observer stopped the run.
    Interrupted,
    /// The integrator could not go on.
    Failed,
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::FixedPoint => "fixed point",
            Self::Cycle => "cycle",
            Self::Limit => "limit",
            Self::Target => "target",
            Self::Interrupted => "interrupted",
            Self::Failed => "failed",
        })
    }
}

/// Something that advances in steps.
pub trait Process {
    /// Takes one step, and says so if that ends the run.
    fn step(&mut self, progress: Progress) -> Option<Stop>;

    /// The number of steps that [`Budget::Auto`] stands for.
    fn auto_steps(&self) -> u64 {
        AUTO_STEPS
    }

    /// Tells the observer where the run is. Override it to add a moment, or the best value so far.
    fn report(&self, progress: Progress, observer: Observer<'_>) -> ControlFlow<()> {
        observer(Status::new(progress.fraction))
    }
}

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Progress {
    /// Steps taken.
    pub steps: u64,
    /// The share of the budget that is spent, from 0 to 1.
    pub fraction: f64,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Why.
    pub stop: Stop,
    /// Steps taken.
    pub steps: u64,
}

/// Steps a process until it ends, the budget is spent, or the observer breaks.
///
/// The observer is called at the start and after every step. The process is left as it stopped,
/// so the best so far is always there to read.
///
/// ```
/// use hop_dynamics::{Budget, Process, Progress, Stop, run, unobserved};
///
/// struct Halving(u32);
///
/// impl Process for Halving {
///     fn step(&mut self, _: Progress) -> Option<Stop> {
///         self.0 /= 2;
///         (self.0 == 0).then_some(Stop::FixedPoint)
///     }
/// }
///
/// assert_eq!(run(&mut Halving(100), Budget::Auto, &unobserved).steps, 7);
/// assert_eq!(run(&mut Halving(100), Budget::Steps(3), &unobserved).stop, Stop::Limit);
/// ```
pub fn run(process: &mut impl Process, budget: Budget, observer: Observer<'_>) -> Summary {
    let mut control = RunControl::start(budget, process.auto_steps(), observer);
    let mut ended = None;
    loop {
        match control.check(ended, |progress, observer| process.report(progress, observer)) {
            ControlFlow::Break(stop) => return Summary { stop, steps: control.steps() },
            ControlFlow::Continue(progress) => ended = process.step(progress),
        }
        control.count_step();
    }
}

/// The budget, the count of steps and the observer of one run, and the rule for when it stops.
///
/// [`run`] consults it between the steps of a [`Process`]. An ODE solver takes its own steps and
/// calls back after each, so the circuit consults it from there.
pub(crate) struct RunControl<'a> {
    meter: Meter,
    steps: u64,
    observer: Observer<'a>,
}

impl<'a> RunControl<'a> {
    /// Starts to spend the budget. [`Budget::Auto`] stands for `auto_steps` steps.
    pub(crate) fn start(budget: Budget, auto_steps: u64, observer: Observer<'a>) -> Self {
        Self { meter: budget.start(auto_steps), steps: 0, observer }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    pub(crate) fn count_step(&mut self) {
        self.steps += 1;
    }

    /// Reports to the observer, and breaks if the run has `ended`, is cancelled or is out of budget.
    pub(crate) fn check(
        &self,
        ended: Option<Stop>,
        report: impl FnOnce(Progress, Observer<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<Stop, Progress> {
        let progress = Progress { steps: self.steps, fraction: self.meter.fraction(self.steps) };
        let is_cancelled = report(progress, self.observer).is_break();
        match ended {
            Some(stop) => ControlFlow::Break(stop),
            None if is_cancelled => ControlFlow::Break(Stop::Interrupted),
            None if progress.fraction >= 1.0 => ControlFlow::Break(Stop::Limit),
            None => ControlFlow::Continue(progress),
        }
    }
}
