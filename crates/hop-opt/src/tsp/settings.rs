//! What a solve is asked to do.

use hop_core::{Budget, Result, check};
use serde::{Deserialize, Serialize};

use super::instance::Instance;
use super::method::Method;
use super::tour::Tour;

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
    /// A tour to start from.
    pub start: Option<Tour>,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Settings {
    pub(super) fn check(&self, instance: &Instance) -> Result<()> {
        check::that(self.runs != Some(0), "there must be at least one run")?;
        if let Some(start) = &self.start {
            start.check_cities(instance.cities())?;
        }
        if let Method::Anneal { steps } = self.method {
            check::that(steps > 0, "annealing needs at least one step")?;
        }
        Ok(())
    }
}
