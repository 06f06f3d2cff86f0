//! The circuit's equation of motion, with some neurons held still.

use super::circuit::Circuit;
use super::start::Start;

/// A neuron whose output never changes.
pub(super) struct Clamp {
    pub(super) neuron: usize,
    pub(super) output: f64,
}

/// Where an integrator wants the equation evaluated, and the outputs and `du/dt` found there.
pub(super) struct Evaluation {
    pub(super) time: f64,
    pub(super) potentials: Vec<f64>,
    pub(super) outputs: Vec<f64>,
    pub(super) velocity: Vec<f64>,
}

/// The equation that an integrator solves for the potentials.
///
/// It is evaluated in two halves, so that the weights can be applied to several runs in between.
pub(super) struct Equation<'a> {
    pub(super) circuit: &'a Circuit<'a>,
    pub(super) clamps: Vec<Clamp>,
}

impl<'a> Equation<'a> {
    /// The start must be as long as the circuit.
    pub(super) fn new(circuit: &'a Circuit<'a>, start: &Start) -> Self {
        let clamp = |neuron| Clamp { neuron, output: start.outputs[neuron] };
        let clamps = match &start.clamped {
            Some(clamped) => clamped.ones().map(clamp).collect(),
            None => Vec::new(),
        };
        Self { circuit, clamps }
    }

    /// Finds the outputs from the time and the potentials.
    pub(super) fn find_outputs(&self, at: &mut Evaluation) {
        let gain = self.circuit.gain_at(at.time);
        self.circuit.activation().apply(gain, &at.potentials, &mut at.outputs);
        for clamp in &self.clamps {
            at.outputs[clamp.neuron] = clamp.output;
        }
    }

    /// Finds `du/dt`, whose place must hold the weights times the outputs.
    pub(super) fn find_velocity(&self, at: &mut Evaluation) {
        self.circuit.add_leak_and_current(&at.potentials, &mut at.velocity);
        for clamp in &self.clamps {
            at.velocity[clamp.neuron] = 0.0;
        }
    }
}
