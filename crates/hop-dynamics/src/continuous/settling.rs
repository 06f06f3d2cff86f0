//! Runs of the circuit that advance one evaluation at a time, alone or together.

use hop_core::{Moment, Observer, Result, check};
use ndarray::aview1;

use super::adaptive::DormandPrince;
use super::circuit::{Circuit, Units};
use super::equation::{Equation, Evaluation};
use super::euler;
use super::integration::{Integration, Integrator};
use super::product::RunningProduct;
use super::settled::Settled;
use super::start::Start;
use super::trajectory::Trajectory;
use crate::run::Stop;

/// A run of the circuit with its integrator.
pub(super) struct Settling<'a> {
    trajectory: Trajectory<'a>,
    stepper: Stepper,
    /// The evaluation that the integrator waits for, with its outputs.
    next: Evaluation,
    running_product: Option<RunningProduct>,
    stop: Option<Stop>,
}

enum Stepper {
    Adaptive(Box<DormandPrince>),
    Euler { step: f64 },
}

impl<'a> Settling<'a> {
    pub(super) fn new(
        circuit: &'a Circuit<'a>,
        units: &'a Units,
        start: &Start,
        integration: &Integration,
        observer: Observer<'a>,
    ) -> Result<Self> {
        let neurons = circuit.neurons();
        check::size("neurons in the cue", neurons, start.outputs.len())?;
        if let Some(clamped) = &start.clamped {
            check::size("neurons in the clamp", neurons, clamped.len())?;
        }
        let equation = Equation::new(circuit, start);
        let trajectory = Trajectory::new(equation, units, start, integration, observer)?;
        let stepper = match integration.integrator {
            Integrator::Adaptive { tolerance } => {
                Stepper::Adaptive(Box::new(DormandPrince::new(&trajectory, tolerance)?))
            }
            Integrator::Euler { step } => {
                check::positive("the Euler step", step)?;
                Stepper::Euler { step }
            }
        };
        let mut next = Evaluation {
            time: 0.0,
            potentials: trajectory.potentials.clone(),
            outputs: vec![0.0; neurons],
            product: vec![0.0; neurons],
            velocity: vec![0.0; neurons],
        };
        trajectory.equation.find_outputs(&mut next);
        let running_product = RunningProduct::for_run(circuit.weights(), integration);
        Ok(Self { trajectory, stepper, next, running_product, stop: None })
    }

    /// Why the run has stopped, if it has.
    pub(super) fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// The result of a run that has stopped.
    pub(super) fn finish(self) -> Settled {
        let trajectory = self.trajectory;
        Settled {
            state: trajectory.equation.circuit.activation().state_of(aview1(&trajectory.outputs)),
            stop: self.stop.expect("the run has stopped"),
            energy: trajectory.energy(),
            time: trajectory.time,
            steps: trajectory.steps(),
            outputs: trajectory.outputs.into(),
        }
    }

    /// Hands the evaluation to the integrator, once the weights have been applied.
    fn advance(&mut self) {
        self.trajectory.equation.find_velocity(&mut self.next);
        let flow = match &mut self.stepper {
            Stepper::Adaptive(method) => method.advance(&mut self.trajectory, &mut self.next),
            Stepper::Euler { step } => euler::advance(*step, &mut self.trajectory, &mut self.next),
        };
        self.stop = flow.break_value();
        if self.stop.is_none() {
            // The new potentials are still in the cache.
            self.trajectory.equation.find_outputs(&mut self.next);
        }
    }
}

/// Gives each run its next evaluation, with one pass over the weights.
pub(super) fn advance_together(circuit: &Circuit<'_>, runs: &mut [&mut Settling<'_>]) {
    let weights = circuit.weights();
    let mut increments = Vec::new();
    let mut outputs = Vec::new();
    let mut products = Vec::new();
    for run in runs.iter_mut() {
        if let Some(running) = &mut run.running_product {
            increments.extend(running.follow(weights, &mut run.next));
        } else {
            outputs.push(run.next.outputs.as_slice());
            products.push(run.next.product.as_mut_slice());
        }
    }
    weights.apply_batch(&outputs, &mut products);
    if let Some(weights) = weights.incremental() {
        weights.update(&mut increments);
    }
    for run in runs {
        run.advance();
    }
}
