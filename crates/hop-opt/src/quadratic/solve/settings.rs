//! How to search.

use hop_core::{Budget, State};
use serde::{Deserialize, Serialize};

use crate::quadratic::methods::method::Method;

/// How to solve. Temperatures and number widths come from the coefficients.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// By default, a tiny model is solved exactly, and on any other the methods that may suit it
    /// compete for the budget.
    pub method: Option<Method>,
    /// Time, or sweeps for each replica. By default, work that follows from the model's size.
    pub budget: Budget,
    /// Stop once this value is reached.
    pub target: Option<f64>,
    /// A state to improve. The result is never worse.
    pub start: Option<State>,
    /// The seed of every random choice.
    pub seed: u64,
}
