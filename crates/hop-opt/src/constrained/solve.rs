//! The entry point of constrained problems, and its result.

use hop_core::{Budget, Observer, Result, check};
use hop_dynamics::Stop;
use serde::{Deserialize, Serialize};

use super::network::Wiring;
use super::problem::Problem;
use super::propagate::Bounds;
use super::search::{Solver, is_tiny, try_every_state};
use crate::local::tournament::{self, Entry, Rules};
use crate::search::{Improvement, Search};

/// How to solve. There are no weights to give.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Time, or the sweeps of all the runs together. By default, work that follows from the size.
    pub budget: Budget,
    /// Stop once a feasible state has this objective, or a better one.
    pub target: Option<f64>,
    /// A value for each variable, which need not be feasible. The result is never worse.
    pub start: Option<Vec<i64>>,
    /// The seed of every random choice.
    pub seed: u64,
}

/// The best feasible state found, or else the one that breaks the fewest rows, by the least.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// Each variable's value.
    pub values: Vec<i64>,
    /// The objective, computed anew from the problem.
    pub objective: f64,
    /// The names of the rows that the values break, checked anew against the problem.
    pub broken: Vec<String>,
    /// Whether it is certain that no feasible state is better or, if this one is infeasible, that
    /// there is none. That is so if every state was tried, if the rows contradict each other outright,
    /// or if every term of the objective is at its best.
    pub is_proved: bool,
    /// The target was reached, the budget ran out, or the observer stopped the search. It is
    /// [`Stop::FixedPoint`] if the search ended because nothing better exists.
    pub stop: Stop,
    /// Each new best objective of a feasible state.
    pub history: Vec<Improvement>,
}

impl Solution {
    /// Whether every row holds.
    pub fn is_feasible(&self) -> bool {
        self.broken.is_empty()
    }
}

/// Looks for the best feasible state. The [module](super) has an example.
///
/// # Errors
/// If the budget is 0 sweeps, the target is not finite, or the start does not give each variable a
/// value within its bounds.
pub fn solve(problem: &Problem, settings: &Settings, observer: Observer<'_>) -> Result<Solution> {
    solve_by(problem, settings, observer, is_tiny)
}

/// As [`solve`], with a choice of the networks whose every state is tried.
pub(super) fn solve_by(
    problem: &Problem,
    settings: &Settings,
    observer: Observer<'_>,
    is_tiny: fn(&Wiring) -> bool,
) -> Result<Solution> {
    check::finite("the target", settings.target)?;
    if let Some(start) = &settings.start {
        problem.check_values(start)?;
    }
    let sense = problem.sense();
    let search = Search::start(settings.budget, sense, observer)?;
    let narrowed = Bounds::propagated(problem);
    let is_contradictory = narrowed.is_none();
    let is_narrowed = narrowed.as_ref().is_some_and(|bounds| *bounds != Bounds::as_given(problem));
    let wiring = Wiring::new(problem, narrowed.unwrap_or_else(|| Bounds::as_given(problem)));

    let entry = |state: Vec<i64>| Entry { score: problem.score(&state), state };
    let start = settings.start.clone().map(entry);
    let target = settings.target.map(|target| sense.sign() * target);
    let least_cost = wiring.least_cost();
    let is_exhaustive = is_tiny(&wiring);
    let best = if is_exhaustive {
        let mut best = entry(try_every_state(&wiring));
        // Narrowing keeps the feasible states, but may lose the least broken one.
        if best.score.broken > 0 && is_narrowed {
            let whole = Wiring::new(problem, Bounds::as_given(problem));
            if is_tiny(&whole) {
                best = entry(try_every_state(&whole));
            }
        }
        start.filter(|start| start.score < best.score).unwrap_or(best)
    } else {
        let goal = Some(target.map_or(least_cost, |target| target.max(least_cost)));
        let rules = Rules {
            search: &search,
            sense,
            goal,
            budget: settings.budget,
            seed: settings.seed,
            perseveres: !is_contradictory,
        };
        tournament::search(&Solver::new(problem, &wiring), &rules, start)
    };

    let is_finished = is_exhaustive || best.score.reaches(least_cost);
    let stop = match target {
        Some(target) if best.score.reaches(target) => Stop::Target,
        _ if is_finished => Stop::FixedPoint,
        _ => search.stop(),
    };
    let objective = problem.objective(&best.state)?;
    let name = |row: usize| problem.rows()[row].name.clone();
    let broken: Vec<String> = problem.broken(&best.state)?.into_iter().map(name).collect();
    let history = if broken.is_empty() { search.finish(Some(objective)) } else { Vec::new() };
    let is_proved = is_finished || (is_contradictory && !broken.is_empty());
    Ok(Solution { values: best.state, objective, broken, is_proved, stop, history })
}
