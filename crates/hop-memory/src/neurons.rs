//! The values of a layer's neurons, for every kind of memory.

use hop_core::{Coding, Spins, State};
use hop_dynamics::continuous::Activation;
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::shades::Shades;

/// The neurons of a pattern, a cue or an end state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Neurons {
    /// Neurons that are high or low.
    Bits {
        /// Which are high.
        state: State,
        /// Which are not known yet, if any may be. They are low in `state`.
        unknown: Option<State>,
        /// The numbers that they are written as.
        coding: Coding,
    },
    /// The entries of a softmax memory's state.
    Reals {
        /// The entries, with NaN for an unknown one.
        values: Array1<f32>,
        /// The memory's scale.
        shades: Shades,
    },
    /// The outputs of the continuous circuit.
    Outputs {
        /// The outputs V.
        outputs: Array1<f64>,
        /// The function whose range they are in.
        activation: Activation,
    },
}

impl Neurons {
    pub(crate) fn of_state(state: State, coding: Coding) -> Self {
        Self::Bits { state, unknown: None, coding }
    }

    pub(crate) fn of_spins(spins: &Spins, coding: Coding) -> Self {
        let unknown = Some(spins.known().inverse()).filter(State::any);
        Self::Bits { state: spins.state().clone(), unknown, coding }
    }

    /// The number of neurons.
    pub fn count(&self) -> usize {
        match self {
            Self::Bits { state, .. } => state.len(),
            Self::Reals { values, .. } => values.len(),
            Self::Outputs { outputs, .. } => outputs.len(),
        }
    }

    /// Which neurons are high, or above the middle of their range. Real values have no such state.
    pub fn bits(&self) -> Option<State> {
        match self {
            Self::Bits { state, .. } => Some(state.clone()),
            Self::Reals { .. } => None,
            Self::Outputs { outputs, activation } => Some(activation.state_of(outputs.view())),
        }
    }

    /// The neurons as numbers, with NaN for an unknown one.
    pub fn to_array(&self) -> Array1<f64> {
        match self {
            Self::Bits { state, unknown, coding } => {
                let mut values = state.to_array(*coding).mapv(f64::from);
                for neuron in unknown.iter().flat_map(State::ones) {
                    values[neuron] = f64::NAN;
                }
                values
            }
            Self::Reals { values, .. } => values.mapv(f64::from),
            Self::Outputs { outputs, .. } => outputs.clone(),
        }
    }

    /// How dark a neuron is in a picture, from 0 to 1. It is NaN for an unknown one, and 0 past the last.
    pub fn ink(&self, neuron: usize) -> f32 {
        if neuron >= self.count() {
            return 0.0;
        }
        match self {
            Self::Bits { unknown: Some(unknown), .. } if unknown.get(neuron) => f32::NAN,
            Self::Bits { state, .. } => f32::from(state.get(neuron)),
            Self::Reals { values, shades } => {
                ((shades.white - values[neuron]) / (shades.white - shades.black)).clamp(0.0, 1.0)
            }
            Self::Outputs { outputs, activation } => {
                (activation.to_bipolar(outputs[neuron]) as f32 + 1.0) / 2.0
            }
        }
    }
}
