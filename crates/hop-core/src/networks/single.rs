//! A full matrix in single precision, for products that follow their outputs by small steps.

use std::sync::OnceLock;

use ndarray::Array2;

use crate::increments::Increment;
use crate::kernels::panels::Term;
use crate::linalg::Panels;

/// It is built on first use, since only the circuit needs it.
#[derive(Debug, Clone, Default)]
pub(super) struct SingleMatrix(OnceLock<Scaled>);

#[derive(Debug, Clone)]
struct Scaled {
    panels: Panels,
    /// The largest size of a weight, by which all are divided so that they fit an `f32`.
    unit: f64,
}

impl SingleMatrix {
    /// Updates products with `weights / scale`. The weights must be the same in every call.
    pub(super) fn update(
        &self,
        weights: &Array2<f64>,
        scale: f64,
        increments: &mut [Increment<'_>],
    ) {
        let Scaled { panels, unit } = self.0.get_or_init(|| {
            let unit = weights.fold(f64::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()));
            let factor = unit.recip();
            let value = |row, column| (factor * weights[[row, column]]) as f32;
            Scaled { panels: Panels::new(weights.nrows(), weights.ncols(), value), unit }
        });
        let changes: Vec<Vec<f32>> = increments.iter_mut().map(take_changes).collect();
        let sums = panels.sums(Term::Product, &changes);
        let factor = unit / scale;
        for (increment, sums) in increments.iter_mut().zip(sums.outer_iter()) {
            let sums = sums.to_slice().expect("a new array is stored row by row");
            for (product, &sum) in increment.product.iter_mut().zip(sums) {
                *product += factor * f64::from(sum);
            }
        }
    }
}

fn take_changes(increment: &mut Increment<'_>) -> Vec<f32> {
    let pairs = increment.outputs.iter().zip(increment.earlier_outputs.iter());
    let changes = pairs.map(|(output, earlier)| (output - earlier) as f32).collect();
    increment.earlier_outputs.copy_from_slice(increment.outputs);
    changes
}
