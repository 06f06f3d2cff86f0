//! The run loop that every process shares.

use std::fmt;
use std::ops::ControlFlow;

use hop_core::{Budget, Observer, Status};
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
pub fn run(process: &mut impl Process, budget: Budget, observer: Observer<'_>) -> Summary {
    let meter = budget.start(process.auto_steps());
    let mut steps = 0;
    let mut ended = None;
    loop {
        let progress = Progress { steps, fraction: meter.fraction(steps) };
        let interrupted = process.report(progress, observer).is_break();
        if let Some(stop) = ended {
            return Summary { stop, steps };
        }
        if interrupted {
            return Summary { stop: Stop::Interrupted, steps };
        }
        if progress.fraction >= 1.0 {
            return Summary { stop: Stop::Limit, steps };
        }
        ended = process.step(progress);
        steps += 1;
    }
}
