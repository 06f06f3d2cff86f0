//! The circuit's equation of motion, with some neurons held still.

use std::cell::{Ref, RefCell};

use ivp::ivp::FirstOrderSystem;

use super::circuit::Circuit;
use super::start::Start;

/// A neuron whose output never changes.
pub(super) struct Clamp {
    pub(super) neuron: usize,
    pub(super) output: f64,
}

/// The outputs and `du/dt` at one point.
pub(super) struct Evaluation {
    pub(super) outputs: Vec<f64>,
    pub(super) velocity: Vec<f64>,
}

/// The equation that an integrator solves for the potentials.
pub(super) struct Equation<'a> {
    pub(super) circuit: &'a Circuit<'a>,
    pub(super) clamps: Vec<Clamp>,
    /// The integrator evaluates through a shared reference, so this needs a cell.
    latest: RefCell<Evaluation>,
}

impl<'a> Equation<'a> {
    /// The start must be as long as the circuit.
    pub(super) fn new(circuit: &'a Circuit<'a>, start: &Start) -> Self {
        let clamp = |neuron| Clamp { neuron, output: start.outputs[neuron] };
        let clamps = match &start.clamped {
            Some(clamped) => clamped.ones().map(clamp).collect(),
            None => Vec::new(),
        };
        let latest =
            Evaluation { outputs: start.outputs.to_vec(), velocity: vec![0.0; circuit.neurons()] };
        Self { circuit, clamps, latest: RefCell::new(latest) }
    }

    /// The last evaluation. Both integrators end a step by evaluating the point that it reached.
    pub(super) fn latest(&self) -> Ref<'_, Evaluation> {
        self.latest.borrow()
    }
}

impl FirstOrderSystem for Equation<'_> {
    fn derivative(&self, time: f64, potentials: &[f64], velocity: &mut [f64]) {
        let mut latest = self.latest.borrow_mut();
        let gain = self.circuit.gain_at(time);
        self.circuit.activation().apply(gain, potentials, &mut latest.outputs);
        for clamp in &self.clamps {
            latest.outputs[clamp.neuron] = clamp.output;
        }
        self.circuit.motion(potentials, &latest.outputs, velocity);
        for clamp in &self.clamps {
            velocity[clamp.neuron] = 0.0;
        }
        latest.velocity.copy_from_slice(velocity);
    }
}
