//! What the solvers' threads share: the clock, the observer, and the record of the best value.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use hop_core::{Budget, Observer, Result, Status, check};
use hop_dynamics::Stop;
use serde::{Deserialize, Serialize};

use crate::sense::Sense;

/// The most improvements on record, which is more than a plot can show. When the record is full,
/// every other one is dropped.
const LONGEST_HISTORY: usize = 4096;

/// A longer budget is cut to this, about 136 years, so that arithmetic on times cannot overflow.
const LONGEST_TIME: Duration = Duration::from_secs(u32::MAX as u64);

/// A new best value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Improvement {
    /// When it was found, from the start of the solve.
    pub seconds: f64,
    /// The value.
    pub value: f64,
}

/// One call of a solver.
pub(crate) struct Search<'a> {
    observer: Observer<'a>,
    start: Instant,
    /// The budget, if it is one of time.
    time: Option<Duration>,
    sense: Sense,
    history: Mutex<Vec<Improvement>>,
    interrupted: AtomicBool,
}

impl<'a> Search<'a> {
    /// Starts the clock.
    pub(crate) fn start(budget: Budget, sense: Sense, observer: Observer<'a>) -> Result<Self> {
        check::that(budget != Budget::Steps(0), "the budget must be at least one step")?;
        Ok(Self {
            observer,
            start: Instant::now(),
            time: budget.time().map(|time| time.min(LONGEST_TIME)),
            sense,
            history: Mutex::default(),
            interrupted: AtomicBool::new(false),
        })
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// The time that is left, if the budget is one of time.
    pub(crate) fn remaining(&self) -> Option<Duration> {
        self.time.map(|time| time.saturating_sub(self.elapsed()))
    }

    /// The share of the time that is spent, if the budget is one of time.
    pub(crate) fn share_of_time(&self) -> Option<f64> {
        self.time.map(|time| self.elapsed().div_duration_f64(time).min(1.0))
    }

    /// Notes a value that has been reached.
    pub(crate) fn offer(&self, value: f64) {
        let mut history = self.history();
        if history.last().is_none_or(|best| self.sense.is_better(value, best.value)) {
            if history.len() == LONGEST_HISTORY {
                *history = history.iter().step_by(2).copied().collect();
            }
            history.push(Improvement { seconds: self.elapsed().as_secs_f64(), value });
        }
    }

    /// Reports to the observer, and breaks if the search is over.
    ///
    /// `work_fraction` is the share of a budget of work that is spent. A budget of time ignores it.
    pub(crate) fn tick(&self, work_fraction: f64) -> ControlFlow<()> {
        let fraction = self.share_of_time().unwrap_or(work_fraction);
        let best = self.history().last().map(|best| best.value);
        if (self.observer)(Status::new(fraction).with_best(best)).is_break() {
            self.interrupted.store(true, Ordering::Relaxed);
        }
        if self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Whether the observer has stopped the search, or the time is up.
    pub(crate) fn is_over(&self) -> bool {
        !self.has_time_for(Duration::ZERO)
    }

    /// Whether work of this length would end within the time, and is still wanted.
    pub(crate) fn has_time_for(&self, work: Duration) -> bool {
        !self.is_interrupted() && self.remaining().is_none_or(|left| left > work)
    }

    /// Whether the observer has stopped the search.
    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Why the search ended, if it did not reach a target.
    pub(crate) fn stop(&self) -> Stop {
        if self.is_interrupted() { Stop::Interrupted } else { Stop::Limit }
    }

    /// The improvements, ending in the exact final value, if there is one.
    ///
    /// Values on the way may be rounded, and so seem as good or better. The final value takes the
    /// place and the time of the first such.
    pub(crate) fn finish(self, value: Option<f64>) -> Vec<Improvement> {
        let mut history = std::mem::take(&mut *self.history());
        let Some(value) = value else { return history };
        let worse = history.partition_point(|earlier| self.sense.is_better(value, earlier.value));
        let seconds = match history.get(worse) {
            Some(as_good) => as_good.seconds,
            None => self.elapsed().as_secs_f64(),
        };
        history.truncate(worse);
        history.push(Improvement { seconds, value });
        history
    }

    fn history(&self) -> MutexGuard<'_, Vec<Improvement>> {
        self.history.lock().expect("nothing panics while it holds the history")
    }
}

#[cfg(test)]
mod tests {
    use hop_core::unobserved;

    use super::*;

    fn history_of(sense: Sense, offers: impl IntoIterator<Item = f64>, last: f64) -> Vec<f64> {
        let search = Search::start(Budget::Auto, sense, &unobserved).unwrap();
        for value in offers {
            search.offer(value);
        }
        search.finish(Some(last)).iter().map(|improvement| improvement.value).collect()
    }

    #[test]
    fn the_history_holds_only_improvements_and_ends_in_the_exact_value() {
        let offers = [5.0, 7.0, 5.0, 3.0, 1.99, 1.98];
        assert_eq!(history_of(Sense::Minimize, offers, 2.0), [5.0, 3.0, 2.0]);
        assert_eq!(history_of(Sense::Maximize, offers, 8.0), [5.0, 7.0, 8.0]);
    }

    #[test]
    fn a_long_history_is_thinned_but_keeps_its_ends() {
        let history = history_of(Sense::Maximize, (0..20_000).map(f64::from), 19_999.0);
        assert!(history.len() <= LONGEST_HISTORY);
        assert_eq!(history.first(), Some(&0.0));
        assert_eq!(history.last(), Some(&19_999.0));
    }
}
