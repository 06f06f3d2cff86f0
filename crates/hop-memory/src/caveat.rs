//! What is allowed in a recall, but is seldom what its user meant.

use std::fmt;

use hop_core::Rule;
use serde::{Deserialize, Serialize};

use crate::layer::Layer;
use crate::model::Model;

/// Something to tell the user beside the results.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Caveat {
    /// This share of noise is less than half a neuron.
    IdleNoise(f64),
    /// The cues are clamped, and have no unknown neuron.
    AllClamped,
    /// The cues of a ±1 model have only 0 and 1, so a 0 is low and not unknown.
    ZeroAsLow,
}

impl fmt::Display for Caveat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IdleNoise(share) => {
                write!(
                    formatter,
                    "noise of up to {share:?} rounds to no neuron, and changes nothing"
                )
            }
            Self::AllClamped => formatter
                .write_str("every neuron is known and so clamped; only unknown ones can change"),
            Self::ZeroAsLow => formatter.write_str("0 as -1, since it is unknown only beside a -1"),
        }
    }
}

impl Model {
    /// Whether a share of noise that is above 0 would leave this layer's patterns as they are.
    pub(crate) fn is_idle_noise(&self, share: f64, layer: &Layer<'_>) -> bool {
        let rounds_to_none = |neurons: usize| (share * neurons as f64).round() == 0.0;
        match self {
            _ if share == 0.0 => false,
            Self::Memory(memory, _) if matches!(memory.rule(), Rule::Covariance { .. }) => {
                memory.patterns().iter().all(|pattern| rounds_to_none(pattern.count_ones()))
            }
            _ => rounds_to_none(layer.neurons()),
        }
    }
}
