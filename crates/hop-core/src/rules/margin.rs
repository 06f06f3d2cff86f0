//! Weights fitted so that one update most probably repairs a noisy pattern.
//!
//! A bit is lost when its margin `ξ_i (w_i·s - θ_i)` is not positive, so the mean of `exp(-margin)`
//! over noisy cues `s` bounds the chance of that. With each bit flipped independently, the mean is
//! a product over the bits, and has a closed form. The fit minimises its sum over all bits of all
//! patterns, which is convex.

use std::cmp::Ordering;
use std::iter::repeat_n;
use std::ops::Range;

use lbfgs::Lbfgs;
use ndarray::{Array1, Array2, ArrayView1, Axis, Zip};

use crate::{
    Coding, Error, MAX_MATRIX_NEURONS, Matrix, Patterns, Projection, Result, check, linalg,
};

/// The bound is pessimistic, so a low figure here gives the widest basins at 10% and 20% noise.
const TRAINING_NOISE: f64 = 0.04;
const ITERATIONS: usize = 150;
const HISTORY: usize = 8;

/// The fit ends once a step gains less than this share of the loss, or the bound on a lost bit is this small.
const CONVERGED: f64 = 1e-6;

pub(super) fn fit(patterns: &Patterns) -> Result<Matrix> {
    let neurons = patterns.neurons();
    check::at_most("neurons in a weight matrix", neurons, MAX_MATRIX_NEURONS)?;
    let start = match Projection::new(patterns) {
        Err(Error::FullRank(_)) => Array2::zeros((neurons, neurons)),
        projection => projection?.weights()?,
    };
    let objective = Objective { patterns: patterns.to_array(Coding::Bipolar) };
    let lower =
        start.outer_iter().enumerate().flat_map(|(row, weights)| weights.into_iter().take(row));
    let fitted = minimise(&objective, lower.copied().chain(repeat_n(0.0, neurons)).collect());
    let (weights, thresholds) = fitted.view().split_at(Axis(0), fitted.len() - neurons);
    Matrix::new(symmetric(neurons, |place| weights[place]).view(), Coding::Bipolar)?
        .with_thresholds(thresholds)
}

/// L-BFGS with a backtracking line search.
fn minimise(objective: &Objective, mut point: Array1<f64>) -> Array1<f64> {
    let (mut loss, mut gradient) = objective.evaluate(point.view());
    // At a low load the start points the right way, and is only too short.
    while loss >= CONVERGED {
        let doubled = &point * 2.0;
        let (new_loss, new_gradient) = objective.evaluate(doubled.view());
        if new_loss.partial_cmp(&loss).is_none_or(Ordering::is_ge) {
            break;
        }
        (point, loss, gradient) = (doubled, new_loss, new_gradient);
    }
    let mut curvature = Lbfgs::new(point.len(), HISTORY);
    for iteration in 0..ITERATIONS {
        if loss < CONVERGED {
            break;
        }
        let mut ascent = gradient.to_vec();
        curvature.update_hessian(&ascent, &point.to_vec());
        curvature.apply_hessian(&mut ascent);
        let ascent = Array1::from(ascent);
        let slope = ascent.dot(&gradient);
        let first = if iteration == 0 { slope.sqrt().recip().min(1.0) } else { 1.0 };
        let step = (0..20).map(|halvings| first / f64::from(1 << halvings)).find_map(|length| {
            let candidate = &point - &ascent * length;
            let (new_loss, new_gradient) = objective.evaluate(candidate.view());
            (new_loss < loss - 1e-4 * length * slope.abs()).then_some((
                candidate,
                new_loss,
                new_gradient,
            ))
        });
        let Some(step) = step else { break };
        let gain = loss - step.1;
        (point, loss, gradient) = step;
        if gain < CONVERGED * loss {
            break;
        }
    }
    point
}

struct Objective {
    patterns: Array2<f64>,
}

impl Objective {
    fn evaluate(&self, parameters: ArrayView1<'_, f64>) -> (f64, Array1<f64>) {
        let neurons = self.patterns.ncols();
        let (weights, thresholds) = parameters.split_at(Axis(0), parameters.len() - neurons);
        let terms: Vec<Term> = Zip::from(weights)
            .par_map_collect(|&weight| Term::of(weight))
            .into_raw_vec_and_offset()
            .0;
        let mut evens = vec![0.0; neurons];
        for row in 0..neurons {
            for (column, term) in terms[below_diagonal(row)].iter().enumerate() {
                evens[row] += term.even;
                evens[column] += term.even;
            }
        }

        // Neurons × patterns: first the odd part of each exponent, then the bound times the bit.
        let odds = symmetric(neurons, |place| terms[place].odd);
        let mut bounds = linalg::product(odds.view(), self.patterns.t());
        let losses = Zip::indexed(bounds.rows_mut()).par_map_collect(|neuron, row| {
            let bound = |(value, &xi): (&mut f64, &f64)| {
                let bound = (evens[neuron] + xi * (*value + thresholds[neuron])).exp();
                *value = bound * xi;
                bound
            };
            row.into_iter().zip(self.patterns.column(neuron)).map(bound).sum::<f64>()
        });
        let by_row = linalg::product(bounds.view(), self.patterns.view());
        let mut gradient = Vec::with_capacity(parameters.len());
        for row in 0..neurons {
            gradient.extend(terms[below_diagonal(row)].iter().enumerate().map(|(column, term)| {
                (by_row[[row, column]] + by_row[[column, row]]) * term.odd_slope
                    + (losses[row] + losses[column]) * term.even_slope
            }));
        }
        gradient.extend(bounds.sum_axis(Axis(1)));
        (losses.sum(), gradient.into())
    }
}

/// The log of the mean of `exp(-w ξ_i s_j)` is `even + ξ_i ξ_j odd`; the slopes are by `w`.
#[derive(Clone, Copy)]
struct Term {
    even: f64,
    odd: f64,
    even_slope: f64,
    odd_slope: f64,
}

impl Term {
    fn of(weight: f64) -> Self {
        let (growth, kept) = (weight.exp(), 1.0 - TRAINING_NOISE);
        let log_and_slope = |rising: f64, falling: f64| {
            ((rising + falling).ln(), (rising - falling) / (rising + falling))
        };
        let alike = log_and_slope(TRAINING_NOISE * growth, kept / growth);
        let unlike = log_and_slope(kept * growth, TRAINING_NOISE / growth);
        Self {
            even: (alike.0 + unlike.0) / 2.0,
            odd: (alike.0 - unlike.0) / 2.0,
            even_slope: (alike.1 + unlike.1) / 2.0,
            odd_slope: (alike.1 - unlike.1) / 2.0,
        }
    }
}

/// Where a row's weights are among the parameters: those below the diagonal, and then the thresholds.
fn below_diagonal(row: usize) -> Range<usize> {
    let start = row * row.saturating_sub(1) / 2;
    start..start + row
}

/// The symmetric matrix with a zero diagonal that has an entry for each weight among the parameters.
fn symmetric(neurons: usize, entry: impl Fn(usize) -> f64 + Sync) -> Array2<f64> {
    let mut matrix = Array2::zeros((neurons, neurons));
    Zip::indexed(matrix.rows_mut()).par_for_each(|row, entries| {
        for (column, value) in entries.into_iter().enumerate().filter(|&(column, _)| column != row)
        {
            *value = entry(below_diagonal(row.max(column)).start + row.min(column));
        }
    });
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let random = &mut Random::new(0);
        let objective = Objective {
            patterns: Patterns::random(4, 6, random).unwrap().to_array(Coding::Bipolar),
        };
        let point = Array1::from_shape_fn(21, |_| 0.2 * random.normal());
        let (loss, gradient) = objective.evaluate(point.view());
        for index in 0..point.len() {
            let mut moved = point.clone();
            moved[index] += 1e-7;
            let difference = (objective.evaluate(moved.view()).0 - loss) / 1e-7;
            assert!(
                (difference - gradient[index]).abs() < 1e-4,
                "{difference} {}",
                gradient[index]
            );
        }
    }
}
