//! The entry point of the search, and its result.

use hop_core::{Observer, Result, State, check};
use hop_dynamics::Stop;
use serde::{Deserialize, Serialize};

use super::rounds::Rounds;
use super::settings::Settings;
use crate::quadratic::methods::method::Method;
use crate::quadratic::model::Model;
use crate::quadratic::sampler::prepared::Sampler;
use crate::search::{Improvement, Search};

/// The best state found. No single flip improves it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The variables.
    pub state: State,
    /// The objective, computed anew from the model.
    pub value: f64,
    /// The method that was used.
    pub method: Method,
    /// The target was reached, the budget ran out, or the observer stopped the search.
    pub stop: Stop,
    /// Each new best value.
    pub history: Vec<Improvement>,
}

/// Looks for the best state of a model. For many states, use a [`Sampler`].
///
/// # Errors
/// If the budget is 0 sweeps, the target is not finite, or the coefficients are so large that a
/// variable's sum of them is past 1e150.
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
    let search = Search::start(settings.budget, model.sense(), observer)?;
    let sampler = Sampler::with_method(model, settings.method)?;
    let method = sampler.method();
    let outcome = Rounds::new(&sampler, settings, &search).run()?;

    let value = model.value(&outcome.state)?;
    let stop = if outcome.meets_target { Stop::Target } else { search.stop() };
    Ok(Solution { state: outcome.state, value, method, stop, history: search.finish(Some(value)) })
}
