//! Many independent runs of the whole network, in parallel.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use hop_core::{Result, State, Status};
use rayon::prelude::*;

use super::settle::settle;
use crate::search::Search;
use crate::tsp::encoding::Encoding;
use crate::tsp::instance::Instance;
use crate::tsp::settings::Settings;
use crate::tsp::solution::Solution;

/// The runs between two looks at the best tour. They keep many threads busy, and their end states
/// take little memory.
const RUNS_IN_A_BATCH: usize = 64;

/// The steps for which there must be time if a run is to go on: the next one, and about one more
/// to end the run.
const STEPS_TO_GO_ON: u32 = 2;

/// Makes the runs that the settings ask for, or as many as fit in their time, and keeps the best.
pub(crate) fn best_run(
    instance: &Instance,
    settings: &Settings,
    search: &Search<'_>,
) -> Result<Solution> {
    let encoding = settings.method.encoding(instance)?;
    let default_runs = if settings.budget.time().is_some() { usize::MAX } else { 1 };
    let total = settings.runs.unwrap_or(default_runs);
    let runs = Runs { encoding: &encoding, settings, search, latest_duration: Mutex::default() };

    let mut solution = Solution::default();
    for first in (0..total).step_by(RUNS_IN_A_BATCH) {
        if !runs.may_start(first) {
            break;
        }
        let batch = first..total.min(first.saturating_add(RUNS_IN_A_BATCH));
        let fraction = first as f64 / total as f64;
        let ends: Vec<Option<State>> =
            batch.into_par_iter().map(|run| runs.make(run, fraction)).collect::<Result<_>>()?;

        for (run, end) in (first..).zip(ends) {
            let Some(state) = end else { continue };
            if let Some(tour) = encoding.tour(&state) {
                solution.add_tour(instance, run, tour, search)?;
            } else {
                if solution.runs == 0 {
                    solution.broken = encoding.broken(&state)?;
                }
                solution.runs += 1;
            }
            if settings.is_met_by(solution.length) {
                return Ok(solution);
            }
        }
    }
    Ok(solution)
}

/// What the parallel runs share.
struct Runs<'a> {
    encoding: &'a Encoding,
    settings: &'a Settings,
    search: &'a Search<'a>,
    /// How long the run that ended last took.
    latest_duration: Mutex<Duration>,
}

/// How one run stands with the clock.
struct Pace {
    /// When its last step ended, from the start of the search.
    last_step: Duration,
    cut_short: bool,
}

impl Runs<'_> {
    /// The first run is always made. Another starts only if it is likely to end in time.
    fn may_start(&self, run: usize) -> bool {
        let latest = *self.latest_duration.lock().expect("timing does not panic");
        run == 0 || self.search.has_time_for(latest)
    }

    /// The run's end state, or none if it does not count. `fraction` is the progress to report.
    fn make(&self, run: usize, fraction: f64) -> Result<Option<State>> {
        if !self.may_start(run) {
            return Ok(None);
        }
        let start = self.search.elapsed();
        let pace = Mutex::new(Pace { last_step: start, cut_short: false });
        let observer = |_: Status<'_>| {
            let interrupted = self.search.tick(fraction).is_break();
            let mut pace = pace.lock().expect("timing does not panic");
            let step = self.search.elapsed() - pace.last_step;
            pace.last_step += step;
            pace.cut_short = interrupted || !self.search.has_time_for(STEPS_TO_GO_ON * step);
            if pace.cut_short { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let state = settle(self.encoding, self.settings, run, self.search.remaining(), &observer)?;
        let duration = self.search.elapsed() - start;
        *self.latest_duration.lock().expect("timing does not panic") = duration;

        // A later run that was cut short of a tour is no failure of the network.
        let cut_short = pace.into_inner().expect("timing does not panic").cut_short;
        let counts = run == 0 || !cut_short || self.encoding.tour(&state).is_some();
        Ok(counts.then_some(state))
    }
}
