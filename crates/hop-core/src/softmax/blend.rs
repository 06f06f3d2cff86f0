//! The update of states for which many patterns carry weight, as two matrix products.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut1, Axis, aview1};

/// The entries of the patterns that are multiplied at a time, which fit the second-level cache.
const BLOCK_ENTRIES: usize = 1 << 16;

/// The fewest patterns in a block, below which a product is slow.
const LEAST_BLOCK: usize = 32;

/// The largest share of a weight that may be rounding error. It is far below what an `f32` shows.
const WEIGHT_ERROR: f64 = 1e-9;

/// A weight of `exp` of this adds nothing to a sum, even a billion times.
const LOWEST_EXPONENT: f64 = -200.0;

/// The weighted mean of the patterns for one state.
pub(super) struct Blend {
    pub(super) mean: Array1<f32>,
    pub(super) nearest: usize,
    /// The squared distance to the nearest pattern.
    pub(super) least: f64,
    /// The sum of the weights, where that of the nearest pattern is 1.
    pub(super) total: f64,
}

/// Whether weights are exact enough if a squared distance is taken as `|x|² + |q|² - 2 x·q`, where
/// `|x| + |q|` is at most `reach`.
pub(super) fn is_exact(entries: usize, reach: f64, beta: f64) -> bool {
    beta * entries as f64 * f64::EPSILON * reach.powi(2) < WEIGHT_ERROR
}

/// Blends the patterns for states with no unknown entry. Everything is measured from `centre`.
pub(super) fn blend(
    patterns: ArrayView2<'_, f32>,
    centre: &[f32],
    beta: f64,
    states: &[&[f32]],
) -> Vec<Blend> {
    let entries = patterns.ncols();
    let centre = aview1(centre).mapv(f64::from);
    let states = Array2::from_shape_fn((states.len(), entries), |(state, entry)| {
        f64::from(states[state][entry]) - centre[entry]
    });
    let state_lengths = squared_lengths(&states);
    let start = || Blend { mean: Array1::zeros(0), nearest: 0, least: f64::INFINITY, total: 0.0 };
    let mut blends: Vec<Blend> = (0..states.nrows()).map(|_| start()).collect();
    let mut sums = Array2::zeros(states.dim());
    let block_length = (BLOCK_ENTRIES / entries).max(LEAST_BLOCK);
    for (index, block) in patterns.axis_chunks_iter(Axis(0), block_length).enumerate() {
        let block = block.mapv(f64::from) - &centre;
        let lengths = squared_lengths(&block);
        // `dot` would pick the layout from the shapes, and with it the order of each row's sum.
        let mut weights = Array2::zeros((states.nrows(), block.nrows()));
        general_mat_mul(1.0, &states, &block.t(), 0.0, &mut weights);
        for (state, mut row) in weights.outer_iter_mut().enumerate() {
            row.zip_mut_with(&lengths, |dot, length| {
                *dot = (state_lengths[state] + length - 2.0 * *dot).max(0.0)
            });
            blends[state].weigh(index * block_length, row, sums.row_mut(state), beta);
        }
        general_mat_mul(1.0, &weights, &block, 1.0, &mut sums);
    }
    for (blend, sum) in blends.iter_mut().zip(sums.outer_iter()) {
        blend.mean = (&sum / blend.total + &centre).mapv(|value| value as f32);
    }
    blends
}

fn squared_lengths(rows: &Array2<f64>) -> Array1<f64> {
    rows.outer_iter().map(|row| row.dot(&row)).collect()
}

impl Blend {
    /// Turns the squared distances to the patterns from `first` on into weights. If one of them is
    /// the nearest so far, the earlier sums shrink to match.
    fn weigh(
        &mut self,
        first: usize,
        mut distances: ArrayViewMut1<'_, f64>,
        mut sum: ArrayViewMut1<'_, f64>,
        beta: f64,
    ) {
        let earlier = self.least;
        for (pattern, &distance) in (first..).zip(&distances) {
            if distance < self.least {
                self.least = distance;
                self.nearest = pattern;
            }
        }
        let least = self.least;
        // A floor keeps weights from becoming subnormal, which would slow the product.
        let weight = |distance: f64| (beta * (least - distance) / 2.0).max(LOWEST_EXPONENT).exp();
        if self.least < earlier {
            let shrink = weight(earlier);
            sum *= shrink;
            self.total *= shrink;
        }
        distances.mapv_inplace(weight);
        self.total += distances.sum();
    }
}
