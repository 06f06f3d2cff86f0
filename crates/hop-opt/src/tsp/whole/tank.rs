//! The continuous network of Hopfield and Tank.

use std::ops::ControlFlow;
use std::sync::Mutex;

use hop_core::{Budget, Network, Observer, Random, Result, State, Status};
use hop_dynamics::continuous::{Activation, Circuit, Integration, Integrator};
use ndarray::{Array1, ArrayView1};

use crate::tsp::constants::Constants;
use crate::tsp::encoding::Encoding;

/// The most Euler steps, unless the budget says otherwise. A run that settles needs far fewer.
const STEPS: u64 = 20_000;

/// An output this close to 0 or 1 counts as decided.
const DECIDED: f64 = 0.02;

/// The gain of the 1985 network. Its outputs are ½ (1 + tanh(u / 0.02)), a logistic of 100 u.
const GAIN_OF_1985: f64 = 100.0;

/// A resistance so high that no current leaks, as in Talaván and Yáñez's network.
const NO_LEAK: f64 = 1e100;

/// The least stiffness, which keeps the time step finite when all the penalties are 0.
const LEAST_STIFFNESS: f64 = 1e-100;

/// The first output of a given tour's neurons. It is short of 1, where the sigmoid is flat.
const ON_THE_START: f64 = 0.9;

/// What the other neurons of a city share at first, when a tour is given: the rest of 1.
const OFF_THE_START: f64 = 0.1;

/// The noise in the first outputs, as a share of them. It breaks the symmetry between equal tours.
const NOISE: f64 = 0.1;

/// How to run the continuous network.
pub(super) struct Tank<'a> {
    pub(super) encoding: &'a Encoding,
    pub(super) constants: Constants,
    /// The most Euler steps.
    pub(super) steps: Option<u64>,
}

impl Tank<'_> {
    /// One run, from near `start` or from near V = 1/N.
    pub(super) fn settle(
        &self,
        start: Option<State>,
        mut random: Random,
        observer: Observer<'_>,
    ) -> Result<State> {
        let outputs = self.first_outputs(start.as_ref(), &mut random);
        // With no leak the potentials never rest, so a run ends once its outputs are decided.
        let integration = Integration {
            integrator: Integrator::Euler { step: self.time_step() },
            rest: 0.0,
            time: Some(f64::MAX),
            budget: Budget::Steps(self.steps.unwrap_or(STEPS)),
        };
        let previous = Mutex::new(outputs.clone());
        let stop_when_decided = |status: Status<'_>| {
            observer(status)?;
            let moment = status.moment.expect("the circuit shows every step");
            let outputs = moment.values();
            let mut previous = previous.lock().expect("the comparison does not panic");
            if moment.time() > 0.0 && is_decided(outputs.view(), previous.view()) {
                return ControlFlow::Break(());
            }
            previous.assign(&outputs);
            ControlFlow::Continue(())
        };
        let circuit = self.circuit()?;
        Ok(circuit.settle_observed(&outputs.into(), &integration, &stop_when_decided)?.state)
    }

    fn circuit(&self) -> Result<Circuit<'_>> {
        let circuit = Circuit::new(self.encoding, Activation::Logistic);
        if self.constants == Constants::Of1985 {
            circuit.with_gain(GAIN_OF_1985)
        } else {
            circuit.with_resistance(Array1::from_elem(self.encoding.neurons(), NO_LEAK).view())
        }
    }

    /// An Euler step that is short enough to be stable.
    fn time_step(&self) -> f64 {
        let w = self.encoding.penalties();
        let cities = self.encoding.cities() as f64;
        // The weights into a neuron, times outputs near a tour, bound how fast its field can move.
        let stiffness =
            2.0 * (w.city + w.stop + w.count * cities + 2.0 * w.length * self.encoding.longest);
        let gain = if self.constants == Constants::Of1985 { GAIN_OF_1985 } else { 1.0 };
        1.0 / (gain * stiffness.max(LEAST_STIFFNESS))
    }

    fn first_outputs(&self, start: Option<&State>, random: &mut Random) -> Array1<f64> {
        let shared = if start.is_some() { OFF_THE_START } else { 1.0 };
        // The one neuron of a single city must not start at 1, which no potential gives.
        let even = shared / self.encoding.cities().max(2) as f64;
        Array1::from_shape_fn(self.encoding.neurons(), |neuron| {
            if start.is_some_and(|tour| tour.get(neuron)) {
                ON_THE_START
            } else {
                even * (1.0 - NOISE + 2.0 * NOISE * random.unit())
            }
        })
    }
}

/// Whether every output is near 0 or 1 and not moving away. One must be near 1, since with many
/// cities all start near 0.
fn is_decided(outputs: ArrayView1<'_, f64>, previous: ArrayView1<'_, f64>) -> bool {
    let is_low = |output: f64| output < DECIDED;
    let is_high = |output: f64| output > 1.0 - DECIDED;
    let stays = |(&output, &previous): (&f64, &f64)| {
        (is_low(output) && output <= previous) || (is_high(output) && output >= previous)
    };
    outputs.iter().any(|&output| is_high(output)) && outputs.iter().zip(previous).all(stays)
}
