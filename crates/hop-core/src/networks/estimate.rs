//! Fields that are known to within a bound, and are computed only when that leaves a doubt.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::estimates::Signs;

/// The fewest fields in doubt that are worth a task of their own, when each takes a row of weights.
const DOUBTS_PER_TASK: usize = 64;

/// A field, to within an error.
#[derive(Debug, Clone, Copy)]
pub(super) struct Estimate {
    pub(super) value: f64,
    /// The most that the true field differs by.
    pub(super) error: f64,
}

impl Estimate {
    /// Whether the true field is surely on the same side of a threshold.
    #[inline(always)]
    pub(super) fn settles(self, threshold: f64) -> bool {
        (self.value - threshold).abs() > self.error
    }

    /// How the true field compares with a threshold.
    #[inline(always)]
    pub(super) fn compare(self, threshold: f64, true_field: impl FnOnce() -> f64) -> Ordering {
        let field = if self.settles(threshold) { self.value } else { true_field() };
        // Comparing the two tests gives the sign without a branch.
        (field > threshold).cmp(&(field < threshold))
    }
}

/// Completes the signs of all neurons, which are in doubt where neither is set.
pub(super) fn resolve_doubts(
    mut signs: Signs,
    true_sign: impl Fn(usize) -> Ordering + Sync,
) -> Signs {
    let in_doubt: Vec<usize> = signs.neither().ones().collect();
    let neurons = in_doubt.par_iter().with_min_len(DOUBTS_PER_TASK);
    let true_signs: Vec<Ordering> = neurons.map(|&neuron| true_sign(neuron)).collect();
    for (neuron, sign) in in_doubt.into_iter().zip(true_signs) {
        signs.above.set(neuron, sign.is_gt());
        signs.below.set(neuron, sign.is_lt());
    }
    signs
}
