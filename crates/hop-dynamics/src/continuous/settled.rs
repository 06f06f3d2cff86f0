//! The result of a run of the circuit.

use hop_core::State;
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::run::Stop;

/// Where a run of the circuit ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settled {
    /// The outputs V, which are always finite.
    pub outputs: Array1<f64>,
    /// High where an output is above the middle of its range.
    pub state: State,
    /// Why the run stopped; rest is a fixed point.
    pub stop: Stop,
    /// The energy.
    pub energy: f64,
    /// The time reached.
    pub time: f64,
    /// Steps taken.
    pub steps: u64,
}
