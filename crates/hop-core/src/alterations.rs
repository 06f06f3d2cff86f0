//! The record of how weights were changed after their rule made them.

use serde::{Deserialize, Serialize};

/// Changes to the weights that a rule gives. `hop-dynamics` makes them, in the order of the fields.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Alterations {
    /// Whether each neuron keeps its weight onto itself.
    pub keep_diagonal: bool,
    /// The number of dreams: the network relaxes from a random state `s`, and then `W -= ε s sᵀ`.
    pub unlearn: Option<u32>,
    /// The `ε` of a dream, where Hebb's rule adds 1 for a pattern; 0.05 by default.
    pub unlearn_rate: Option<f64>,
    /// The chance that a connection is cut.
    pub dilute: Option<f64>,
    /// Whether the two directions of a connection are cut independently.
    pub asymmetric: bool,
}

impl Alterations {
    /// Whether any weight is to be changed.
    pub fn any(&self) -> bool {
        self.keep_diagonal || self.unlearn.is_some() || self.dilute.is_some()
    }
}
