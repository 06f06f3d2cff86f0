//! The run loop that every process shares.

use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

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
}

/// When to give up. A run stops at whichever limit comes first.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    /// The most steps.
    pub steps: Option<u64>,
    /// The most wall-clock time; it is checked between steps.
    pub time: Option<Duration>,
}

impl Limits {
    /// A limit on steps alone, which makes a run reproducible.
    pub fn steps(steps: u64) -> Self {
        Self { steps: Some(steps), time: None }
    }
}

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Progress {
    /// Steps taken.
    pub steps: u64,
    /// The share of the nearest limit that is used up, from 0 to 1.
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

/// Steps a process until it ends, a limit is met, or the observer breaks.
///
/// The observer sees the process after every step. The process is left as it stopped, so the best
/// so far is always there to read.
pub fn run<P: Process>(
    process: &mut P,
    limits: Limits,
    mut observer: impl FnMut(&P, Progress) -> ControlFlow<()>,
) -> Summary {
    let clock = limits.time.map(|time| (Instant::now(), time));
    let progress_at = |steps: u64| {
        let share = |used: f64, limit: f64| if used < limit { used / limit } else { 1.0 };
        let by_steps = limits.steps.map_or(0.0, |limit| share(steps as f64, limit as f64));
        let by_time = clock.map_or(0.0, |(start, limit)| {
            share(start.elapsed().as_secs_f64(), limit.as_secs_f64())
        });
        Progress { steps, fraction: by_steps.max(by_time) }
    };
    let mut progress = progress_at(0);
    while progress.fraction < 1.0 {
        let ended = process.step(progress);
        progress = progress_at(progress.steps + 1);
        let interrupted = observer(process, progress).break_value().map(|()| Stop::Interrupted);
        if let Some(stop) = ended.or(interrupted) {
            return Summary { stop, steps: progress.steps };
        }
    }
    Summary { stop: Stop::Limit, steps: progress.steps }
}

/// The observer that does nothing.
pub fn unobserved<P: ?Sized>(_: &P, _: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}
