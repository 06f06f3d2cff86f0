//! The entry point of the search, and its result.

use std::ops::ControlFlow;
use std::sync::Arc;

use fearless_simd::Level;
use hop_core::{Coding, Network, Observer, Result, Sparse, State, check};
use hop_dynamics::Stop;
use serde::{Deserialize, Serialize};

use super::goal::Goal;
use super::rounds::{Outcome, Rounds};
use super::settings::Settings;
use crate::quadratic::exact::enumerate::{MOST_ENUMERATED_NEURONS, ground_state};
use crate::quadratic::exact::reduce::Reduction;
use crate::quadratic::exact::unfrustrated::unfrustrated_state;
use crate::quadratic::methods::method::Method;
use crate::quadratic::model::Model;
use crate::search::{Improvement, Search};

/// The share of a time limit after which no more neurons are removed.
const SHARE_FOR_REDUCING: f64 = 1.0 / 3.0;

/// The best state found. No single flip improves it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The variables.
    pub state: State,
    /// The objective, computed anew from the model.
    pub value: f64,
    /// The method that found the state. It is `None` if no search was needed: exact reductions left
    /// so few variables that every state was tried, or every term could be satisfied, and so the state is optimal.
    pub method: Option<Method>,
    /// The target was reached, the budget ran out, or the observer stopped the search. With no
    /// search and no target met, it is [`Stop::FixedPoint`].
    pub stop: Stop,
    /// Each new best value.
    pub history: Vec<Improvement>,
}

/// Looks for the best state of a model. For many states, use a [`Sampler`](crate::quadratic::Sampler).
///
/// # Errors
/// If the budget is 0 sweeps, the target is not finite, or the start has another number of variables.
///
/// ```
/// use hop_opt::quadratic::{Model, Settings, solve};
/// use hop_opt::{Coding, Stop, unobserved};
///
/// let model = Model::new(2, Coding::Binary, [(0, 0, -1.0), (1, 1, -2.0), (0, 1, 3.0)])?;
/// let settings = Settings { target: Some(-2.0), ..Settings::default() };
/// let solution = solve(&model, &settings, &unobserved)?;
/// assert_eq!(solution.state.to_string(), "01");
/// assert_eq!(solution.stop, Stop::Target);
/// # Ok::<(), hop_opt::Error>(())
/// ```
pub fn solve(model: &Model, settings: &Settings, observer: Observer<'_>) -> Result<Solution> {
    check::finite("the target", settings.target)?;
    if let Some(start) = &settings.start {
        check::size("variables in the start", model.variables(), start.len())?;
    }
    let search = Search::start(settings.budget, model.sense(), observer)?;
    let outcome = reduce_and_solve(model, settings, &search)?;

    let value = model.value(&outcome.state)?;
    let stop = match outcome.method {
        _ if outcome.meets_target => Stop::Target,
        Some(_) => search.stop(),
        None => Stop::FixedPoint,
    };
    let history = search.finish(Some(value));
    Ok(Solution { state: outcome.state, value, method: outcome.method, stop, history })
}

fn reduce_and_solve(model: &Model, settings: &Settings, search: &Search<'_>) -> Result<Outcome> {
    let network = model.network();
    let offset = model.offset_in(Coding::Bipolar);
    let goal = Goal::new(offset, model.sense(), settings.target);
    // The baseline shows what the plain network does unaided.
    let is_baseline = settings.method == Some(Method::Descent);
    let check = || {
        search.tick(0.0)?;
        let is_late = search.share_of_time().is_some_and(|share| share > SHARE_FOR_REDUCING);
        if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let reduction = if is_baseline { None } else { Reduction::until(network, check)? };
    let Some(mut reduction) = reduction else {
        return solve_network(network, goal, settings, search);
    };

    let goal = goal.above(reduction.energy_offset);
    let outcome = match reduction.network.take() {
        Some(smaller) => {
            let start = settings.start.as_ref().map(|start| reduction.project(start));
            solve_network(&Arc::new(smaller), goal, &Settings { start, ..*settings }, search)?
        }
        None => Outcome { state: State::low(0), method: None, meets_target: goal.is_met(0.0) },
    };
    Ok(Outcome { state: reduction.restore(&outcome.state), ..outcome })
}

fn solve_network(
    network: &Arc<Sparse>,
    goal: Goal,
    settings: &Settings,
    search: &Search<'_>,
) -> Result<Outcome> {
    if settings.method.is_none()
        && let Some(state) = proved_state(network)
    {
        let meets_target = goal.is_met(network.energy_of(&state)?);
        return Ok(Outcome { state, method: None, meets_target });
    }
    Rounds::new(network, goal, settings, search)?.run(settings.start.clone())
}

/// The ground state, if it can be had without a search.
fn proved_state(network: &Sparse) -> Option<State> {
    if network.neurons() <= MOST_ENUMERATED_NEURONS {
        return Some(ground_state(network, Level::new()));
    }
    unfrustrated_state(network)
}
