//! What the solvers share: the budget, the observer, and the record of the best value.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use hop_core::{Budget, Observer, Status};
use hop_dynamics::Stop;
use serde::{Deserialize, Serialize};

/// The most improvements on record; past it, every other one is dropped.
const LONGEST_HISTORY: usize = 4096;

/// A new best value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Improvement {
    /// When it was found, from the start of the solve.
    pub seconds: f64,
    /// The value.
    pub value: f64,
}

pub(crate) struct Search<'a> {
    observer: Observer<'a>,
    start: Instant,
    time: Option<Duration>,
    /// 1 to minimise and -1 to maximise.
    sign: f64,
    history: Mutex<Vec<Improvement>>,
    interrupted: AtomicBool,
}

impl<'a> Search<'a> {
    pub(crate) fn start(
        budget: Budget,
        sign: f64,
        observer: Observer<'a>,
    ) -> hop_core::Result<Self> {
        hop_core::check::that(budget != Budget::Steps(0), "the budget must be at least one step")?;
        let time = if let Budget::Time(time) = budget {
            Some(time.min(Duration::from_secs(u32::MAX.into())))
        } else {
            None
        };
        Ok(Self {
            observer,
            start: Instant::now(),
            time,
            sign,
            history: Mutex::default(),
            interrupted: false.into(),
        })
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// The time that is left, if the budget is one of time.
    pub(crate) fn remaining(&self) -> Option<Duration> {
        self.time.map(|time| time.saturating_sub(self.start.elapsed()))
    }

    /// Notes a value that has been reached.
    pub(crate) fn offer(&self, value: f64) {
        let mut history = self.history();
        if history.last().is_none_or(|best| self.sign * value < self.sign * best.value) {
            if history.len() == LONGEST_HISTORY {
                *history = history.iter().step_by(2).copied().collect();
            }
            history.push(Improvement { seconds: self.start.elapsed().as_secs_f64(), value });
        }
    }

    /// Tells the observer how much of a work budget is spent. Breaks when it does, or time is up.
    pub(crate) fn tick(&self, work_fraction: f64) -> ControlFlow<()> {
        let fraction = self
            .time
            .map_or(work_fraction, |time| self.start.elapsed().div_duration_f64(time).min(1.0));
        let best = self.history().last().map(|best| best.value);
        if (self.observer)(Status::new(fraction).with_best(best)).is_break() {
            self.interrupted.store(true, Ordering::Relaxed);
        }
        if self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub(crate) fn is_over(&self) -> bool {
        !self.has_time_for(Duration::ZERO)
    }

    /// Whether work of this length would end within the time, and is still wanted.
    pub(crate) fn has_time_for(&self, work: Duration) -> bool {
        self.stop() != Stop::Interrupted && self.remaining().is_none_or(|left| left > work)
    }

    pub(crate) fn stop(&self) -> Stop {
        if self.interrupted.load(Ordering::Relaxed) { Stop::Interrupted } else { Stop::Limit }
    }

    /// The improvements, ending in the exact final value: values met on the way may be rounded.
    pub(crate) fn finish(self, value: Option<f64>) -> Vec<Improvement> {
        let mut history = std::mem::take(&mut *self.history());
        if let Some(value) = value {
            let reached =
                history.iter().position(|seen| self.sign * seen.value <= self.sign * value);
            let seconds =
                reached.map_or(self.start.elapsed().as_secs_f64(), |place| history[place].seconds);
            history.truncate(reached.unwrap_or(history.len()));
            history.push(Improvement { seconds, value });
        }
        history
    }

    fn history(&self) -> std::sync::MutexGuard<'_, Vec<Improvement>> {
        self.history.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}
