//! The continuous network of Hopfield and Tank.

use std::ops::ControlFlow;

use hop_core::{Network, Random, Result, State};
use hop_dynamics::continuous::{Activation, Circuit, Integration, Integrator};
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::solve::Watcher;
use super::{Encoding, Penalties};

/// Talaván and Yáñez's free constant C.
const COUNT_CONSTANT: f64 = 0.1;

/// The most Euler steps, unless the budget says otherwise.
const STEPS: u64 = 20_000;

/// An output this close to 0 or 1 has made up its mind.
const DECIDED: f64 = 0.02;

/// The constants of the continuous network.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Constants {
    /// Talaván and Yáñez's, from the instance: only tours are stable.
    #[default]
    FromInstance,
    /// Hopfield and Tank's of 1985, which often end in no tour. Distances past √2 are scaled down to it.
    Of1985,
    /// These weights.
    Given(Penalties),
}

impl Constants {
    /// Sets an encoding's weights. The papers' A, B, C and D are twice w1 to w4.
    pub fn apply(self, encoding: Encoding) -> Result<Encoding> {
        let (cities, (shortest, longest)) = (encoding.cities() as f64, encoding.distance_range());
        let (doubled, wanted) = match self {
            Self::Given(penalties) => return encoding.with_penalties(penalties),
            Self::Of1985 => {
                ([500.0, 500.0, 200.0, 500.0 * (2.0_f64.sqrt() / longest).min(1.0)], 1.5 * cities)
            }
            Self::FromInstance => {
                let b = 3.0 + COUNT_CONSTANT;
                (
                    [b - shortest / longest, b, COUNT_CONSTANT, 1.0 / longest],
                    cities + 3.0 / COUNT_CONSTANT,
                )
            }
        };
        encoding
            .with_penalties(doubled.map(|constant| constant / 2.0).into())?
            .with_wanted_count(wanted)
    }
}

/// One run, from near `start` or from near V = 1/N.
pub(super) fn settle(
    encoding: &Encoding,
    constants: Constants,
    start: Option<State>,
    steps: Option<u64>,
    mut random: Random,
    watch: Watcher<'_>,
) -> Result<State> {
    let (cities, w) = (encoding.cities() as f64, encoding.penalties());
    // The weights into a neuron, times outputs near a tour, bound how fast its field can move.
    let stiffness =
        2.0 * (w.city + w.stop + w.count * cities + 2.0 * w.length * encoding.distance_range().1);
    let circuit = Circuit::new(encoding, Activation::Logistic);
    let (circuit, step) = if constants == Constants::Of1985 {
        (circuit.with_gain(100.0)?, 1.0 / (100.0 * stiffness))
    } else {
        (
            circuit.with_resistance(Array1::from_elem(encoding.neurons(), 1e100).view())?,
            1.0 / stiffness.max(1e-100),
        )
    };
    let output = |neuron| match &start {
        Some(tour) if tour.get(neuron) => 0.9,
        tour => {
            (if tour.is_some() { 0.1 } else { 1.0 } / cities.max(2.0)) * (0.9 + 0.2 * random.unit())
        }
    };
    let outputs = Array1::from_shape_fn(encoding.neurons(), output);
    let integration = Integration {
        integrator: Integrator::Euler { step },
        rest: 0.0,
        time: Some(f64::MAX),
        budget: crate::Budget::Steps(steps.unwrap_or(STEPS)),
    };
    // With no leak the potentials never rest, so a run ends once its outputs have, on their rails.
    let shared = std::sync::Mutex::new((outputs.clone(), watch));
    let end = circuit.settle_observed(&outputs.into(), &integration, &|status| {
        let now = status.moment.expect("the circuit shows every step");
        let (before, watch) = &mut *shared.lock().expect("the observer does not panic");
        let outputs = now.values();
        watch(&|| outputs.to_owned())?;
        let resting = |(&output, &before): (&f64, &f64)| {
            (output < DECIDED && output <= before) || (output > 1.0 - DECIDED && output >= before)
        };
        let done = now.time() > 0.0
            && outputs.iter().any(|&output| output > 1.0 - DECIDED)
            && outputs.iter().zip(&*before).all(resting);
        before.assign(&outputs);
        if done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(end.state)
}
