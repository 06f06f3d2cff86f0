//! The kinds of update.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The kind of update.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Dynamics {
    /// One neuron at a time.
    Async,
    /// All neurons at once.
    Sync,
    /// Hopfield's continuous circuit.
    Ode,
}

impl fmt::Display for Dynamics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Async => "async",
            Self::Sync => "sync",
            Self::Ode => "ode",
        })
    }
}
