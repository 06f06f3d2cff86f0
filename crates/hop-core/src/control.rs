//! How every long call is limited, watched and cancelled.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use ndarray::{CowArray, Ix1};
use serde::{Deserialize, Serialize};

use crate::cue::Spins;
use crate::error::{Error, Result};

/// How long a call may work.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Budget {
    /// An amount of work that the call chooses for itself.
    #[default]
    Auto,
    /// This many sweeps, rounds or steps. Like [`Budget::Auto`], it gives the same result at any
    /// thread count.
    Steps(u64),
    /// This much wall-clock time.
    Time(Duration),
}

impl Budget {
    /// The number of steps, if the budget is one of steps.
    pub fn steps(self) -> Option<u64> {
        match self {
            Self::Steps(steps) => Some(steps),
            Self::Auto | Self::Time(_) => None,
        }
    }

    /// The time, if the budget is one of time.
    pub fn time(self) -> Option<Duration> {
        match self {
            Self::Time(time) => Some(time),
            Self::Auto | Self::Steps(_) => None,
        }
    }

    /// Starts to spend the budget. [`Budget::Auto`] stands for `auto_steps` steps.
    pub fn start(self, auto_steps: u64) -> Meter {
        Meter(match self {
            Self::Auto => Allowance::Steps(auto_steps),
            Self::Steps(steps) => Allowance::Steps(steps),
            Self::Time(time) => Allowance::Time { start: Instant::now(), time },
        })
    }
}

/// A [`Budget`] that is being spent.
#[derive(Debug, Clone, Copy)]
pub struct Meter(Allowance);

#[derive(Debug, Clone, Copy)]
enum Allowance {
    Steps(u64),
    Time { start: Instant, time: Duration },
}

impl Meter {
    /// The share of the budget that is spent now, after this many steps. It is 1 when none is left.
    pub fn fraction(&self, steps: u64) -> f64 {
        let share = |used: f64, limit: f64| if used < limit { used / limit } else { 1.0 };
        match self.0 {
            Allowance::Steps(limit) => share(steps as f64, limit as f64),
            Allowance::Time { start, time } => {
                share(start.elapsed().as_secs_f64(), time.as_secs_f64())
            }
        }
    }
}

/// A watched run as it is now. Nothing is computed until it is asked for.
pub trait Moment {
    /// The time since the start: sweeps or steps for discrete updates, and the circuit's own time.
    fn time(&self) -> f64;

    /// The energy.
    fn energy(&self) -> f64;

    /// The value of each neuron. A two-valued neuron gives its spin.
    fn values(&self) -> CowArray<'_, f64, Ix1>;

    /// The spins, if the neurons are two-valued.
    fn spins(&self) -> Option<&Spins> {
        None
    }
}

/// What an [`Observer`] is told.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Status<'a> {
    /// The share of the work or of the budget that is spent, from 0 to 1.
    pub fraction: f64,
    /// The best value so far, if the call is a search.
    pub best: Option<f64>,
    /// The present moment, if the call is one run that can be watched.
    pub moment: Option<&'a dyn Moment>,
}

impl<'a> Status<'a> {
    /// A status that tells only how much is spent.
    pub fn new(fraction: f64) -> Self {
        Self { fraction, best: None, moment: None }
    }

    /// Adds the best value so far, if there is one.
    pub fn with_best(self, best: Option<f64>) -> Self {
        Self { best, ..self }
    }

    /// Adds the present moment.
    pub fn with_moment(self, moment: &'a dyn Moment) -> Self {
        Self { moment: Some(moment), ..self }
    }
}

impl fmt::Debug for Status<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Status")
            .field("fraction", &self.fraction)
            .field("best", &self.best)
            .field("time", &self.moment.map(Moment::time))
            .finish()
    }
}

/// Is called often during a long call, from any thread, and cancels the call by breaking.
///
/// A cancelled call returns its best so far, or [`Error::Interrupted`] if it has no partial result.
pub type Observer<'a> = &'a (dyn Fn(Status<'_>) -> ControlFlow<()> + Sync);

/// The observer that does nothing.
pub fn unobserved(_: Status<'_>) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Tells the observer that this share is done, from work that has no partial result to give.
///
/// # Errors
/// [`Error::Interrupted`] if the observer cancels.
pub fn checkpoint(observer: Observer<'_>, fraction: f64) -> Result<()> {
    match observer(Status::new(fraction)) {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(()) => Err(Error::Interrupted),
    }
}

/// Counts the finished tasks of a parallel job for an [`Observer`], and remembers a cancellation.
///
/// ```
/// use std::ops::ControlFlow;
/// use hop_core::{Error, Status, TaskCounter};
///
/// let stop_halfway = |status: Status| {
///     if status.fraction < 0.5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
/// };
/// let counter = TaskCounter::new(4, &stop_halfway);
/// assert_eq!(counter.finish_task(), Ok(()));
/// assert_eq!(counter.finish_task(), Err(Error::Interrupted));
/// ```
pub struct TaskCounter<'a> {
    observer: Observer<'a>,
    tasks: usize,
    finished: AtomicUsize,
    cancelled: AtomicBool,
}

impl<'a> TaskCounter<'a> {
    /// A job of this many tasks, none of them finished.
    pub fn new(tasks: usize, observer: Observer<'a>) -> Self {
        Self { observer, tasks, finished: AtomicUsize::new(0), cancelled: AtomicBool::new(false) }
    }

    /// Tells the observer how far the job is, and breaks if the job is cancelled.
    ///
    /// A long task calls this as it works: pass it `&|_| counter.poll()` as its own observer.
    pub fn poll(&self) -> ControlFlow<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return ControlFlow::Break(());
        }
        let finished = self.finished.load(Ordering::Relaxed);
        let fraction = (finished as f64 / self.tasks.max(1) as f64).min(1.0);
        let answer = (self.observer)(Status::new(fraction));
        if answer.is_break() {
            self.cancelled.store(true, Ordering::Relaxed);
        }
        answer
    }

    /// Counts one more task as finished, and tells the observer.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if the observer has cancelled the job, now or earlier.
    pub fn finish_task(&self) -> Result<()> {
        self.finished.fetch_add(1, Ordering::Relaxed);
        match self.poll() {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Interrupted),
        }
    }
}
