//! Dormand-Prince steps, whose size follows a tolerance.
//!
//! Near rest, an explicit method jitters by about its tolerance, which can keep the speed above
//! that of rest. So when the speed stops falling, the run goes on with a tighter tolerance.
//!
//! A library's solver would own the loop and call the equation. This one asks for one evaluation at
//! a time, so that a batch of runs can share each pass over the weights.

use std::mem::swap;
use std::ops::{ControlFlow, RangeInclusive};

use hop_core::{Result, check};
use ndarray::Array1;

use super::equation::Evaluation;
use super::tableau::{self, STAGES, Slopes, Tableau};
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

/// The share of the longest step that the error allows which is tried, so that few steps fail.
const SAFETY: f64 = 0.9;

/// The factors by which one step may differ from the last, as in Hairer and Wanner's DOPRI5.
const STEP_CHANGES: RangeInclusive<f64> = 0.2..=10.0;

/// The power of the last step's error in the size of the next. It keeps sizes from oscillating.
const DAMPING: f64 = 0.04;

/// The power of an error, as a share of the tolerance, by which a step shrinks.
const ERROR_POWER: f64 = 0.2 - 0.75 * DAMPING;

/// A smaller share of the tolerance than this adds nothing more to the damping.
const NEGLIGIBLE_ERROR: f64 = 1e-4;

/// A step that would end within this many steps of the time limit is stretched to it.
const STRETCH: f64 = 1.01;

/// A step below this share of the time is lost in rounding, and the run fails.
const SHORTEST_STEP: f64 = 10.0 * f64::EPSILON;

/// The integrator of one run.
pub(super) struct DormandPrince {
    attempt: Attempt,
    /// For each neuron, the potential below which its error is absolute rather than relative.
    widths: Vec<f64>,
    first_step: f64,
    longest_step: f64,
    /// The longest RC, whose decay the steps follow exactly.
    time_constant: f64,
    /// The stage whose slope is being evaluated. It is 0 only at the start of the run.
    stage: usize,
    step: f64,
    step_end: f64,
    tableau: Tableau,
    slopes: Slopes,
}

/// The part of a run that has one tolerance.
struct Attempt {
    tolerance: f64,
    /// The error of the last step that was taken, as a share of the tolerance.
    last_error: f64,
    /// Whether the step being tried replaces one that failed.
    is_retry: bool,
    /// The speed that must be halved next.
    speed_to_halve: f64,
    /// The step at which the speed last halved, once the run is near rest.
    halved_at_step: Option<u64>,
}

impl Attempt {
    fn new(trajectory: &Trajectory<'_>, tolerance: f64) -> Self {
        Self {
            tolerance,
            last_error: NEGLIGIBLE_ERROR,
            is_retry: false,
            speed_to_halve: NEAR_REST * trajectory.rest_speed,
            halved_at_step: None,
        }
    }

    fn note_speed(&mut self, trajectory: &Trajectory<'_>) {
        if trajectory.speed < self.speed_to_halve / 2.0 {
            self.speed_to_halve = trajectory.speed;
            self.halved_at_step = Some(trajectory.steps());
        }
    }

    fn should_tighten(&self, trajectory: &Trajectory<'_>) -> bool {
        let has_stalled =
            self.halved_at_step.is_some_and(|step| trajectory.steps() - step > STALLED_STEPS);
        has_stalled && self.tolerance > TIGHTEST_TOLERANCE
    }

    /// The factor by which to change the step after one that passed with this error.
    fn pass(&mut self, error: f64) -> f64 {
        let wanted = SAFETY * self.last_error.powf(DAMPING) / error.powf(ERROR_POWER);
        let largest = if self.is_retry { 1.0 } else { *STEP_CHANGES.end() };
        self.last_error = error.max(NEGLIGIBLE_ERROR);
        self.is_retry = false;
        wanted.clamp(*STEP_CHANGES.start(), largest)
    }

    /// The factor by which to shrink a step that failed with this error, which may be NaN.
    fn fail(&mut self, error: f64) -> f64 {
        self.is_retry = true;
        (SAFETY / error.powf(ERROR_POWER)).max(*STEP_CHANGES.start())
    }
}

impl DormandPrince {
    pub(super) fn new(trajectory: &Trajectory<'_>, tolerance: f64) -> Result<Self> {
        let is_in_range = (TIGHTEST_TOLERANCE..1.0).contains(&tolerance);
        check::in_range("the tolerance", tolerance, "from 1e-13 to below 1", is_in_range)?;
        let circuit = trajectory.equation.circuit;
        let units = trajectory.units;
        let gain = circuit.gain_at(0.0).max(circuit.gain_at(trajectory.time_limit));
        // At a high gain, an output crosses its range within this share of a unit of potential.
        let steep_share = units.potential.mapv(|unit| (gain * unit).max(1.0).recip());
        let first_step = smallest(&(FIRST_STEP * &units.time * &steep_share));
        let time_constant = units.longest_time();
        Ok(Self {
            attempt: Attempt::new(trajectory, tolerance),
            widths: (steep_share * &units.potential).to_vec(),
            first_step,
            longest_step: LONGEST_STEP * smallest(&units.time),
            time_constant,
            stage: 0,
            step: first_step,
            step_end: 0.0,
            tableau: Tableau::new(first_step, time_constant),
            slopes: std::array::from_fn(|_| vec![0.0; circuit.neurons()]),
        })
    }

    /// Takes in an evaluation, and asks for the next.
    pub(super) fn advance(
        &mut self,
        trajectory: &mut Trajectory<'_>,
        at: &mut Evaluation,
    ) -> ControlFlow<Stop> {
        if self.stage == 0 {
            self.move_to(trajectory, at)?;
            self.begin_step(trajectory)?;
        } else if self.stage == STAGES - 1 {
            self.end_step(trajectory, at)?;
            self.begin_step(trajectory)?;
        } else {
            swap(&mut self.slopes[self.stage], &mut at.velocity);
            self.stage += 1;
        }
        let share = tableau::TIMES[self.stage];
        at.time = if share < 1.0 { trajectory.time + share * self.step } else { self.step_end };
        self.tableau.point_of_stage(
            self.stage,
            &trajectory.potentials,
            &self.slopes,
            &mut at.potentials,
        );
        ControlFlow::Continue(())
    }

    fn begin_step(&mut self, trajectory: &Trajectory<'_>) -> ControlFlow<Stop> {
        if self.step <= SHORTEST_STEP * trajectory.time {
            return ControlFlow::Break(Stop::Failed);
        }
        self.stage = 1;
        self.step_end = trajectory.time + self.step;
        if trajectory.time + STRETCH * self.step > trajectory.time_limit {
            self.step = trajectory.time_limit - trajectory.time;
            self.step_end = trajectory.time_limit;
        }
        self.tableau = Tableau::new(self.step, self.time_constant);
        ControlFlow::Continue(())
    }

    /// Takes the step if its error is within the tolerance, and chooses the size of the next.
    fn end_step(
        &mut self,
        trajectory: &mut Trajectory<'_>,
        at: &mut Evaluation,
    ) -> ControlFlow<Stop> {
        // The last slope is only borrowed, since it is also the first of the next step.
        swap(&mut self.slopes[STAGES - 1], &mut at.velocity);
        let start = &trajectory.potentials;
        let error = self.tableau.relative_error(start, &at.potentials, &self.slopes, &self.widths);
        swap(&mut self.slopes[STAGES - 1], &mut at.velocity);
        let error = error / self.attempt.tolerance;
        if error <= 1.0 {
            self.step = self.longest_step.min(self.step * self.attempt.pass(error));
            self.move_to(trajectory, at)?;
        } else {
            self.step *= self.attempt.fail(error);
        }
        ControlFlow::Continue(())
    }

    fn move_to(
        &mut self,
        trajectory: &mut Trajectory<'_>,
        at: &mut Evaluation,
    ) -> ControlFlow<Stop> {
        trajectory.advance_to(at)?;
        swap(&mut self.slopes[0], &mut at.velocity);
        self.attempt.note_speed(trajectory);
        if self.attempt.should_tighten(trajectory) {
            let tolerance = (self.attempt.tolerance / TIGHTENING).max(TIGHTEST_TOLERANCE);
            self.attempt = Attempt::new(trajectory, tolerance);
            self.attempt.note_speed(trajectory);
            self.step = self.first_step;
        }
        ControlFlow::Continue(())
    }
}

fn smallest(values: &Array1<f64>) -> f64 {
    values.iter().copied().fold(f64::MAX, f64::min)
}
