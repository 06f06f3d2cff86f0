//! Weights fitted so that one update most probably repairs a noisy pattern.
//!
//! If each bit is flipped with probability q, a field is nearly normal, with mean `a w·ξ - θ` and
//! deviation `σ‖w‖`, where `a = 1 - 2q` and `σ² = 1 - a²`. The fit maximises the sum of the log
//! probabilities that each field has its pattern's sign.

use std::f64::consts::{PI, SQRT_2};

use lbfgs::Lbfgs;
use ndarray::{Array1, Array2, ArrayView1, Axis, Zip};

use crate::{Coding, Error, Hebb, Matrix, Patterns, Projection, Result, linalg};

const TRAINING_NOISE: f64 = 0.12;
const ITERATIONS: usize = 60;
const HISTORY: usize = 8;
/// Keeps a neuron with no weights from dividing by zero.
const SMALLEST_SQUARED_NORM: f64 = 1e-12;

pub(super) fn fit(patterns: &Patterns) -> Result<Matrix> {
    let start = match Projection::new(patterns) {
        Err(Error::FullRank(_)) => {
            Hebb::new(patterns.clone()).weights::<f64>()? / patterns.count() as f64
        }
        projection => projection?.weights()?,
    };
    let objective = Objective { patterns: patterns.to_array(Coding::Bipolar) };
    let parameters = minimise(&objective, pack(&start, &Array1::zeros(patterns.neurons())));
    let (weights, thresholds) = unpack(parameters.view(), patterns.neurons());
    Matrix::new(weights.t(), Coding::Bipolar)?.with_thresholds(thresholds.view())
}

/// L-BFGS with a backtracking line search.
fn minimise(objective: &Objective, mut point: Array1<f64>) -> Array1<f64> {
    let mut curvature = Lbfgs::new(point.len(), HISTORY);
    let (mut loss, mut gradient) = objective.evaluate(point.view());
    for iteration in 0..ITERATIONS {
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
        (point, loss, gradient) = step;
    }
    point
}

struct Objective {
    patterns: Array2<f64>,
}

impl Objective {
    fn evaluate(&self, parameters: ArrayView1<'_, f64>) -> (f64, Array1<f64>) {
        let signal = 1.0 - 2.0 * TRAINING_NOISE;
        let (weights, thresholds) = unpack(parameters, self.patterns.ncols());
        let squares = weights.map_axis(Axis(1), |row| row.dot(&row) + SMALLEST_SQUARED_NORM);
        let deviations = (&squares * (1.0 - signal * signal)).sqrt();

        // Neurons × patterns: first the mean fields, then the loss's derivative by each.
        let mut pull = linalg::product(weights.view(), self.patterns.t());
        let totals = Zip::indexed(pull.rows_mut()).par_map_collect(|neuron, row| {
            let (mut loss, mut stretch) = (0.0, 0.0);
            for (value, &xi) in row.into_iter().zip(self.patterns.column(neuron)) {
                let margin = xi * (signal * *value - thresholds[neuron]) / deviations[neuron];
                let (log_probability, slope) = log_normal_cdf(margin);
                loss -= log_probability;
                stretch += slope * margin;
                *value = -slope * xi / deviations[neuron];
            }
            (loss, stretch / squares[neuron])
        });
        let by_norm = totals.mapv(|(_, stretch)| stretch).insert_axis(Axis(1));
        let by_row =
            linalg::product(pull.view(), self.patterns.view()) * signal + weights * by_norm;
        let gradient = pack(&(&by_row + &by_row.t()), &-pull.sum_axis(Axis(1)));
        (totals.iter().map(|(loss, _)| loss).sum(), gradient)
    }
}

/// `log Φ(z)` and its derivative.
fn log_normal_cdf(z: f64) -> (f64, f64) {
    let log_density = -(z * z + (2.0 * PI).ln()) / 2.0;
    if z < -30.0 {
        return (log_density - (-z).ln(), -z - 1.0 / z);
    }
    let probability = libm::erfc(-z / SQRT_2) / 2.0;
    (probability.ln(), log_density.exp() / probability)
}

/// The weights below the diagonal, then the thresholds.
fn pack(weights: &Array2<f64>, thresholds: &Array1<f64>) -> Array1<f64> {
    let lower = weights.outer_iter().enumerate().flat_map(|(i, row)| row.into_iter().take(i));
    lower.chain(thresholds).copied().collect()
}

fn unpack(parameters: ArrayView1<'_, f64>, neurons: usize) -> (Array2<f64>, Array1<f64>) {
    let (lower, thresholds) = parameters.split_at(Axis(0), parameters.len() - neurons);
    let weights = Array2::from_shape_fn((neurons, neurons), |(i, j)| {
        let (row, column) = (i.max(j), i.min(j));
        if i == j { 0.0 } else { lower[row * (row - 1) / 2 + column] }
    });
    (weights, thresholds.to_owned())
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
        let point = Array1::from_shape_fn(21, |_| random.normal());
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
