//! The product of the weights with a run's outputs, kept up to date from one evaluation to the next.

use hop_core::{Increment, Pairwise};

use super::equation::Evaluation;
use super::integration::{Integration, Integrator};

/// The tightest tolerance, and the lowest speed of rest, beside which the rounding of updates is small.
const TIGHTEST_ACCURACY: f64 = 5e-7;

/// The updates after which a product is computed anew, so that their rounding errors stay small.
const UPDATES: u32 = 1024;

/// What it takes to update `W V`.
pub(super) struct RunningProduct {
    /// The `V` that the product is of.
    outputs: Vec<f64>,
    updates_left: u32,
}

impl RunningProduct {
    /// A product for a run, if its weights offer updates and those are accurate enough for it.
    pub(super) fn for_run(weights: &dyn Pairwise, integration: &Integration) -> Option<Self> {
        weights.incremental()?;
        let Integrator::Adaptive { tolerance } = integration.integrator else { return None };
        let is_accurate = tolerance.min(integration.rest) >= TIGHTEST_ACCURACY;
        is_accurate.then(|| Self { outputs: vec![0.0; weights.size()], updates_left: 0 })
    }

    /// Returns the update that an evaluation needs, unless it is time to compute the product anew.
    pub(super) fn follow<'a>(
        &'a mut self,
        weights: &dyn Pairwise,
        at: &'a mut Evaluation,
    ) -> Option<Increment<'a>> {
        if self.updates_left == 0 {
            weights.apply(&at.outputs, &mut at.product);
            self.outputs.copy_from_slice(&at.outputs);
            self.updates_left = UPDATES;
            return None;
        }
        self.updates_left -= 1;
        Some(Increment {
            outputs: &at.outputs,
            earlier_outputs: &mut self.outputs,
            product: &mut at.product,
        })
    }
}
