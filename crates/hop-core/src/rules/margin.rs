//! Weights fitted so that one update most probably repairs a noisy pattern.
//!
//! A bit is lost when its margin `ξ_i (w_i·s - θ_i)` is not positive, so the mean of `exp(-margin)`
//! over noisy cues `s` bounds the chance of that. With each bit flipped independently, the mean is
//! a product over the bits, and has a closed form. The fit minimises its sum over all bits of all
//! patterns, which is convex.

use std::iter::repeat_n;
use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1, Axis, Zip};

use crate::coding::Coding;
use crate::control::{Observer, Status};
use crate::error::{Error, Result};
use crate::limits::check_matrix_size;
use crate::linalg;
use crate::minimise::{Point, minimise};
use crate::networks::{Matrix, Projection};
use crate::patterns::Patterns;

/// The share of bits that the fit takes to be flipped. The bound is pessimistic, so this low figure
/// gives the widest basins at 10% and 20% noise.
const TRAINING_NOISE: f64 = 0.04;

pub(super) fn fit(patterns: &Patterns, observer: Observer<'_>) -> Result<Matrix> {
    let neurons = patterns.neurons();
    check_matrix_size(neurons)?;
    let start = starting_parameters(patterns, observer)?;
    let objective = Objective { patterns: patterns.to_array(Coding::Bipolar) };
    let fitted = minimise(|parameters| objective.evaluate(parameters), start, observer)?;
    let (weights, thresholds) = split_parameters(&fitted, neurons);
    let weights = symmetric(neurons, |place| weights[place]);
    Matrix::new(weights.view(), Coding::Bipolar)?.with_thresholds(thresholds)
}

/// The projection rule's weights, or zeros where it has none, and zero thresholds.
fn starting_parameters(patterns: &Patterns, observer: Observer<'_>) -> Result<Array1<f64>> {
    let neurons = patterns.neurons();
    // The start is a small part of the work, so it can be cancelled but shows no progress.
    let weights = match Projection::fit(patterns, &|_| observer(Status::new(0.0))) {
        Err(Error::FullRank(_)) => Array2::zeros((neurons, neurons)),
        projection => projection?.weights()?,
    };
    let rows = weights.outer_iter().enumerate();
    let lower_triangle = rows.flat_map(|(row, weights)| weights.into_iter().take(row));
    Ok(lower_triangle.copied().chain(repeat_n(0.0, neurons)).collect())
}

/// The parameters are the weights below the diagonal, row by row, and then the thresholds.
fn split_parameters(
    parameters: &Array1<f64>,
    neurons: usize,
) -> (ArrayView1<'_, f64>, ArrayView1<'_, f64>) {
    parameters.view().split_at(Axis(0), parameters.len() - neurons)
}

/// The sum of the bounds over all bits of all patterns.
struct Objective {
    patterns: Array2<f64>,
}

impl Objective {
    fn evaluate(&self, parameters: Array1<f64>) -> Point {
        let neurons = self.patterns.ncols();
        let (weights, thresholds) = split_parameters(&parameters, neurons);
        let terms = Zip::from(weights).par_map_collect(|&weight| Term::of(weight));
        let terms = terms.as_slice().expect("a new array is contiguous");
        let mut evens = vec![0.0; neurons];
        for row in 0..neurons {
            for (column, term) in terms[below_diagonal(row)].iter().enumerate() {
                evens[row] += term.even;
                evens[column] += term.even;
            }
        }

        // Neurons × patterns. Each entry starts as the odd part of its exponent, and is replaced
        // by its bound times its bit.
        let odds = symmetric(neurons, |place| terms[place].odd);
        let mut bounds = linalg::product(odds.view(), self.patterns.t());
        let losses = Zip::indexed(bounds.rows_mut()).par_map_collect(|neuron, row| {
            let mut loss = 0.0;
            for (entry, &xi) in row.into_iter().zip(self.patterns.column(neuron)) {
                let bound = (evens[neuron] + xi * (*entry + thresholds[neuron])).exp();
                *entry = bound * xi;
                loss += bound;
            }
            loss
        });

        let correlations = linalg::product(bounds.view(), self.patterns.view());
        let mut gradient = Vec::with_capacity(parameters.len());
        for row in 0..neurons {
            gradient.extend(terms[below_diagonal(row)].iter().enumerate().map(|(column, term)| {
                let by_odd = correlations[[row, column]] + correlations[[column, row]];
                let by_even = losses[row] + losses[column];
                by_odd * term.odd_slope + by_even * term.even_slope
            }));
        }
        gradient.extend(bounds.sum_axis(Axis(1)));
        Point { parameters, loss: losses.sum(), gradient: gradient.into() }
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
        let growth = weight.exp();
        let kept = 1.0 - TRAINING_NOISE;
        let alike = LogSum::of(TRAINING_NOISE * growth, kept / growth);
        let unlike = LogSum::of(kept * growth, TRAINING_NOISE / growth);
        Self {
            even: (alike.value + unlike.value) / 2.0,
            odd: (alike.value - unlike.value) / 2.0,
            even_slope: (alike.slope + unlike.slope) / 2.0,
            odd_slope: (alike.slope - unlike.slope) / 2.0,
        }
    }
}

/// `log(a exp(w) + b exp(-w))`, and its slope by `w`.
struct LogSum {
    value: f64,
    slope: f64,
}

impl LogSum {
    fn of(rising: f64, falling: f64) -> Self {
        Self { value: (rising + falling).ln(), slope: (rising - falling) / (rising + falling) }
    }
}

/// Where a row's weights are among the parameters.
fn below_diagonal(row: usize) -> Range<usize> {
    let start = row * row.saturating_sub(1) / 2;
    start..start + row
}

/// The symmetric matrix with a zero diagonal that has an entry for each weight among the parameters.
fn symmetric(neurons: usize, entry: impl Fn(usize) -> f64 + Sync) -> Array2<f64> {
    let mut matrix = Array2::zeros((neurons, neurons));
    Zip::indexed(matrix.rows_mut()).par_for_each(|row, entries| {
        for (column, value) in entries.into_iter().enumerate() {
            if column != row {
                *value = entry(below_diagonal(row.max(column)).start + row.min(column));
            }
        }
    });
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let random = &mut Random::new(0);
        let objective = Objective {
            patterns: Patterns::random(4, 6, random).unwrap().to_array(Coding::Bipolar),
        };
        let point = Array1::from_shape_fn(21, |_| 0.2 * random.normal());
        let Point { loss, gradient, .. } = objective.evaluate(point.clone());
        for index in 0..point.len() {
            let mut moved = point.clone();
            moved[index] += 1e-7;
            let difference = (objective.evaluate(moved).loss - loss) / 1e-7;
            assert!((difference - gradient[index]).abs() < 1e-4, "parameter {index}");
        }
    }
}
