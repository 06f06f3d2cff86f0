//! The choices in a discrete update.

use std::cmp::Ordering;

use hop_core::{Budget, Signs};
use serde::{Deserialize, Serialize};

/// Which state a neuron's field is taken from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Update {
    /// One neuron at a time, each seeing the changes before it.
    #[default]
    Async,
    /// All neurons from the same old state.
    Sync,
}

/// The order of an asynchronous sweep.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// A fresh seeded permutation each sweep.
    #[default]
    Random,
    /// First neuron to last.
    Cyclic,
}

/// What a neuron does when its field is exactly zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tie {
    /// It keeps its value.
    #[default]
    Keep,
    /// It goes low.
    Low,
    /// It goes high.
    High,
}

impl Tie {
    /// The spin that a neuron takes.
    #[inline]
    pub(crate) fn next(self, field: Ordering, spin: i8) -> i8 {
        let tied = match self {
            Self::Keep => spin,
            Self::Low => -1,
            Self::High => 1,
        };
        if field.is_eq() { tied } else { field as i8 }
    }

    /// The same rule for many neurons: moves the tied ones to the side that they end on, if any.
    pub(crate) fn break_ties(self, signs: Signs) -> Signs {
        match self {
            Self::Keep => signs,
            Self::Low => Signs { below: signs.above.inverse(), above: signs.above },
            Self::High => Signs { above: signs.below.inverse(), below: signs.below },
        }
    }
}

/// How to run discrete updates.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Asynchronous or synchronous.
    pub update: Update,
    /// The order of asynchronous sweeps.
    pub order: Order,
    /// The tie rule.
    pub tie: Tie,
    /// Above 0, updates are stochastic. Hebbian weights are divided by N here.
    pub temperature: f64,
    /// The limit of each run: by default 1000 sweeps, or 100 at a temperature, where a run never rests.
    pub budget: Budget,
    /// Whether a run goes on to its limit after it has met a fixed point or a cycle, as when a
    /// sequence plays. It still reports what it met.
    pub runs_to_limit: bool,
    /// The first sweeps, which a time average leaves out: by default half of them at a
    /// temperature, and otherwise none.
    pub burn_in: Option<u64>,
    /// The seed of every random choice.
    pub seed: u64,
}
