//! The list of storage rules, and what each costs and holds.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{margin, storkey};
use crate::control::{Observer, checkpoint};
use crate::error::{Error, Result};
use crate::networks::{
    AnyNetwork, Covariance, Dense, DenseSequence, Hebb, Interaction, Projection, Sequence,
};
use crate::patterns::Patterns;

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
    /// The covariance rule, for sparse patterns in neurons that are 0 or 1.
    Covariance {
        /// The threshold. By default it is the one at which most patterns are stable.
        theta: Option<f64>,
    },
    /// Weights that the caller gave to [`Memory::from_weights`](crate::Memory::from_weights).
    Given,
}

impl Rule {
    /// Dense memory with its default interaction.
    pub const DENSE: Self = Self::Dense(Interaction::DEFAULT);

    /// Whether the rule fits a full matrix, which is then worth saving beside the patterns.
    pub fn fits_matrix(self) -> bool {
        matches!(self, Self::Storkey | Self::Margin | Self::Given)
    }

    /// About the load, in patterns a neuron, up to which random patterns are held exactly.
    ///
    /// For the covariance rule it is that of unbiased patterns, and sparse ones raise it. For given
    /// weights, it is the most that any symmetric matrix holds.
    pub fn capacity(self, neurons: usize) -> f64 {
        let log = (neurons as f64).ln().max(1.0);
        match self {
            Self::Hebb => 1.0 / (2.0 * log),
            Self::Covariance { .. } => 1.0 / (4.0 * log),
            Self::Storkey => 1.0 / (2.0 * log).sqrt(),
            Self::Projection | Self::Margin | Self::Given => 1.0,
            Self::Dense(_) => f64::MAX,
        }
    }

    /// About how many bytes it takes to store `count` patterns of this many neurons.
    pub fn bytes_needed(self, count: usize, neurons: usize) -> u64 {
        let count = count as f64;
        let neurons = neurons as f64;
        let rank = count.min(neurons);
        // The patterns are held in up to four layouts of a bit a neuron, padded to whole words.
        let packed_bytes = count * (neurons + 64.0) / 2.0;
        let floats = match self {
            Self::Hebb => neurons,
            Self::Dense(_) => count,
            // This is a list of the active neurons, if one in eight is.
            Self::Covariance { .. } => 2.0 * neurons + count * neurons / 16.0,
            // These are the matrix, its rounded copy, a block of updates, and a copy to save.
            Self::Storkey | Self::Given => 3.0 * neurons * neurons,
            // These are the dual basis with its rounded forms, and the Gram matrix with its factors.
            Self::Projection => rank * (3.0 * neurons + 5.0 * rank),
            // Most of this is the history of L-BFGS.
            Self::Margin => neurons * (20.0 * neurons + 4.0 * count),
        };
        (packed_bytes + size_of::<f64>() as f64 * floats) as u64
    }

    pub(crate) fn fit(self, patterns: &Patterns, observer: Observer<'_>) -> Result<AnyNetwork> {
        checkpoint(observer, 0.0)?;
        Ok(match self {
            Self::Hebb => AnyNetwork::Hebb(Hebb::new(patterns.clone())),
            Self::Storkey => AnyNetwork::Matrix(storkey::fit(patterns, observer)?),
            Self::Projection => AnyNetwork::Projection(Projection::fit(patterns, observer)?),
            Self::Margin => AnyNetwork::Matrix(margin::fit(patterns, observer)?),
            Self::Dense(interaction) => {
                AnyNetwork::Dense(Dense::new(patterns.clone(), interaction)?)
            }
            Self::Covariance { theta } => {
                AnyNetwork::Covariance(Covariance::new(patterns.clone(), theta, observer)?)
            }
            Self::Given => return Err(Error::NoRule),
        })
    }

    pub(crate) fn fit_sequence(self, frames: &Patterns) -> Result<AnyNetwork> {
        match self {
            Self::Hebb => Ok(AnyNetwork::Sequence(Sequence::new(frames.clone()))),
            Self::Dense(interaction) => {
                Ok(AnyNetwork::DenseSequence(DenseSequence::new(frames.clone(), interaction)?))
            }
            other => Err(Error::NotForSequences(other.to_string())),
        }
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
            Self::Covariance { .. } => "covariance",
            Self::Given => "given",
        })
    }
}
