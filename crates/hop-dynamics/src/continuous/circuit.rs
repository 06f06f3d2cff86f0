//! The circuit's constants, its equation of motion and its energy.

use std::ops::RangeInclusive;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{Coding, Memory, Pairwise, Random, Result, State, check};
use ndarray::{Array1, ArrayView1, aview1};

use super::activation::Activation;

/// A stored memory's default gain is this over the mean field on its patterns. A neuron with such
/// a field is then saturated, so that the circuit recalls as the discrete network does.
const RECALL_GAIN: f64 = 10.0;

/// The patterns that the mean field is taken over. They are alike in that, so a few are enough.
const GAIN_PATTERNS: usize = 8;

/// A mean field below this is rounding error, and gives no scale for the gain.
const NEGLIGIBLE_FIELD: f64 = 1e-9;

/// The logistic curve is this many times less steep in the middle than `tanh`.
const LOGISTIC_FLATNESS: f64 = 4.0;

/// The gains allowed. Beyond them, a curve is flat or a step to within rounding.
const GAINS: RangeInclusive<f64> = 1e-12..=1e12;

/// A gain that moves geometrically from its first value.
#[derive(Clone, Copy)]
struct Ramp {
    last_gain: f64,
    end_time: f64,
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

impl Units {
    pub(super) fn longest_time(&self) -> f64 {
        self.time.iter().copied().fold(0.0, f64::max)
    }
}

/// A continuous Hopfield network on any pairwise weights.
#[derive(Clone)]
pub struct Circuit<'a> {
    weights: &'a dyn Pairwise,
    activation: Activation,
    gain: f64,
    ramp: Option<Ramp>,
    /// Each neuron's 1/R.
    conductance: Array1<f64>,
    /// Each neuron's 1/C.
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
    ///
    /// # Errors
    /// [`Error::NoPairwiseWeights`](hop_core::Error::NoPairwiseWeights) for dense memory.
    pub fn for_memory(memory: &'a Memory, activation: Activation) -> Result<Self> {
        let mut circuit = Self::new(memory.network().pairwise()?, activation);
        let patterns = memory.patterns().iter().take(GAIN_PATTERNS);
        let fields: Array1<f64> = patterns.map(|pattern| circuit.mean_field_on(&pattern)).collect();
        let mean_field = fields.mean().expect("a memory has at least one pattern");
        circuit.gain =
            if mean_field > NEGLIGIBLE_FIELD { RECALL_GAIN / mean_field } else { RECALL_GAIN };
        if activation == Activation::Logistic {
            let row_sums = circuit.product(Array1::ones(circuit.neurons()).view());
            circuit.current = (&circuit.current - row_sums) / 2.0;
            circuit.gain *= LOGISTIC_FLATNESS;
        }
        Ok(circuit)
    }

    /// The mean of each neuron's field times its spin.
    fn mean_field_on(&self, pattern: &State) -> f64 {
        let spins = pattern.to_array(Coding::Bipolar).mapv(f64::from);
        let fields = self.product(spins.view()) + &self.current;
        fields.dot(&spins) / spins.len() as f64
    }

    /// Sets the gain λ, from 1e-12 to 1e12.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](hop_core::Error::OutOfRange) for any other gain.
    pub fn with_gain(self, gain: f64) -> Result<Self> {
        Self::check_gain(gain)?;
        Ok(Self { gain, ..self })
    }

    /// Moves the gain geometrically to `last`, which it reaches at `time`. No run rests before then.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](hop_core::Error::OutOfRange) for the gain or the time.
    pub fn with_gain_ramp(self, last: f64, time: f64) -> Result<Self> {
        Self::check_gain(last)?;
        check::positive("the time of the gain ramp", time)?;
        Ok(Self { ramp: Some(Ramp { last_gain: last, end_time: time }), ..self })
    }

    fn check_gain(gain: f64) -> Result<()> {
        check::in_range("the gain", gain, "from 1e-12 to 1e12", GAINS.contains(&gain))
    }

    /// Sets each neuron's resistance R.
    ///
    /// # Errors
    /// Unless there is one positive, finite value a neuron.
    pub fn with_resistance(self, resistance: ArrayView1<'_, f64>) -> Result<Self> {
        Ok(Self { conductance: self.reciprocals("resistances", resistance)?, ..self })
    }

    /// Sets each neuron's capacitance C.
    ///
    /// # Errors
    /// Unless there is one positive, finite value a neuron.
    pub fn with_capacitance(self, capacitance: ArrayView1<'_, f64>) -> Result<Self> {
        Ok(Self { elastance: self.reciprocals("capacitances", capacitance)?, ..self })
    }

    /// Sets each neuron's input current I.
    ///
    /// # Errors
    /// Unless there is one finite value a neuron.
    pub fn with_current(self, current: ArrayView1<'_, f64>) -> Result<Self> {
        check::size("currents", self.neurons(), current.len())?;
        check::finite("a current", current.iter().copied())?;
        Ok(Self { current: current.iter().copied().collect(), ..self })
    }

    fn reciprocals(&self, what: &'static str, values: ArrayView1<'_, f64>) -> Result<Array1<f64>> {
        check::size(what, self.neurons(), values.len())?;
        for &value in values {
            check::positive(what, value)?;
        }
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
        let Some(ramp) = self.ramp else { return self.gain };
        let share = (time / ramp.end_time).min(1.0);
        self.gain * (ramp.last_gain / self.gain).powf(share)
    }

    /// The energy of these outputs at the gain of this time, with its integral term.
    ///
    /// # Errors
    /// Unless there is one output a neuron, within the activation's range.
    pub fn energy_of(&self, outputs: ArrayView1<'_, f64>, time: f64) -> Result<f64> {
        let potentials = self.potentials(outputs, time)?;
        Ok(self.energy_at(time, &potentials, &outputs.to_vec()))
    }

    pub(super) fn potentials(&self, outputs: ArrayView1<'_, f64>, time: f64) -> Result<Vec<f64>> {
        check::size("neurons in the cue", self.neurons(), outputs.len())?;
        for &output in outputs {
            self.activation.check_output(output)?;
        }
        let gain = self.gain_at(time);
        Ok(outputs.iter().map(|&output| self.activation.inverse(output) / gain).collect())
    }

    pub(super) fn energy_at(&self, time: f64, potentials: &[f64], outputs: &[f64]) -> f64 {
        let gain = self.gain_at(time);
        let integrals =
            aview1(potentials).mapv(|potential| self.activation.integral(gain * potential));
        let input = self.product(aview1(outputs)) / 2.0 + &self.current;
        integrals.dot(&self.conductance) / gain - input.dot(&aview1(outputs))
    }

    pub(super) fn weights(&self) -> &dyn Pairwise {
        self.weights
    }

    /// Writes `du/dt`, given `W V`.
    pub(super) fn motion(&self, potentials: &[f64], product: &[f64], velocity: &mut [f64]) {
        dispatch!(Level::new(), simd => motion(simd, self, potentials, product, velocity));
    }

    /// Each neuron's own units, in which its R and C are 1.
    ///
    /// Since potential is R times current, making R equal 1 must change the unit of one of them.
    /// Changing that of potential rescales the gain, and changing that of current rescales the
    /// weights. This takes the way that leaves a neuron's input nearer to 1.
    pub(super) fn units(&self) -> Units {
        let all_one = self.conductance.iter().all(|&conductance| conductance == 1.0);
        let input = if all_one { 1.0 } else { self.typical_input() };
        let current = self.conductance.mapv(|conductance| {
            let into_weights = (input / conductance).ln().abs() < input.ln().abs();
            if into_weights { conductance } else { 1.0 }
        });
        Units {
            time: (&self.conductance * &self.elastance).recip(),
            potential: &current / &self.conductance,
            per_velocity: (&current * &self.elastance).recip(),
        }
    }

    /// The largest current into a neuron from random saturated outputs, in which weights seldom cancel.
    fn typical_input(&self) -> f64 {
        let saturated = State::random(self.neurons(), &mut Random::new(0));
        let outputs = saturated.to_array(Coding::Bipolar).mapv(f64::from);
        let inputs = self.product(outputs.view()).abs() + self.current.abs();
        inputs.fold(0.0, |largest, &input| input.max(largest))
    }

    /// The time from which the gain is constant.
    pub(super) fn steady_from(&self) -> f64 {
        self.ramp.map_or(0.0, |ramp| ramp.end_time)
    }

    fn product(&self, outputs: ArrayView1<'_, f64>) -> Array1<f64> {
        let mut products = vec![0.0; self.neurons()];
        self.weights.apply(&outputs.to_vec(), &mut products);
        products.into()
    }
}

#[simd]
fn motion<S: Simd>(
    _: S,
    circuit: &Circuit<'_>,
    potentials: &[f64],
    product: &[f64],
    velocity: &mut [f64],
) {
    let current = circuit.current.as_slice().expect("a new array is contiguous");
    let conductance = circuit.conductance.as_slice().expect("a new array is contiguous");
    let elastance = circuit.elastance.as_slice().expect("a new array is contiguous");
    let terms = potentials.iter().zip(current).zip(conductance).zip(elastance);
    for ((velocity, input), (((potential, current), conductance), elastance)) in
        velocity.iter_mut().zip(product).zip(terms)
    {
        *velocity = (input + current - potential * conductance) * elastance;
    }
}
