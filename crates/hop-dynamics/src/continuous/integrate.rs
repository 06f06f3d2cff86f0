//! Following the circuit through time until it rests.

use std::cell::RefCell;

use hop_core::{Budget, Meter, Moment, Observer, Result, State, check, unobserved};
use ivp::dense::StepInterpolant;
use ivp::ivp::FirstOrderSystem;
use ivp::methods::{DOPRI5, Tolerance};
use ivp::solout::{ControlFlag, SolOut};
use ivp::status::Status;
use ndarray::{Array1, CowArray, Ix1, aview1};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::circuit::Units;
use super::{Circuit, Start};
use crate::Stop;

/// Adaptive steps without halving the speed, after which the tolerance is suspected.
const PATIENCE: u64 = 25;
const DEFAULT_STEPS: u64 = 100_000;
const TIGHTEST_TOLERANCE: f64 = 1e-13;

/// How to take a step.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Integrator {
    /// Dormand-Prince 5(4), with step sizes chosen for a relative tolerance.
    Adaptive {
        /// The relative tolerance. The absolute one is this over the gain, if that is above 1.
        tolerance: f64,
    },
    /// Euler steps of a fixed size.
    Euler {
        /// The step in time.
        step: f64,
    },
}

/// How to integrate, and when to stop.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Integration {
    /// The method.
    pub integrator: Integrator,
    /// The circuit is at rest when no `|du/dt|` is above this, in units in which R and C are 1.
    pub rest: f64,
    /// The time limit; by default, 1000 of the longest RC after the gain stops changing.
    pub time: Option<f64>,
    /// The limit on work. By default 100,000 steps.
    pub budget: Budget,
}

impl Default for Integration {
    fn default() -> Self {
        Self {
            integrator: Integrator::Adaptive { tolerance: 1e-6 },
            rest: 1e-6,
            time: None,
            budget: Budget::Auto,
        }
    }
}

/// Where a run of the circuit ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settled {
    /// The outputs V, which are always finite.
    pub outputs: Array1<f64>,
    /// High where an output is above the middle of its range.
    pub state: State,
    /// Why the run stopped; rest is a fixed point.
    pub stop: Stop,
    /// The energy.
    pub energy: f64,
    /// The time reached.
    pub time: f64,
    /// Steps taken.
    pub steps: u64,
}

/// The circuit at one moment of a run.
struct Present<'a> {
    circuit: &'a Circuit<'a>,
    time: f64,
    potentials: Vec<f64>,
    outputs: Vec<f64>,
}

impl Moment for Present<'_> {
    fn time(&self) -> f64 {
        self.time
    }

    fn values(&self) -> CowArray<'_, f64, Ix1> {
        aview1(&self.outputs).into()
    }

    fn energy(&self) -> f64 {
        self.circuit.energy_at(self.time, &self.potentials, &self.outputs)
    }
}

impl Circuit<'_> {
    /// Runs until the circuit rests, a limit is met, or the integrator fails.
    pub fn settle(&self, start: &Start, integration: &Integration) -> Result<Settled> {
        self.settle_observed(start, integration, &unobserved)
    }

    /// Runs many starts in parallel.
    pub fn settle_batch(
        &self,
        starts: &[Start],
        integration: &Integration,
    ) -> Result<Vec<Settled>> {
        starts.par_iter().map(|start| self.settle(start, integration)).collect()
    }

    /// [`Circuit::settle`], with an observer that sees the start and every step, and can stop the run.
    pub fn settle_observed(
        &self,
        start: &Start,
        integration: &Integration,
        observer: Observer<'_>,
    ) -> Result<Settled> {
        let end = integration.time.unwrap_or(self.steady_from() + 1000.0 * self.time_constants().1);
        check::positive("the time limit", end)?;
        check::non_negative("the speed of rest", integration.rest)?;
        check::size(
            "neurons in the clamp",
            self.neurons(),
            start.clamped.as_ref().map_or(self.neurons(), State::len),
        )?;
        let potentials = self.potentials(start.outputs.view(), 0.0)?;
        let system = System {
            circuit: self,
            clamped: start
                .clamped
                .iter()
                .flat_map(State::ones)
                .map(|neuron| (neuron, start.outputs[neuron]))
                .collect(),
            latest: RefCell::new((start.outputs.to_vec(), vec![0.0; self.neurons()])),
        };
        let now = Present { circuit: self, time: 0.0, potentials, outputs: start.outputs.to_vec() };
        let mut flow = Flow {
            system: &system,
            integration,
            units: self.units(),
            end,
            observer,
            meter: integration.budget.start(DEFAULT_STEPS),
            now,
            steps: 0,
            stop: None,
            slowest: None,
        };
        let stop = match integration.integrator {
            Integrator::Adaptive { tolerance } => flow.adaptive(tolerance)?,
            Integrator::Euler { step } => flow.euler(step)?,
        };
        let Flow { now, steps, .. } = flow;
        let state = self.activation().state_of(aview1(&now.outputs));
        Ok(Settled {
            energy: now.energy(),
            time: now.time,
            outputs: now.outputs.into(),
            state,
            stop,
            steps,
        })
    }
}

struct System<'a> {
    circuit: &'a Circuit<'a>,
    /// Neurons with the outputs that they are held at.
    clamped: Vec<(usize, f64)>,
    /// The outputs and velocity of the last evaluation, which for Dormand-Prince is the accepted point.
    latest: RefCell<(Vec<f64>, Vec<f64>)>,
}

impl FirstOrderSystem for System<'_> {
    fn derivative(&self, time: f64, potentials: &[f64], velocity: &mut [f64]) {
        let (outputs, latest_velocity) = &mut *self.latest.borrow_mut();
        self.circuit.activation().apply(self.circuit.gain_at(time), potentials, outputs);
        self.clamped.iter().for_each(|&(neuron, held)| outputs[neuron] = held);
        self.circuit.motion(potentials, outputs, velocity);
        self.clamped.iter().for_each(|&(neuron, _)| velocity[neuron] = 0.0);
        latest_velocity.copy_from_slice(velocity);
    }
}

struct Flow<'a> {
    system: &'a System<'a>,
    integration: &'a Integration,
    units: Units,
    end: f64,
    observer: Observer<'a>,
    meter: Meter,
    now: Present<'a>,
    steps: u64,
    stop: Option<Stop>,
    /// While the tolerance can still be tightened: a low speed, and the step that reached it.
    slowest: Option<(f64, u64)>,
}

impl Flow<'_> {
    /// Takes the point just evaluated as the present, sets `stop` if the run ends there, and returns the speed.
    fn accept(&mut self, time: f64, potentials: &[f64]) -> f64 {
        let (outputs, velocity) = &*self.system.latest.borrow();
        // Without their signs, the bits of floats sort as their sizes do, with NaN on top.
        let scales = self.units.per_velocity.as_slice().expect("a new array is contiguous");
        let speeds = velocity.iter().zip(scales).map(|(velocity, scale)| velocity.abs() * scale);
        let speed = f64::from_bits(speeds.map(f64::to_bits).max().unwrap_or(0));
        if !speed.is_finite() {
            self.stop = Some(Stop::Failed);
            return speed;
        }
        self.steps += u64::from(time > self.now.time);
        self.now.time = time;
        self.now.potentials.copy_from_slice(potentials);
        self.now.outputs.copy_from_slice(outputs);
        // A held output needs a potential that follows the gain.
        let (activation, gain) = (self.now.circuit.activation(), self.now.circuit.gain_at(time));
        for &(neuron, held) in &self.system.clamped {
            self.now.potentials[neuron] = activation.inverse(held) / gain;
        }
        let spent = self.meter.fraction(self.steps);
        let status = hop_core::Status::new(spent.max(time / self.end).min(1.0));
        let interrupted = (self.observer)(status.with_moment(&self.now)).is_break();
        if speed < self.integration.rest && time >= self.now.circuit.steady_from() {
            self.stop = Some(Stop::FixedPoint);
        } else if interrupted {
            self.stop = Some(Stop::Interrupted);
        } else if time >= self.end || spent >= 1.0 {
            self.stop = Some(Stop::Limit);
        }
        speed
    }

    fn euler(&mut self, step: f64) -> Result<Stop> {
        check::positive("the Euler step", step)?;
        let mut potentials = self.now.potentials.clone();
        let mut velocity = potentials.clone();
        let steps = if self.integration.budget == Budget::Auto { DEFAULT_STEPS } else { u64::MAX };
        for index in 0..=steps {
            let time = index as f64 * step;
            self.system.derivative(time, &potentials, &mut velocity);
            self.accept(time, &potentials);
            if self.stop.is_some() {
                break;
            }
            ndarray::aview_mut1(&mut potentials).scaled_add(step, &aview1(&velocity));
        }
        Ok(self.stop.unwrap_or(Stop::Limit))
    }

    /// Near rest, an explicit method jitters by about its tolerance. So when the speed stops
    /// falling, the run goes on with a tighter one.
    fn adaptive(&mut self, mut tolerance: f64) -> Result<Stop> {
        check::that(
            (TIGHTEST_TOLERANCE..1.0).contains(&tolerance),
            "the tolerance must be from 1e-13 to below 1",
        )?;
        let (circuit, system) = (self.now.circuit, self.system);
        let shortest = circuit.time_constants().0;
        let gain = circuit.gain_at(0.0).max(circuit.gain_at(self.end));
        // At a high gain, an output swings over only this share of a unit of potential.
        let swing = self.units.potential.mapv(|unit| (gain * unit).max(1.0).recip());
        let first_step = (0.1 * &self.units.time * &swing).fold(f64::MAX, |a, &b| a.min(b));
        let scale = swing * &self.units.potential;
        loop {
            self.slowest =
                (tolerance > TIGHTEST_TOLERANCE).then_some((1e4 * self.integration.rest, u64::MAX));
            let method = DOPRI5 {
                first_step: Some(first_step),
                // Longer steps are stable, but damp the approach to rest less.
                max_step: Some(2.0 * shortest),
                max_steps: usize::MAX,
                stiff_test: usize::MAX,
                dense_output: false,
                ..DOPRI5::default()
            };
            let (relative, absolute) =
                (Tolerance::Scalar(tolerance), Tolerance::Vector((tolerance * &scale).to_vec()));
            let (time, from, end) = (self.now.time, self.now.potentials.clone(), self.end);
            let status = method
                .solve(system, time, &from, end, relative, absolute, Some(self))
                .map(|result| result.status);
            match (self.stop, status) {
                (Some(stop), _) => return Ok(stop),
                (None, Ok(Status::UserInterrupt)) => {
                    tolerance = (tolerance / 100.0).max(TIGHTEST_TOLERANCE)
                }
                (None, Ok(Status::Success)) => return Ok(Stop::Limit),
                (None, _) => return Ok(Stop::Failed),
            }
        }
    }
}

impl SolOut for Flow<'_> {
    fn solout(
        &mut self,
        _: f64,
        time: &mut f64,
        potentials: &mut [f64],
        _: Option<&StepInterpolant<'_>>,
    ) -> ControlFlag {
        let speed = self.accept(*time, potentials);
        if self.slowest.is_some_and(|(slowest, _)| speed < slowest / 2.0) {
            self.slowest = Some((speed, self.steps));
        }
        let stalled =
            self.slowest.is_some_and(|(_, since)| self.steps.saturating_sub(since) > PATIENCE);
        if self.stop.is_some() || stalled { ControlFlag::Interrupt } else { ControlFlag::Continue }
    }
}
