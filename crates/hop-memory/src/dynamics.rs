//! The kinds of update.

use std::fmt;

use hop_dynamics::Update;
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

impl From<Update> for Dynamics {
    fn from(update: Update) -> Self {
        match update {
            Update::Async => Self::Async,
            Update::Sync => Self::Sync,
        }
    }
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
