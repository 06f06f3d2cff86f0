//! The choices in following the circuit through time.

use hop_core::Budget;
use serde::{Deserialize, Serialize};

/// The default relative tolerance, and speed of rest. Outputs are then good to about five digits.
const DEFAULT_ACCURACY: f64 = 1e-6;

/// How to take a step.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Integrator {
    /// Dormand-Prince 5(4), with step sizes chosen for a relative tolerance.
    Adaptive {
        /// The relative tolerance. The absolute one is this over the gain, if that is above 1.
        tolerance: f64,
    },
    /// Euler steps of a fixed size.
    Euler {
        /// The step in time.
        step: f64,
    },
}

/// How to integrate, and when to stop.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Integration {
    /// The method.
    pub integrator: Integrator,
    /// The circuit is at rest when no `|du/dt|` is above this, in units in which R and C are 1.
    pub rest: f64,
    /// The time limit; by default, 1000 of the longest RC after the gain stops changing.
    pub time: Option<f64>,
    /// The limit on work. By default 100,000 steps.
    pub budget: Budget,
}

impl Default for Integration {
    fn default() -> Self {
        Self {
            integrator: Integrator::Adaptive { tolerance: DEFAULT_ACCURACY },
            rest: DEFAULT_ACCURACY,
            time: None,
            budget: Budget::Auto,
        }
    }
}
