//! The product of the weights with a run's outputs, kept up to date from one evaluation to the next.

use hop_core::{Increment, Pairwise};

use super::integration::{Integration, Integrator};

/// The tightest tolerance, and the lowest speed of rest, beside which the rounding of updates is small.
const TIGHTEST_ACCURACY: f64 = 5e-7;

/// The updates after which a product is computed anew, so that their rounding errors stay small.
const UPDATES: u32 = 1024;

/// `W V`, with the `V` that it is of.
pub(super) struct RunningProduct {
    outputs: Vec<f64>,
    pub(super) product: Vec<f64>,
    updates_left: u32,
}

impl RunningProduct {
    /// A product for a run, if its weights offer updates and those are accurate enough for it.
    pub(super) fn for_run(weights: &dyn Pairwise, integration: &Integration) -> Option<Self> {
        weights.incremental()?;
        let Integrator::Adaptive { tolerance } = integration.integrator else { return None };
        let zeros = vec![0.0; weights.size()];
        let product = Self { outputs: zeros.clone(), product: zeros, updates_left: 0 };
        (tolerance.min(integration.rest) >= TIGHTEST_ACCURACY).then_some(product)
    }

    /// Returns the update that these outputs need, unless it is time to compute the product anew.
    pub(super) fn follow<'a>(
        &'a mut self,
        weights: &dyn Pairwise,
        outputs: &'a [f64],
    ) -> Option<Increment<'a>> {
        if self.updates_left == 0 {
            weights.apply(outputs, &mut self.product);
            self.outputs.copy_from_slice(outputs);
            self.updates_left = UPDATES;
            return None;
        }
        self.updates_left -= 1;
        Some(Increment { outputs, earlier_outputs: &mut self.outputs, product: &mut self.product })
    }
}
