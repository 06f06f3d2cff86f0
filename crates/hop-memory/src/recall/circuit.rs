//! Runs of the continuous circuit, with its defaults.

use hop_core::{Budget, Coding, Matrix, Memory, Moment, Observer, Rule, Spins};
use hop_dynamics::continuous::{Activation, Circuit, Integration, Integrator, Settled, Start};
use ndarray::{Array1, ArrayView1};

use super::cues::{Cues, Labelled};
use super::judge::Judge;
use super::result::{Recall, Recalled};
use super::runs::{Runs, run_and_judge};
use super::settings::{CircuitSettings, RecallSettings};
use crate::error::{Circumstance, Error, Result, Setting};
use crate::layer::Layer;
use crate::neurons::Neurons;
use crate::numbers::per_neuron;

/// The default time of the gain's ramp. It is ten times the default RC, so the outputs keep up.
const DEFAULT_RAMP: f64 = 10.0;

pub(super) struct CircuitRuns<'a> {
    pub(super) circuit: Circuit<'a>,
    pub(super) judge: Option<Judge<'a>>,
    pub(super) starts: Vec<Start>,
    pub(super) integration: Integration,
}

impl CircuitSettings {
    /// The circuit of a stored memory. Binary weights that were given run as a network given by hand.
    pub(super) fn for_memory<'a>(&self, memory: &'a Memory) -> Result<Circuit<'a>> {
        if matches!(memory.rule(), Rule::Covariance { .. }) {
            return Err(Error::invalid(
                "the covariance rule is for threshold neurons, not the circuit",
            ));
        }
        if memory.network().coding() == Coding::Binary {
            let activation = self.activation_for(Coding::Binary);
            return self.adjust(Circuit::new(memory.network().pairwise()?, activation));
        }
        self.adjust(Circuit::for_memory(memory, self.activation_for(Coding::Bipolar))?)
    }

    pub(super) fn for_weights<'a>(&self, matrix: &'a Matrix) -> Result<Circuit<'a>> {
        self.adjust(Circuit::new(matrix, self.activation_for(matrix.coding())))
    }

    pub(super) fn integration(&self, budget: Budget) -> Integration {
        let mut integration = Integration { time: self.until, budget, ..Integration::default() };
        if let Some(tolerance) = self.tolerance {
            integration.integrator = Integrator::Adaptive { tolerance };
        }
        integration
    }

    /// By default the outputs have the range of the network's own neurons.
    fn activation_for(&self, coding: Coding) -> Activation {
        self.activation.unwrap_or(match coding {
            Coding::Binary => Activation::Logistic,
            Coding::Bipolar => Activation::Tanh,
        })
    }

    fn adjust<'a>(&self, mut circuit: Circuit<'a>) -> Result<Circuit<'a>> {
        let neurons = circuit.neurons();
        if let Some(gain) = self.gain {
            circuit = circuit.with_gain(gain)?;
        }
        if let Some(final_gain) = self.final_gain {
            circuit = circuit.with_gain_ramp(final_gain, self.ramp.unwrap_or(DEFAULT_RAMP))?;
        } else {
            Circumstance::SteadyGain.refuse(Setting::Ramp, self.ramp.is_some())?;
        }
        if let Some(resistance) = &self.resistance {
            circuit = circuit.with_resistance(per_neuron(resistance.view(), neurons).view())?;
        }
        if let Some(capacitance) = &self.capacitance {
            circuit = circuit.with_capacitance(per_neuron(capacitance.view(), neurons).view())?;
        }
        Ok(circuit)
    }
}

/// Cues of bits start halfway to their rails. Any other cue holds the outputs themselves.
pub(super) fn prepare_starts(
    cues: Cues,
    layer: &Layer<'_>,
    activation: Activation,
    settings: &RecallSettings,
) -> Result<Labelled<Start>> {
    let are_real = cues.are_real();
    match cues {
        Cues::Values(outputs) | Cues::Outputs(outputs) if are_real => {
            Circumstance::RealCues.refuse(Setting::Noise, settings.noise.is_some())?;
            Circumstance::RealCues.refuse(Setting::Mask, settings.mask.is_some())?;
            Ok(outputs.map(|outputs| start_at(outputs, activation, settings.clamp)))
        }
        bits => Ok(bits
            .prepare_bits(layer, None, settings)?
            .map(|cue| Start::from_cue(&cue, activation))),
    }
}

/// An unknown output starts in the middle of its range.
fn start_at(outputs: Array1<f64>, activation: Activation, clamp: bool) -> Start {
    let clamped = clamp.then(|| outputs.iter().map(|output| !output.is_nan()).collect());
    let middle = activation.at_bipolar(0.0);
    let outputs = outputs.mapv_into(|output| if output.is_nan() { middle } else { output });
    Start { outputs, clamped }
}

impl CircuitRuns<'_> {
    fn neurons_of(&self, outputs: Array1<f64>) -> Neurons {
        Neurons::Outputs { outputs, activation: self.circuit.activation() }
    }

    fn spins_of(&self, outputs: ArrayView1<'_, f64>) -> Spins {
        self.circuit.activation().state_of(outputs).into()
    }

    fn describe(&self, end: Settled) -> Recall {
        let state = self.neurons_of(end.outputs);
        let recall = Recall::new(state, end.stop, end.energy, end.steps);
        Recall { time: Some(end.time), ..recall }
    }
}

impl Runs for CircuitRuns<'_> {
    fn run(&self, observer: Observer<'_>) -> Result<Recalled> {
        let run = || self.circuit.settle_batch_observed(&self.starts, &self.integration, observer);
        run_and_judge(
            run,
            |end| self.describe(end),
            self.judge.as_ref(),
            |index| self.spins_of(self.starts[index].outputs.view()),
            |end| end.state.clone(),
            observer,
        )
    }

    fn watch(&self, index: usize, observer: Observer<'_>) -> Result<Recall> {
        let end = self.circuit.settle_observed(&self.starts[index], &self.integration, observer)?;
        let Some(judge) = &self.judge else { return Ok(self.describe(end)) };
        let state = end.state.clone();
        judge.judge(self.describe(end), &self.spins_of(self.starts[index].outputs.view()), &state)
    }

    fn start(&self, index: usize) -> Neurons {
        self.neurons_of(self.starts[index].outputs.clone())
    }

    fn neurons(&self, moment: &dyn Moment) -> Neurons {
        self.neurons_of(moment.values().into_owned())
    }

    fn overlaps(&self, moment: &dyn Moment) -> Vec<f64> {
        self.judge
            .map_or(Vec::new(), |judge| judge.overlaps(&self.spins_of(moment.values().view())))
    }

    fn circuit(&self) -> Option<&Circuit<'_>> {
        Some(&self.circuit)
    }
}
