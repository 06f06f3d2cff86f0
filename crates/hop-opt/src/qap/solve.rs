//! The entry point of quadratic assignment, and its result.

use hop_core::{Budget, Observer, Result, check};
use hop_dynamics::Stop;
use serde::{Deserialize, Serialize};

use super::instance::Instance;
use super::styles::{Solver, entry};
use crate::local::tournament::{self, Rules};
use crate::search::{Improvement, Search};
use crate::sense::Sense;

/// How to solve.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Time, or the sweeps of all the runs together. By default, work that follows from the size.
    pub budget: Budget,
    /// Stop once the cost is this low.
    pub target: Option<f64>,
    /// An assignment to improve. The result is never worse.
    pub start: Option<Vec<usize>>,
    /// The seed of every random choice.
    pub seed: u64,
}

/// The best assignment found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// Each facility's location, counted from 0.
    pub assignment: Vec<usize>,
    /// Its cost, computed anew from the instance.
    pub cost: f64,
    /// The target was reached, the budget ran out, or the observer stopped the search.
    pub stop: Stop,
    /// Each new best cost.
    pub history: Vec<Improvement>,
}

/// Looks for the assignment of least cost. The [module](super) has an example.
///
/// # Errors
/// If the budget is 0 sweeps, the target is not finite, or the start is not an assignment.
pub fn solve(instance: &Instance, settings: &Settings, observer: Observer<'_>) -> Result<Solution> {
    check::finite("the target", settings.target)?;
    let start = settings.start.clone().map(|start| entry(instance, start)).transpose()?;
    let Settings { budget, target, seed, .. } = *settings;
    let search = Search::start(budget, Sense::Minimize, observer)?;
    let rules = Rules {
        search: &search,
        sense: Sense::Minimize,
        goal: target,
        budget,
        seed,
        perseveres: false,
    };
    let best = if instance.size() == 1 {
        entry(instance, vec![0])?
    } else {
        tournament::search(&Solver::new(instance), &rules, start)
    };
    let meets_target = target.is_some_and(|target| best.score.reaches(target));
    let stop = if meets_target { Stop::Target } else { search.stop() };
    let cost = best.score.cost;
    Ok(Solution { assignment: best.state, cost, stop, history: search.finish(Some(cost)) })
}
