//! The ways to store patterns.

use std::fmt;

use hop_core::Rule;
use serde::{Deserialize, Serialize};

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
