//! Weights fitted so that one update most probably repairs a noisy pattern.
//!
//! A bit is lost when its margin `ξ_i (w_i·s - θ_i)` is not positive, so the mean of `exp(-margin)`
//! over noisy cues `s` bounds the chance of that. With each bit flipped independently, the mean is
//! a product over the bits, and has a closed form. The fit minimises its sum over all bits of all
//! patterns, which is convex.

use std::iter::repeat_n;
use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1, Axis, Zip};
use rayon::prelude::*;

use crate::bank::PatternBank;
use crate::coding::Coding;
use crate::control::{Observer, Status, checkpoint};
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
    let objective = Objective::new(patterns);
    let fitted =
        minimise(|parameters, observer| objective.evaluate(parameters, observer), start, observer)?;
    let (weights, thresholds) = split_parameters(&fitted, neurons);
    let weights = symmetric(neurons, |row, column| weights[below_diagonal(row).start + column]);
    Matrix::from_array(weights, Coding::Bipolar)?.with_thresholds(thresholds)
}

/// The projection rule's weights, or zeros where it has none, and zero thresholds.
fn starting_parameters(patterns: &Patterns, observer: Observer<'_>) -> Result<Array1<f64>> {
    let neurons = patterns.neurons();
    // The start is a small part of the work, so it can be cancelled but shows no progress.
    let poll = |_: Status<'_>| observer(Status::new(0.0));
    let weights = match Projection::fit(patterns, &poll) {
        Err(Error::FullRank(_)) => Array2::zeros((neurons, neurons)),
        projection => projection?.weights_observed(&poll)?,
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
    bank: PatternBank,
    spins: Array2<f64>,
}

impl Objective {
    fn new(patterns: &Patterns) -> Self {
        Self { bank: PatternBank::new(patterns.clone()), spins: patterns.to_array(Coding::Bipolar) }
    }

    fn evaluate(&self, parameters: Array1<f64>, observer: Observer<'_>) -> Result<Point> {
        let neurons = self.spins.ncols();
        let (weights, thresholds) = split_parameters(&parameters, neurons);
        let terms_of_row = |row| {
            checkpoint(observer, 0.0)?;
            let weights = weights.slice_axis(Axis(0), below_diagonal(row).into());
            Ok(weights.iter().map(|&weight| Term::of(weight)).collect())
        };
        let terms: Vec<Vec<Term>> =
            (0..neurons).into_par_iter().map(terms_of_row).collect::<Result<_>>()?;
        let mut evens = Array1::<f64>::zeros(neurons);
        for (row, terms) in terms.iter().enumerate() {
            evens[row] += terms.iter().map(|term| term.even).sum::<f64>();
            for (even, term) in evens.iter_mut().zip(terms) {
                *even += term.even;
            }
        }

        // Patterns × neurons. Each entry starts as the odd part of its exponent, and is replaced
        // by its bound times its bit.
        let mut bounds = Array2::zeros(self.spins.dim());
        let mut square = symmetric(neurons, |row, column| terms[row][column].odd);
        let rows = |pattern, index| self.bank.patterns().row(pattern)[index];
        linalg::add_signed_product(rows, square.view(), bounds.view_mut(), observer)?;
        let entries = Zip::from(&mut bounds).and(&self.spins);
        entries.and_broadcast(&evens).and_broadcast(thresholds).par_for_each(
            |entry: &mut f64, &xi, &even: &f64, &threshold| {
                *entry = xi * f64::exp(even + xi * (*entry + threshold));
            },
        );
        let mut losses = Array1::<f64>::zeros(neurons);
        for row in bounds.rows() {
            losses.zip_mut_with(&row, |loss, bound| *loss += bound.abs());
        }

        // The square now takes the slopes by the odd parts.
        square.fill(0.0);
        let columns = |neuron, index| self.bank.column_word(neuron, index);
        linalg::add_signed_product(columns, bounds.view(), square.view_mut(), observer)?;
        linalg::symmetrise(square.view_mut(), &|lower, upper| lower + upper);
        let mut gradient = Vec::with_capacity(parameters.len());
        for (row, terms) in terms.iter().enumerate() {
            gradient.extend(terms.iter().enumerate().map(|(column, term)| {
                let by_even = losses[row] + losses[column];
                square[[row, column]] * term.odd_slope + by_even * term.even_slope
            }));
        }
        gradient.extend(bounds.sum_axis(Axis(0)));
        Ok(Point { parameters, loss: losses.sum(), gradient: gradient.into() })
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

/// The symmetric matrix with a zero diagonal that has these entries below it.
fn symmetric(neurons: usize, entry: impl Fn(usize, usize) -> f64 + Sync) -> Array2<f64> {
    let mut matrix = Array2::zeros((neurons, neurons));
    Zip::indexed(matrix.rows_mut()).par_for_each(|row, entries| {
        for (column, value) in (0..row).zip(entries) {
            *value = entry(row, column);
        }
    });
    linalg::symmetrise(matrix.view_mut(), &|lower, _| lower);
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::unobserved;
    use crate::random::Random;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let random = &mut Random::new(0);
        let objective = Objective::new(&Patterns::random(4, 6, random).unwrap());
        let point = Array1::from_shape_fn(21, |_| 0.2 * random.normal());
        let Point { loss, gradient, .. } = objective.evaluate(point.clone(), &unobserved).unwrap();
        for index in 0..point.len() {
            let mut moved = point.clone();
            moved[index] += 1e-7;
            let difference = (objective.evaluate(moved, &unobserved).unwrap().loss - loss) / 1e-7;
            assert!((difference - gradient[index]).abs() < 1e-4, "parameter {index}");
        }
    }
}
