//! Euler steps of a fixed size.

use std::ops::ControlFlow;

use hop_core::{Result, check};
use ivp::ivp::FirstOrderSystem;

use super::trajectory::Trajectory;
use crate::run::Stop;

pub(super) fn integrate(trajectory: &mut Trajectory<'_>, step: f64) -> Result<Stop> {
    check::positive("the Euler step", step)?;
    let mut potentials = trajectory.potentials.clone();
    let mut velocity = vec![0.0; potentials.len()];
    let mut time = 0.0;
    loop {
        trajectory.equation.derivative(time, &potentials, &mut velocity);
        if let ControlFlow::Break(stop) = trajectory.advance_to(time, &potentials) {
            return Ok(stop);
        }
        for (potential, velocity) in potentials.iter_mut().zip(&velocity) {
            *potential += step * velocity;
        }
        // Adding steps up would gather rounding error.
        time = (trajectory.steps() + 1) as f64 * step;
    }
}
