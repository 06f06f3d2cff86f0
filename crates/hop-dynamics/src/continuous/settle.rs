//! Following the circuit through time until it rests.

use hop_core::{Moment, Observer, Result, State, check, unobserved};
use ndarray::{Array1, aview1};
use serde::{Deserialize, Serialize};

use super::circuit::Circuit;
use super::equation::Equation;
use super::integration::{Integration, Integrator};
use super::start::Start;
use super::trajectory::Trajectory;
use super::{adaptive, euler};
use crate::batch::run_batch;
use crate::run::Stop;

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

impl Circuit<'_> {
    /// Runs until the circuit rests, a limit is met, or the integrator fails.
    ///
    /// # Errors
    /// [`Error::Size`](hop_core::Error::Size) for a start of another length, and
    /// [`Error::OutOfRange`](hop_core::Error::OutOfRange) for an output or a setting.
    pub fn settle(&self, start: &Start, integration: &Integration) -> Result<Settled> {
        self.settle_observed(start, integration, &unobserved)
    }

    /// [`Circuit::settle`], with an observer that sees the start and every step, and can stop the run.
    ///
    /// # Errors
    /// As for [`Circuit::settle`].
    pub fn settle_observed(
        &self,
        start: &Start,
        integration: &Integration,
        observer: Observer<'_>,
    ) -> Result<Settled> {
        check::size("neurons in the cue", self.neurons(), start.outputs.len())?;
        if let Some(clamped) = &start.clamped {
            check::size("neurons in the clamp", self.neurons(), clamped.len())?;
        }
        let equation = Equation::new(self, start);
        let mut trajectory = Trajectory::new(&equation, start, integration, observer)?;
        let stop = match integration.integrator {
            Integrator::Adaptive { tolerance } => adaptive::integrate(&mut trajectory, tolerance)?,
            Integrator::Euler { step } => euler::integrate(&mut trajectory, step)?,
        };
        Ok(Settled {
            state: self.activation().state_of(aview1(&trajectory.outputs)),
            stop,
            energy: trajectory.energy(),
            time: trajectory.time,
            steps: trajectory.steps(),
            outputs: trajectory.outputs.into(),
        })
    }

    /// Runs many starts in parallel.
    ///
    /// # Errors
    /// As for [`Circuit::settle`].
    pub fn settle_batch(
        &self,
        starts: &[Start],
        integration: &Integration,
    ) -> Result<Vec<Settled>> {
        self.settle_batch_observed(starts, integration, &unobserved)
    }

    /// [`Circuit::settle_batch`], with an observer that is told the share of starts that are done.
    ///
    /// # Errors
    /// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks, and as for
    /// [`Circuit::settle`].
    pub fn settle_batch_observed(
        &self,
        starts: &[Start],
        integration: &Integration,
        observer: Observer<'_>,
    ) -> Result<Vec<Settled>> {
        run_batch(starts.len(), observer, |index, observer| {
            self.settle_observed(&starts[index], integration, observer)
        })
    }
}
