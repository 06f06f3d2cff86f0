//! Dormand-Prince steps, whose size follows a tolerance.
//!
//! Near rest, an explicit method jitters by about its tolerance, which can keep the speed above
//! that of rest. So when the speed stops falling, the run goes on with a tighter tolerance.

use hop_core::{Result, check};
use ivp::dense::StepInterpolant;
use ivp::methods::{DOPRI5, Tolerance};
use ivp::solout::{ControlFlag, SolOut};
use ivp::status::Status;
use ndarray::Array1;

use super::trajectory::Trajectory;
use crate::run::Stop;

/// The tightest relative tolerance. Below it, rounding outweighs the error of a step.
const TIGHTEST_TOLERANCE: f64 = 1e-13;

/// The factor by which a stalled run's tolerance shrinks, so that a few restarts reach the tightest.
const TIGHTENING: f64 = 100.0;

/// A run is near rest below this many times the speed of rest. A faster one is not just jittering.
const NEAR_REST: f64 = 1e4;

/// A run near rest has stalled after this many steps without halving its speed. A healthy one
/// halves it in a few.
const STALLED_STEPS: u64 = 25;

/// The first step, as a share of the time that the quickest output takes to cross its range.
const FIRST_STEP: f64 = 0.1;

/// The longest step, in the shortest time constant. Longer ones damp the approach to rest less.
const LONGEST_STEP: f64 = 2.0;

pub(super) fn integrate(trajectory: &mut Trajectory<'_>, mut tolerance: f64) -> Result<Stop> {
    let is_in_range = (TIGHTEST_TOLERANCE..1.0).contains(&tolerance);
    check::in_range("the tolerance", tolerance, "from 1e-13 to below 1", is_in_range)?;
    let equation = trajectory.equation;
    let end_time = trajectory.time_limit;
    let units = &trajectory.units;
    let gain = equation.circuit.gain_at(0.0).max(equation.circuit.gain_at(end_time));
    // At a high gain, an output crosses its range within this share of a unit of potential.
    let steep_share = units.potential.mapv(|unit| (gain * unit).max(1.0).recip());
    let method = DOPRI5 {
        first_step: Some(smallest(&(FIRST_STEP * &units.time * &steep_share))),
        max_step: Some(LONGEST_STEP * smallest(&units.time)),
        // The trajectory has the budget, and a stiff circuit is followed like any other.
        max_steps: usize::MAX,
        stiff_test: usize::MAX,
        dense_output: false,
        ..DOPRI5::default()
    };
    let steep_width = steep_share * &units.potential;

    loop {
        let relative = Tolerance::Scalar(tolerance);
        let absolute = Tolerance::Vector((tolerance * &steep_width).to_vec());
        let time = trajectory.time;
        let potentials = trajectory.potentials.clone();
        let mut attempt = Attempt::new(trajectory, tolerance);
        let solution = method.solve(
            equation,
            time,
            &potentials,
            end_time,
            relative,
            absolute,
            Some(&mut attempt),
        );
        if let Some(stop) = attempt.stop {
            return Ok(stop);
        }
        match solution.map(|solution| solution.status) {
            Ok(Status::UserInterrupt) => {
                tolerance = (tolerance / TIGHTENING).max(TIGHTEST_TOLERANCE)
            }
            Ok(Status::Success) => return Ok(Stop::Limit),
            _ => return Ok(Stop::Failed),
        }
    }
}

fn smallest(values: &Array1<f64>) -> f64 {
    values.iter().copied().fold(f64::MAX, f64::min)
}

/// The part of a run that has one tolerance. It interrupts the solver when the run ends or stalls.
struct Attempt<'a, 'run> {
    trajectory: &'a mut Trajectory<'run>,
    can_tighten: bool,
    /// The speed that must be halved next.
    speed_to_halve: f64,
    /// The step at which the speed last halved, once the run is near rest.
    halved_at_step: Option<u64>,
    stop: Option<Stop>,
}

impl<'a, 'run> Attempt<'a, 'run> {
    fn new(trajectory: &'a mut Trajectory<'run>, tolerance: f64) -> Self {
        Self {
            can_tighten: tolerance > TIGHTEST_TOLERANCE,
            speed_to_halve: NEAR_REST * trajectory.rest_speed,
            halved_at_step: None,
            stop: None,
            trajectory,
        }
    }

    fn has_stalled(&self) -> bool {
        self.halved_at_step.is_some_and(|step| self.trajectory.steps() - step > STALLED_STEPS)
    }
}

impl SolOut for Attempt<'_, '_> {
    fn solout(
        &mut self,
        _previous_time: f64,
        time: &mut f64,
        potentials: &mut [f64],
        _interpolant: Option<&StepInterpolant<'_>>,
    ) -> ControlFlag {
        self.stop = self.trajectory.advance_to(*time, potentials).break_value();
        if self.trajectory.speed < self.speed_to_halve / 2.0 {
            self.speed_to_halve = self.trajectory.speed;
            self.halved_at_step = Some(self.trajectory.steps());
        }
        if self.stop.is_some() || (self.can_tighten && self.has_stalled()) {
            ControlFlag::Interrupt
        } else {
            ControlFlag::Continue
        }
    }
}
