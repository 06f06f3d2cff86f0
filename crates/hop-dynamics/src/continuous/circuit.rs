//! The circuit's constants, its equation of motion and its energy.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{Coding, Cue, Memory, Pairwise, Random, Result, State, check};
use ndarray::{Array1, ArrayView1, aview1};

use super::Activation;

/// A stored memory's default gain is this over the mean field on its patterns.
const RECALL_GAIN: f64 = 10.0;

/// Where a run of the circuit starts.
#[derive(Debug, Clone, PartialEq)]
pub struct Start {
    /// The outputs V, within the activation's range.
    pub outputs: Array1<f64>,
    /// The neurons that are held where they start, if any are.
    pub clamped: Option<State>,
}

impl Start {
    /// Known neurons start halfway to their rail, and unknown ones in the middle.
    pub fn from_cue(cue: &Cue, activation: Activation) -> Self {
        let outputs =
            cue.spins().iter().map(|spin| activation.at_bipolar(f64::from(spin) / 2.0)).collect();
        Self { outputs, clamped: cue.clamped().any().then(|| cue.clamped().clone()) }
    }
}

impl From<Array1<f64>> for Start {
    fn from(outputs: Array1<f64>) -> Self {
        Self { outputs, clamped: None }
    }
}

/// For each neuron, the units that tolerances are measured in.
pub(super) struct Units {
    /// The time constant RC.
    pub(super) time: Array1<f64>,
    /// The unit of potential.
    pub(super) potential: Array1<f64>,
    /// What turns `du/dt` into units of potential per time constant.
    pub(super) per_velocity: Array1<f64>,
}

/// A continuous Hopfield network on any pairwise weights.
#[derive(Clone)]
pub struct Circuit<'a> {
    weights: &'a dyn Pairwise,
    activation: Activation,
    gain: f64,
    /// The last gain, and the time at which it is reached.
    ramp: Option<(f64, f64)>,
    conductance: Array1<f64>,
    elastance: Array1<f64>,
    current: Array1<f64>,
}

impl<'a> Circuit<'a> {
    /// A circuit with R = C = 1, gain 1, and the weights' input less their thresholds as current.
    pub fn new(weights: &'a dyn Pairwise, activation: Activation) -> Self {
        let ones = Array1::ones(weights.size());
        let current = Array1::from_shape_fn(weights.size(), |neuron| weights.bias(neuron));
        Self {
            weights,
            activation,
            gain: 1.0,
            ramp: None,
            conductance: ones.clone(),
            elastance: ones,
            current,
        }
    }

    /// A circuit that recalls a stored memory, with a gain set from the fields on its patterns.
    ///
    /// Logistic outputs get the currents of the equivalent binary network.
    pub fn for_memory(memory: &'a Memory, activation: Activation) -> Result<Self> {
        let mut circuit = Self::new(memory.network().pairwise()?, activation);
        let aligned_field = |pattern: State| {
            let spins = pattern.to_array(Coding::Bipolar).mapv(f64::from);
            (circuit.product(spins.view()) + &circuit.current).dot(&spins) / spins.len() as f64
        };
        let fields: Array1<f64> = memory.patterns().iter().take(8).map(aligned_field).collect();
        let mean = fields.mean().filter(|&mean| mean > 1e-9).unwrap_or(1.0);
        circuit.gain = RECALL_GAIN / mean;
        if activation == Activation::Logistic {
            circuit.current =
                (&circuit.current - circuit.product(Array1::ones(circuit.neurons()).view())) / 2.0;
            circuit.gain *= 4.0;
        }
        Ok(circuit)
    }

    /// Sets the gain λ, up to 1e12.
    pub fn with_gain(self, gain: f64) -> Result<Self> {
        Self::check_gain(gain)?;
        Ok(Self { gain, ..self })
    }

    /// Moves the gain geometrically to `last`, which it reaches at `time`. No run rests before then.
    pub fn with_gain_ramp(self, last: f64, time: f64) -> Result<Self> {
        Self::check_gain(last)?;
        check::positive("the time of the gain ramp", time)?;
        Ok(Self { ramp: Some((last, time)), ..self })
    }

    fn check_gain(gain: f64) -> Result<()> {
        check::that((1e-12..=1e12).contains(&gain), "the gain must be from 1e-12 to 1e12")
    }

    /// Sets each neuron's resistance R.
    pub fn with_resistance(self, resistance: ArrayView1<'_, f64>) -> Result<Self> {
        Ok(Self { conductance: self.reciprocals("resistances", resistance)?, ..self })
    }

    /// Sets each neuron's capacitance C.
    pub fn with_capacitance(self, capacitance: ArrayView1<'_, f64>) -> Result<Self> {
        Ok(Self { elastance: self.reciprocals("capacitances", capacitance)?, ..self })
    }

    /// Sets each neuron's input current I.
    pub fn with_current(self, current: ArrayView1<'_, f64>) -> Result<Self> {
        check::size("currents", self.neurons(), current.len())?;
        check::finite("a current", current.iter().copied())?;
        Ok(Self { current: current.iter().copied().collect(), ..self })
    }

    fn reciprocals(&self, what: &'static str, values: ArrayView1<'_, f64>) -> Result<Array1<f64>> {
        check::size(what, self.neurons(), values.len())?;
        values.iter().try_for_each(|&value| check::positive(what, value))?;
        check::finite(what, values.iter().flat_map(|&value| [value, value.recip()]))?;
        Ok(values.iter().map(|value| value.recip()).collect())
    }

    /// The number of neurons.
    pub fn neurons(&self) -> usize {
        self.current.len()
    }

    /// The activation function.
    pub fn activation(&self) -> Activation {
        self.activation
    }

    /// The gain at this time.
    pub fn gain_at(&self, time: f64) -> f64 {
        self.ramp.map_or(self.gain, |(last, end)| {
            self.gain * (last / self.gain).powf((time / end).min(1.0))
        })
    }

    /// The energy of these outputs at the gain of this time, with its integral term.
    pub fn energy_of(&self, outputs: ArrayView1<'_, f64>, time: f64) -> Result<f64> {
        Ok(self.energy_at(time, &self.potentials(outputs, time)?, &outputs.to_vec()))
    }

    pub(super) fn potentials(&self, outputs: ArrayView1<'_, f64>, time: f64) -> Result<Vec<f64>> {
        check::size("neurons in the cue", self.neurons(), outputs.len())?;
        let range = self.activation.floor()..=1.0;
        if let Some(outside) = outputs.iter().find(|output| !range.contains(output)) {
            let message = format!(
                "an output must be from {} to 1 for this activation, not {outside}",
                range.start()
            );
            return Err(hop_core::Error::Invalid(message));
        }
        let gain = self.gain_at(time);
        Ok(outputs.iter().map(|&output| self.activation.inverse(output) / gain).collect())
    }

    pub(super) fn energy_at(&self, time: f64, potentials: &[f64], outputs: &[f64]) -> f64 {
        let gain = self.gain_at(time);
        let integrals =
            aview1(potentials).mapv(|potential| self.activation.integral(gain * potential));
        let drive = self.product(aview1(outputs)) / 2.0 + &self.current;
        integrals.dot(&self.conductance) / gain - drive.dot(&aview1(outputs))
    }

    /// Writes `du/dt`.
    pub(super) fn motion(&self, potentials: &[f64], outputs: &[f64], velocity: &mut [f64]) {
        self.weights.apply(outputs, velocity);
        dispatch!(Level::new(), simd => add_leak_and_current(simd, self, potentials, velocity));
    }

    /// Each neuron's own units, in which its R and C are 1.
    ///
    /// R can be scaled away in two ways: into the gain, which keeps the unit of current, or into
    /// the weights and currents, which keeps the unit of potential. This takes the way that leaves
    /// the weights nearer to 1.
    pub(super) fn units(&self) -> Units {
        let all_one = self.conductance.iter().all(|&conductance| conductance == 1.0);
        let drive = if all_one { 1.0 } else { self.typical_drive() };
        let current = self.conductance.mapv(|conductance| {
            let into_weights = (drive / conductance).ln().abs() < drive.ln().abs();
            if into_weights { conductance } else { 1.0 }
        });
        Units {
            time: (&self.conductance * &self.elastance).recip(),
            potential: &current / &self.conductance,
            per_velocity: (&current * &self.elastance).recip(),
        }
    }

    /// The largest current into a neuron at a random corner, where weights seldom cancel.
    fn typical_drive(&self) -> f64 {
        let corner = State::random(self.neurons(), &mut Random::new(0));
        let outputs = corner.to_array(Coding::Bipolar).mapv(f64::from);
        let drives = self.product(outputs.view()).abs() + self.current.abs();
        drives.fold(0.0, |largest, &drive| drive.max(largest))
    }

    /// The shortest and the longest RC.
    pub(super) fn time_constants(&self) -> (f64, f64) {
        (&self.conductance * &self.elastance)
            .recip()
            .fold((f64::MAX, 0.0), |(low, high), &rc| (low.min(rc), high.max(rc)))
    }

    /// The time from which the gain is constant.
    pub(super) fn steady_from(&self) -> f64 {
        self.ramp.map_or(0.0, |(_, end)| end)
    }

    fn product(&self, outputs: ArrayView1<'_, f64>) -> Array1<f64> {
        let mut products = vec![0.0; self.neurons()];
        self.weights.apply(&outputs.to_vec(), &mut products);
        products.into()
    }
}

/// Turns `W V` into `du/dt`.
#[simd]
fn add_leak_and_current<S: Simd>(
    _: S,
    circuit: &Circuit<'_>,
    potentials: &[f64],
    velocity: &mut [f64],
) {
    let [current, conductance, elastance] =
        [&circuit.current, &circuit.conductance, &circuit.elastance]
            .map(|values| values.as_slice().unwrap_or_default());
    let terms = potentials.iter().zip(current).zip(conductance).zip(elastance);
    for (velocity, (((potential, current), conductance), elastance)) in
        velocity.iter_mut().zip(terms)
    {
        *velocity = (*velocity + current - potential * conductance) * elastance;
    }
}
