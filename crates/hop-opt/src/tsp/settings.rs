//! What a solve is asked to do.

use hop_core::{Budget, Result, check};
use serde::{Deserialize, Serialize};

use super::instance::Instance;
use super::method::Method;
use super::tour::Tour;

/// The relative error allowed in meeting a target, for the rounding in a long sum.
const TARGET_TOLERANCE: f64 = 1e-12;

/// How to solve.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The method.
    pub method: Method,
    /// Time for all the runs, or steps for each: rounds, Euler steps or sweeps, by the method.
    pub budget: Budget,
    /// Independent runs. By default one; under a time budget, tank and discrete make as many as fit.
    pub runs: Option<usize>,
    /// A tour to start from. It must have the ends and fixed edges that the instance asks for.
    pub start: Option<Tour>,
    /// A length that is good enough. The search stops once a tour is no longer.
    pub target: Option<f64>,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Settings {
    /// Whether there is a target, and this length meets it.
    pub(super) fn is_met_by(&self, length: Option<f64>) -> bool {
        let bound = self.target.map(|target| target + TARGET_TOLERANCE * target.abs());
        length.zip(bound).is_some_and(|(length, bound)| length <= bound)
    }

    pub(super) fn check(&self, instance: &Instance) -> Result<()> {
        check::that(self.runs != Some(0), "there must be at least one run")?;
        if let Some(start) = &self.start {
            instance.check_ends(start)?;
            instance.check_fixed_edges(start)?;
        }
        check::finite("the target", self.target)?;
        if let Method::Anneal { steps } = self.method {
            check::that(steps > 0, "annealing needs at least one step")?;
        }
        Ok(())
    }
}
