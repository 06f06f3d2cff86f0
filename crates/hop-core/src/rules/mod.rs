//! Storage rules: from patterns to a network.

mod margin;
mod storkey;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{AnyNetwork, Dense, Hebb, Interaction, Patterns, Projection, Result};

/// How patterns become weights.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rule {
    /// The sum of outer products. Holds about 0.138 N random patterns, and few correlated ones.
    Hebb,
    /// Storkey's incremental rule, which corrects Hebb's by the local fields.
    Storkey,
    /// The pseudo-inverse rule: holds any patterns that do not span the whole space.
    Projection,
    /// Weights and thresholds fitted for the widest basins.
    Margin,
    /// Dense associative memory, which holds far more than N patterns.
    Dense(Interaction),
}

impl Rule {
    /// Dense memory with its default interaction.
    pub const DENSE: Self = Self::Dense(Interaction::DEFAULT);

    /// Whether the rule fits a full matrix, which is then worth saving beside the patterns.
    pub fn fits_matrix(self) -> bool {
        matches!(self, Self::Storkey | Self::Margin)
    }

    /// About the load, in patterns a neuron, up to which random patterns are held exactly.
    pub fn capacity(self, neurons: usize) -> f64 {
        let log = (neurons as f64).ln().max(1.0);
        match self {
            Self::Hebb => 1.0 / (2.0 * log),
            Self::Storkey => 1.0 / (2.0 * log).sqrt(),
            Self::Projection | Self::Margin => 1.0,
            Self::Dense(_) => f64::MAX,
        }
    }

    /// About how many bytes it takes to store `count` patterns of this many neurons.
    pub fn bytes_needed(self, count: usize, neurons: usize) -> u64 {
        let (count, neurons) = (count as f64, neurons as f64);
        let packed = count * (neurons + 64.0) / 2.0;
        let reals = match self {
            Self::Hebb => neurons,
            Self::Dense(_) => count,
            Self::Storkey => 3.0 * neurons * neurons,
            Self::Projection => 2.0 * count.min(neurons) * (neurons + 2.0 * count.min(neurons)),
            Self::Margin => neurons * (20.0 * neurons + 4.0 * count),
        };
        (packed + 8.0 * reals) as u64
    }

    pub(crate) fn fit(self, patterns: &Patterns) -> Result<AnyNetwork> {
        Ok(match self {
            Self::Hebb => AnyNetwork::Hebb(Hebb::new(patterns.clone())),
            Self::Storkey => AnyNetwork::Matrix(storkey::fit(patterns)?),
            Self::Projection => AnyNetwork::Projection(Projection::new(patterns)?),
            Self::Margin => AnyNetwork::Matrix(margin::fit(patterns)?),
            Self::Dense(interaction) => {
                AnyNetwork::Dense(Dense::new(patterns.clone(), interaction)?)
            }
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Hebb => "hebb",
            Self::Storkey => "storkey",
            Self::Projection => "projection",
            Self::Margin => "margin",
            Self::Dense(_) => "dense",
        })
    }
}
