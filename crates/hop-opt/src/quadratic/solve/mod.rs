//! Solving a quadratic model: rounds of anneals, and the best state of them all.

mod bifurcation;
mod engine;
mod lane;
mod lanes;
mod merge;
mod rounds;
mod rows;
mod scale;
mod schedule;

use hop_core::{Result, State, check};
use hop_dynamics::Stop;
use serde::{Deserialize, Serialize};

use super::Model;
use crate::search::Search;
use crate::{Budget, Improvement, Observer};

/// A way to run the network.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// The stochastic network at a falling temperature, in many replicas.
    Anneal,
    /// Discrete simulated bifurcation (Goto et al. 2021): a continuous network with momentum.
    Bifurcation,
    /// The plain asynchronous network from random states: the baseline.
    Descent,
}

impl std::fmt::Display for Method {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How to solve. Temperatures and number widths come from the coefficients.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// By default, picked from the instance.
    pub method: Option<Method>,
    /// Time, or sweeps for each replica.
    pub budget: Budget,
    /// Stop once this value is reached.
    pub target: Option<f64>,
    /// The seed of every random choice.
    pub seed: u64,
}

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

/// Looks for the best state of a model.
pub fn solve(model: &Model, settings: &Settings, observer: Observer<'_>) -> Result<Solution> {
    check::finite("the target", settings.target)?;
    let sign = model.sense().sign();
    let search = Search::start(settings.budget, sign, observer)?;
    let (network, constant) = model.to_network()?;
    let (state, method, reached) =
        rounds::Rounds::new(&network, (constant, sign), settings, &search)?.run()?;
    let value = model.value(&state)?;
    let stop = if reached { Stop::Target } else { search.stop() };
    Ok(Solution { state, value, method, stop, history: search.finish(Some(value)) })
}
