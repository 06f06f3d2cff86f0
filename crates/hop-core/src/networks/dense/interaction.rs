//! How steeply a dense memory's energy grows with an overlap.

use serde::{Deserialize, Serialize};

use crate::check;
use crate::error::Result;

/// The change in an overlap when one neuron flips.
pub(super) const FLIP: i32 = 2;

/// The largest β. A flip then changes a term by at most `exp(400)`, which fits an `f64`.
const MAX_BETA: f64 = 100.0;

/// The largest degree. A flip then changes a term by at most `5^256`, which fits an `f64`.
const MAX_DEGREE: u16 = 256;

/// The function `F` in the energy `-Σ_μ F(ξ_μ·s)`.
///
/// Energies are reported as `-F⁻¹(Σ F)`, which orders states alike and cannot overflow.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Interaction {
    /// `F(z) = exp(βz)`, for β up to 100.
    Exponential {
        /// The sharpness β.
        beta: f64,
    },
    /// `F(z) = max(z, 0)ⁿ`, for n from 2 to 256.
    Power {
        /// The degree n.
        degree: u16,
    },
}

impl Interaction {
    /// β = 3, which keeps apart patterns that differ in one bit.
    pub const DEFAULT: Self = Self::Exponential { beta: 3.0 };

    pub(super) fn check(self) -> Result<()> {
        match self {
            Self::Exponential { beta } => {
                let holds = beta > 0.0 && beta <= MAX_BETA;
                check::in_range("beta", beta, "above 0 and at most 100", holds)
            }
            Self::Power { degree } => {
                let holds = (2..=MAX_DEGREE).contains(&degree);
                check::in_range("the degree", degree.into(), "from 2 to 256", holds)
            }
        }
    }

    /// For some dot products `z`, the share of each in `Σ F(z)`. They are all 0 if that sum is.
    pub fn shares(self, dots: &[i32]) -> Vec<f64> {
        let best = dots.iter().copied().max().unwrap_or(0);
        let terms: Vec<f64> = dots.iter().map(|&dot| self.term(dot, best)).collect();
        let total = terms.iter().sum::<f64>().max(1.0);
        terms.into_iter().map(|term| term / total).collect()
    }

    /// The term `F(overlap) / F(reference)`. Dividing by a large term keeps sums finite.
    pub(super) fn term(self, overlap: i32, reference: i32) -> f64 {
        match self {
            Self::Exponential { beta } => (beta * f64::from(overlap - reference)).exp(),
            Self::Power { .. } if overlap <= 0 => 0.0,
            Self::Power { degree } => {
                (f64::from(overlap) / f64::from(reference)).powi(degree.into())
            }
        }
    }

    /// The overlap that has this term.
    pub(super) fn overlap(self, term: f64, reference: i32) -> f64 {
        match self {
            Self::Exponential { beta } => f64::from(reference) + term.ln() / beta,
            Self::Power { degree } => {
                f64::from(reference.max(0)) * term.powf(1.0 / f64::from(degree))
            }
        }
    }

    /// The overlap with the term `to`, less the overlap with the term `from`.
    pub(super) fn overlap_gained(self, from: f64, to: f64, reference: i32) -> f64 {
        match self {
            // Subtracting two large overlaps would round a small gain to zero.
            Self::Exponential { beta } => (to / from).ln() / beta,
            Self::Power { .. } => self.overlap(to, reference) - self.overlap(from, reference),
        }
    }
}
