//! A run of the circuit: the point that it has reached, and whether it ends there.

use std::ops::ControlFlow;

use hop_core::{Moment, Observer, Result, Status, check};
use ndarray::{CowArray, Ix1, aview1};

use super::circuit::Units;
use super::equation::{Equation, Evaluation};
use super::integration::Integration;
use super::start::Start;
use crate::run::{Progress, RunControl, Stop};

/// The steps that an automatic budget allows: enough to rest even at a gain of some thousands.
const AUTO_STEPS: u64 = 100_000;

/// The default time limit, in time constants. Only a circuit that never rests takes so long.
const DEFAULT_TIME_CONSTANTS: f64 = 1000.0;

/// An integrator hands each point that it reaches to [`Trajectory::advance_to`].
pub(super) struct Trajectory<'a> {
    pub(super) equation: Equation<'a>,
    pub(super) units: &'a Units,
    pub(super) time_limit: f64,
    pub(super) rest_speed: f64,
    control: RunControl<'a>,
    pub(super) time: f64,
    pub(super) potentials: Vec<f64>,
    pub(super) outputs: Vec<f64>,
    /// The largest `|du/dt|`, in each neuron's own units.
    pub(super) speed: f64,
}

impl<'a> Trajectory<'a> {
    pub(super) fn new(
        equation: Equation<'a>,
        units: &'a Units,
        start: &Start,
        integration: &Integration,
        observer: Observer<'a>,
    ) -> Result<Self> {
        let circuit = equation.circuit;
        let default_limit = circuit.steady_from() + DEFAULT_TIME_CONSTANTS * units.longest_time();
        let time_limit = integration.time.unwrap_or(default_limit);
        check::positive("the time limit", time_limit)?;
        check::non_negative("the speed of rest", integration.rest)?;
        Ok(Self {
            equation,
            units,
            time_limit,
            rest_speed: integration.rest,
            control: RunControl::start(integration.budget, AUTO_STEPS, observer),
            time: 0.0,
            potentials: circuit.potentials(start.outputs.view(), 0.0)?,
            outputs: start.outputs.to_vec(),
            speed: f64::INFINITY,
        })
    }

    pub(super) fn steps(&self) -> u64 {
        self.control.steps()
    }

    /// Moves to a point at which the equation has been evaluated, and breaks if the run ends.
    ///
    /// A point that is not finite is not taken, so that the result is always finite.
    pub(super) fn advance_to(&mut self, at: &Evaluation) -> ControlFlow<Stop> {
        self.speed = self.speed_of(&at.velocity);
        if !self.speed.is_finite() {
            return ControlFlow::Break(Stop::Failed);
        }
        // An integrator also hands over the point that it starts from, which is not a step.
        if at.time > self.time {
            self.control.count_step();
        }
        self.time = at.time;
        self.potentials.copy_from_slice(&at.potentials);
        self.outputs.copy_from_slice(&at.outputs);
        self.match_clamped_potentials();
        self.control.check(self.ended(), |progress, observer| self.report(progress, observer))?;
        ControlFlow::Continue(())
    }

    fn speed_of(&self, velocity: &[f64]) -> f64 {
        let scales = self.units.per_velocity.as_slice().expect("a new array is contiguous");
        let speeds = velocity.iter().zip(scales).map(|(velocity, scale)| velocity.abs() * scale);
        // The bits of floats that are not negative sort as the floats do, with NaN on top.
        f64::from_bits(speeds.map(f64::to_bits).fold(0, u64::max))
    }

    /// Gives each clamped neuron the potential that has its output at the present gain.
    fn match_clamped_potentials(&mut self) {
        let circuit = self.equation.circuit;
        let gain = circuit.gain_at(self.time);
        for clamp in &self.equation.clamps {
            self.potentials[clamp.neuron] = circuit.activation().inverse(clamp.output) / gain;
        }
    }

    fn ended(&self) -> Option<Stop> {
        let gain_is_steady = self.time >= self.equation.circuit.steady_from();
        if gain_is_steady && self.speed < self.rest_speed {
            Some(Stop::FixedPoint)
        } else if self.time >= self.time_limit {
            Some(Stop::Limit)
        } else {
            None
        }
    }

    fn report(&self, progress: Progress, observer: Observer<'_>) -> ControlFlow<()> {
        let share_of_time = (self.time / self.time_limit).min(1.0);
        observer(Status::new(progress.fraction.max(share_of_time)).with_moment(self))
    }
}

impl Moment for Trajectory<'_> {
    fn time(&self) -> f64 {
        self.time
    }

    fn energy(&self) -> f64 {
        self.equation.circuit.energy_at(self.time, &self.potentials, &self.outputs)
    }

    fn values(&self) -> CowArray<'_, f64, Ix1> {
        aview1(&self.outputs).into()
    }
}
