//! How long the survey of the cities may take.

use std::time::Duration;

use crate::search::Search;

/// The time that the first tour takes after the survey, as a share of the time so far.
const GREEDY_SHARE: f64 = 0.4;

/// The survey is refined only while this many times the time so far is left.
const TIMES_LEFT_TO_REFINE: u32 = 8;

/// Watches a search's clock and observer for the survey.
#[derive(Clone, Copy)]
pub(super) struct Patience<'a> {
    pub(super) search: &'a Search<'a>,
    /// What must be left to end a run.
    pub(super) closing_time: Duration,
}

impl Patience<'_> {
    /// Reports to the observer, and says whether a first tour could still be made in time.
    pub(super) fn may_go_on(self) -> bool {
        let needed = self.closing_time + self.search.elapsed().mul_f64(GREEDY_SHARE);
        self.search.tick(0.0).is_continue() && self.search.has_time_for(needed)
    }

    /// Whether there is time for work that only makes the survey better.
    pub(super) fn may_refine(self) -> bool {
        self.search.has_time_for(TIMES_LEFT_TO_REFINE * self.search.elapsed())
    }
}
