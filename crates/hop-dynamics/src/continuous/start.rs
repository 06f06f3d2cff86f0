//! Where a run of the circuit starts.

use hop_core::{Cue, State};
use ndarray::Array1;

use super::activation::Activation;

/// Where a run of the circuit starts.
#[derive(Debug, Clone, PartialEq)]
pub struct Start {
    /// The outputs V, within the activation's range.
    pub outputs: Array1<f64>,
    /// The neurons that are held where they start, if any are.
    pub clamped: Option<State>,
}

impl Start {
    /// Known neurons start halfway to their end of the range, and unknown ones in the middle.
    pub fn from_cue(cue: &Cue, activation: Activation) -> Self {
        let output = |spin: i8| activation.at_bipolar(f64::from(spin) / 2.0);
        Self {
            outputs: cue.spins().iter().map(output).collect(),
            clamped: cue.clamped().any().then(|| cue.clamped().clone()),
        }
    }
}

impl From<Array1<f64>> for Start {
    fn from(outputs: Array1<f64>) -> Self {
        Self { outputs, clamped: None }
    }
}
