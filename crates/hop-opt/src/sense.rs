//! The direction of an objective.

use serde::{Deserialize, Serialize};

/// Which way is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sense {
    /// Lower.
    #[default]
    Minimize,
    /// Higher.
    Maximize,
}

impl Sense {
    /// The factor that turns a value into one to minimise.
    pub fn sign(self) -> f64 {
        match self {
            Self::Minimize => 1.0,
            Self::Maximize => -1.0,
        }
    }

    pub(crate) fn is_better(self, value: f64, than: f64) -> bool {
        self.sign() * value < self.sign() * than
    }
}
