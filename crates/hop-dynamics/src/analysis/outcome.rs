//! Naming an end state.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a state relates to the stored patterns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// It is one of them.
    Stored,
    /// It is within a tolerance of one of them.
    Near,
    /// It is one of them with every bit flipped.
    Inverse,
    /// It is within the tolerance of such an inverse.
    #[serde(rename = "near-inverse")]
    NearInverse,
    /// It is the sign of ±a ±b ±c for three of them, a union of sparse ones, or a blend of real ones.
    Mixture,
    /// It is none of these.
    Spurious,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Stored => "stored",
            Self::Near => "near",
            Self::Inverse => "inverse",
            Self::NearInverse => "near-inverse",
            Self::Mixture => "mixture",
            Self::Spurious => "spurious",
        })
    }
}

/// What a state is, and the pattern that it is most like.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Classification {
    /// The kind of state.
    pub outcome: Outcome,
    /// The index of the pattern with the largest overlap in size; a positive one wins a tie.
    pub nearest: usize,
    /// The overlap with that pattern.
    pub overlap: f64,
}

/// A pattern in a mixture.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// The pattern's index.
    pub pattern: usize,
    /// For bits, 1 for the pattern or -1 for its inverse. For real values, its share of the blend.
    pub weight: f64,
}
