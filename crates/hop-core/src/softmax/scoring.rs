//! How patterns are scored against a state, and how scores become weights.

use std::fmt;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use crate::kernels::{Products, manhattan_distance, products, squared_distance};

/// A pattern whose weight is below `exp(-NEGLIGIBLE)`, beside the nearest one's 1, is left out. An
/// `f64` cannot add so little to 1.
pub(super) const NEGLIGIBLE: f64 = 39.0;

/// How alike a pattern and a state are, over the entries that the state knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Similarity {
    /// Minus half the squared distance.
    #[default]
    Euclidean,
    /// The dot product, as in Ramsauer et al. It favours long patterns.
    Dot,
    /// The cosine of the angle between them.
    Cosine,
    /// Minus the sum of the sizes of their gaps.
    Manhattan,
}

/// How β times the similarities become weights that sum to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Separation {
    /// In proportion to their exponentials.
    #[default]
    Softmax,
    /// The nearest such weights to them, most of which are exactly 0 (Hu et al.).
    Sparsemax,
    /// All the weight goes to the first of the most similar patterns, whatever β is.
    Max,
}

impl Similarity {
    pub(super) fn between(self, level: Level, pattern: &[f32], state: &[f32]) -> f64 {
        // Subtracting from zero never gives -0, as negating would.
        match self {
            Self::Euclidean => 0.0 - squared_distance(level, pattern, state) / 2.0,
            Self::Manhattan => 0.0 - manhattan_distance(level, pattern, state),
            Self::Dot => products(level, pattern, state).mixed,
            Self::Cosine => match products(level, pattern, state) {
                Products { pattern: 0.0, state: 0.0, .. } => 1.0,
                Products { pattern: 0.0, .. } | Products { state: 0.0, .. } => 0.0,
                Products { mixed, pattern, state } => mixed / (pattern * state).sqrt(),
            },
        }
    }
}

/// What turns the similarity of any pattern to one state into its weight.
#[derive(Debug, Clone, Copy)]
pub(super) struct Weighing {
    pub(super) separation: Separation,
    pub(super) beta: f64,
    /// The most similar pattern.
    pub(super) nearest: usize,
    /// Its similarity.
    pub(super) best: f64,
    /// Softmax's sum of exponentials, or sparsemax's threshold, both measured from the best.
    pub(super) level: f64,
}

impl Separation {
    /// A pattern carries weight only if its similarity is within this of the best.
    pub(super) fn window(self, beta: f64) -> f64 {
        match self {
            Self::Softmax => NEGLIGIBLE / beta,
            Self::Sparsemax => beta.recip(),
            Self::Max => 0.0,
        }
    }

    /// The [`Weighing::level`] for these values of `β (similarity - best)`.
    pub(super) fn level(self, exponents: impl Iterator<Item = f64>) -> f64 {
        match self {
            Self::Softmax => exponents.map(f64::exp).sum(),
            Self::Sparsemax => sparsemax_threshold(exponents.collect()),
            Self::Max => 1.0,
        }
    }
}

/// The number by which the values that are above it exceed it by 1 in all (Michelot's method).
fn sparsemax_threshold(mut values: Vec<f64>) -> f64 {
    loop {
        let count = values.len();
        let threshold = (values.iter().sum::<f64>() - 1.0) / count as f64;
        values.retain(|&value| value > threshold);
        if values.len() == count {
            return threshold;
        }
    }
}

impl Weighing {
    pub(super) fn weight(&self, pattern: usize, similarity: f64) -> f64 {
        let exponent = self.beta * (similarity - self.best);
        match self.separation {
            Separation::Softmax if exponent < -NEGLIGIBLE => 0.0,
            Separation::Softmax => exponent.exp() / self.level,
            Separation::Sparsemax => (exponent - self.level).max(0.0),
            Separation::Max => f64::from(pattern == self.nearest),
        }
    }

    /// The smooth maximum of the similarities whose gradient is these weights.
    pub(super) fn smooth_best(&self, weights: impl Iterator<Item = f64>) -> f64 {
        let excess = match self.separation {
            Separation::Softmax => self.level.ln(),
            Separation::Sparsemax => {
                self.level + (1.0 + weights.map(|weight| weight * weight).sum::<f64>()) / 2.0
            }
            Separation::Max => 0.0,
        };
        self.best + excess / self.beta
    }
}

impl fmt::Display for Similarity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Euclidean => "euclidean",
            Self::Dot => "dot",
            Self::Cosine => "cosine",
            Self::Manhattan => "manhattan",
        })
    }
}

impl fmt::Display for Separation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Softmax => "softmax",
            Self::Sparsemax => "sparsemax",
            Self::Max => "max",
        })
    }
}

/// Whether a state has an unknown entry. A pass with no early exit runs in vectors.
pub(super) fn has_unknown(state: &[f32]) -> bool {
    state.iter().fold(false, |any, entry| any | entry.is_nan())
}
