//! L-BFGS with a backtracking line search, for a convex loss that is never negative.

use lbfgs::Lbfgs;
use ndarray::Array1;

use crate::control::{Observer, Status};
use crate::error::Result;

/// The most iterations, which bounds the time of a fit that is still creeping down.
const ITERATIONS: usize = 150;

/// The past steps that estimate the curvature. Each costs two copies of the parameters.
const HISTORY: usize = 8;

/// The fit ends when the loss is below this, or a step gains less than this share of it.
const CONVERGED: f64 = 1e-6;

/// The most step lengths that a line search tries. The last is a millionth of the first.
const HALVINGS: u32 = 20;

/// The share of the gain that the slope promises which a step must deliver: Armijo's usual value.
const SUFFICIENT_GAIN: f64 = 1e-4;

/// Some parameters, with the loss and its gradient there.
pub(crate) struct Point {
    pub(crate) parameters: Array1<f64>,
    pub(crate) loss: f64,
    pub(crate) gradient: Array1<f64>,
}

/// The parameters with the least loss that was found. The objective gets an observer to poll.
pub(crate) fn minimise(
    objective: impl Fn(Array1<f64>, Observer<'_>) -> Result<Point>,
    start: Array1<f64>,
    observer: Observer<'_>,
) -> Result<Array1<f64>> {
    let evaluate = |parameters, iteration: usize| {
        objective(parameters, &|_| observer(Status::new(iteration as f64 / ITERATIONS as f64)))
    };
    let mut point = evaluate(start, 0)?;
    // At a low load the start points the right way, and is only too short.
    while point.loss >= CONVERGED {
        let doubled = evaluate(&point.parameters * 2.0, 0)?;
        if doubled.loss < point.loss {
            point = doubled;
        } else {
            break;
        }
    }
    let mut curvature = Lbfgs::new(point.parameters.len(), HISTORY);
    for iteration in 0..ITERATIONS {
        if point.loss < CONVERGED {
            break;
        }
        let mut ascent = point.gradient.to_vec();
        curvature.update_hessian(&ascent, &point.parameters.to_vec());
        curvature.apply_hessian(&mut ascent);
        let evaluate_now = |parameters| evaluate(parameters, iteration);
        let Some(next) = line_search(evaluate_now, &point, &ascent.into(), iteration == 0)? else {
            break;
        };
        let gain = point.loss - next.loss;
        point = next;
        if gain < CONVERGED * point.loss {
            break;
        }
    }
    Ok(point.parameters)
}

/// The first of ever shorter steps against `ascent` that gains enough.
fn line_search(
    evaluate: impl Fn(Array1<f64>) -> Result<Point>,
    from: &Point,
    ascent: &Array1<f64>,
    is_first_step: bool,
) -> Result<Option<Point>> {
    let slope = ascent.dot(&from.gradient);
    // The first direction is the bare gradient, whose length says nothing about the curvature.
    let mut length = if is_first_step { slope.sqrt().recip().min(1.0) } else { 1.0 };
    for _ in 0..HALVINGS {
        let candidate = evaluate(&from.parameters - ascent * length)?;
        if candidate.loss < from.loss - SUFFICIENT_GAIN * length * slope.abs() {
            return Ok(Some(candidate));
        }
        length /= 2.0;
    }
    Ok(None)
}
