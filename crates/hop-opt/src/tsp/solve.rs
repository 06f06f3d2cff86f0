//! Running a method once or many times, and keeping the best tour.

use hop_core::{Observer, Result};
use hop_dynamics::Stop;

use super::anneal::Annealer;
use super::instance::Instance;
use super::method::Method;
use super::settings::Settings;
use super::solution::Solution;
use super::whole;
use crate::search::Search;
use crate::sense::Sense;

/// Looks for a short tour. If the observer breaks, the best so far is returned.
///
/// The [module's page](super) says what the default method is. Unless the budget is one of time,
/// the same seed gives the same tour at any thread count, and under the default method on any processor.
///
/// # Errors
/// If the settings ask for no runs or no steps, or the start is no tour of this instance. Tank and
/// discrete also refuse bad penalties, and what [`Encoding::new`](super::Encoding::new) refuses.
///
/// ```
/// use hop_opt::ndarray::array;
/// use hop_opt::tsp::{Instance, Settings, solve};
/// use hop_opt::{Budget, unobserved};
///
/// let one_way = Instance::from_matrix(array![[0., 9., 1.], [1., 0., 9.], [9., 1., 0.]])?;
/// let settings = Settings { budget: Budget::Steps(1000), seed: 7, ..Settings::default() };
/// assert_eq!(solve(&one_way, &settings, &unobserved)?.length, Some(3.0));
/// # Ok::<(), hop_opt::Error>(())
/// ```
pub fn solve(instance: &Instance, settings: &Settings, observer: Observer<'_>) -> Result<Solution> {
    settings.check(instance)?;
    let search = Search::start(settings.budget, Sense::Minimize, observer)?;
    let mut solution = match settings.method {
        Method::Anneal { steps } => best_annealed(instance, settings, steps, &search)?,
        Method::Tank(_) | Method::Discrete { .. } => whole::best_run(instance, settings, &search)?,
    };
    solution.stop = if settings.is_met_by(solution.length) { Stop::Target } else { search.stop() };
    solution.history = search.finish(solution.length);
    Ok(solution)
}

/// The runs are made in turn, since each uses all the threads.
fn best_annealed(
    instance: &Instance,
    settings: &Settings,
    cooling_steps: u32,
    search: &Search<'_>,
) -> Result<Solution> {
    let annealer = Annealer::new(instance, settings, cooling_steps, search);
    let runs = settings.runs.unwrap_or(1);
    let mut solution = Solution::default();
    for run in 0..runs {
        solution.add_tour(instance, run, annealer.run(run, runs), search)?;
        if search.is_over() || settings.is_met_by(solution.length) {
            break;
        }
    }
    Ok(solution)
}
