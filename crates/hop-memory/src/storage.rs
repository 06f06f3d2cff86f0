//! The ways to store patterns.

use std::fmt;

use hop_core::{Interaction, Rule};
use serde::{Deserialize, Serialize};

use crate::error::{Circumstance, Error, Result};

/// The constants that go with the name of a rule.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Constants {
    /// The sharpness of dense or softmax memory.
    pub beta: Option<f64>,
    /// The degree that makes dense memory polynomial.
    pub degree: Option<u16>,
    /// The threshold of the covariance rule.
    pub theta: Option<f64>,
}

/// How patterns are stored.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Storage {
    /// Hebb's rule if it holds the patterns and repairs noise, and dense memory otherwise.
    #[default]
    Auto,
    /// Bits, under this rule.
    Rule(Rule),
    /// Real values, in softmax memory.
    Softmax {
        /// The inverse temperature. By default it is high enough to keep the patterns apart.
        beta: Option<f64>,
    },
}

impl From<Rule> for Storage {
    fn from(rule: Rule) -> Self {
        Self::Rule(rule)
    }
}

impl Storage {
    /// The rule that displays as this name, with its constant.
    ///
    /// ```
    /// use hop_memory::{Constants, Storage};
    ///
    /// let sharp = Constants { beta: Some(9.0), ..Constants::default() };
    /// assert_eq!(Storage::named("softmax", sharp)?, Storage::Softmax { beta: Some(9.0) });
    /// assert!(Storage::named("hebb", sharp).is_err());
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// For an unknown name, and [`Error::NoEffect`] for a constant that the rule does not have.
    pub fn named(name: &str, constants: Constants) -> Result<Self> {
        let Constants { beta, degree, theta } = constants;
        let storage = match name {
            "auto" => Self::Auto,
            "hebb" => Rule::Hebb.into(),
            "storkey" => Rule::Storkey.into(),
            "projection" | "pseudoinverse" | "pseudo-inverse" => Rule::Projection.into(),
            "margin" => Rule::Margin.into(),
            "covariance" => Rule::Covariance { theta }.into(),
            "softmax" => Self::Softmax { beta },
            "dense" => match (degree, beta) {
                (None, None) => Rule::DENSE.into(),
                (None, Some(beta)) => Rule::Dense(Interaction::Exponential { beta }).into(),
                (Some(degree), None) => Rule::Dense(Interaction::Power { degree }).into(),
                (Some(_), Some(_)) => {
                    return Err(Error::invalid("give a degree or a beta, not both"));
                }
            },
            _ => {
                return Err(Error::invalid(
                    "the rules are auto, hebb, storkey, projection, margin, covariance, dense and softmax",
                ));
            }
        };
        Circumstance::OtherRules.refuse_named(&[
            ("beta", beta.is_some() && !matches!(name, "dense" | "softmax")),
            ("degree", degree.is_some() && name != "dense"),
            ("theta", theta.is_some() && name != "covariance"),
        ])?;
        Ok(storage)
    }

    /// About how many bytes it takes to store `count` patterns of this many neurons.
    pub fn bytes_needed(self, count: usize, neurons: usize) -> u64 {
        match self {
            // The trial is of Hebb's rule, and dense memory needs about as much.
            Self::Auto => Rule::Hebb.bytes_needed(count, neurons),
            Self::Rule(rule) => rule.bytes_needed(count, neurons),
            Self::Softmax { .. } => {
                count.saturating_mul(neurons).saturating_mul(size_of::<f32>()) as u64
            }
        }
    }

    /// The same for pairs with this many neurons in all. A BAM keeps them both apart and joined.
    pub fn bytes_needed_for_pairs(self, count: usize, neurons: usize) -> u64 {
        self.bytes_needed(count, neurons).saturating_mul(2)
    }
}

impl fmt::Display for Storage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => formatter.pad("auto"),
            Self::Rule(rule) => rule.fmt(formatter),
            Self::Softmax { .. } => formatter.pad("softmax"),
        }
    }
}
