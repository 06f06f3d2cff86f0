//! Euler steps of a fixed size.

use std::ops::ControlFlow;

use super::equation::Evaluation;
use super::trajectory::Trajectory;
use crate::run::Stop;

/// Moves the run to the evaluated point, and asks for the one a step further on.
pub(super) fn advance(
    step: f64,
    trajectory: &mut Trajectory<'_>,
    at: &mut Evaluation,
) -> ControlFlow<Stop> {
    trajectory.advance_to(at)?;
    for (potential, velocity) in at.potentials.iter_mut().zip(&at.velocity) {
        *potential += step * velocity;
    }
    // Adding steps up would gather rounding error.
    at.time = (trajectory.steps() + 1) as f64 * step;
    ControlFlow::Continue(())
}
