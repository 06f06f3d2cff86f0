//! The names of the methods.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A way to run the network.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// The stochastic network at a falling temperature, in many replicas.
    Anneal,
    /// Tabu search: the cheapest flip is taken, uphill or not, and may not be undone for a while.
    Tabu,
    /// Basin hopping: annealing on whole moves between local minima, which crosses stiff penalties.
    Hopping,
    /// Discrete simulated bifurcation (Goto et al. 2021): a continuous network with momentum.
    Bifurcation,
    /// The plain asynchronous network from random states: the baseline.
    Descent,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Anneal => "anneal",
            Self::Tabu => "tabu",
            Self::Hopping => "hopping",
            Self::Bifurcation => "bifurcation",
            Self::Descent => "descent",
        })
    }
}
