//! How to search.

use hop_core::Budget;
use serde::{Deserialize, Serialize};

use crate::quadratic::methods::method::Method;

/// How to solve. Temperatures and number widths come from the coefficients.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// By default, picked from the instance.
    pub method: Option<Method>,
    /// Time, or sweeps for each replica. By default, work that follows from the model's size.
    pub budget: Budget,
    /// Stop once this value is reached.
    pub target: Option<f64>,
    /// The seed of every random choice.
    pub seed: u64,
}
