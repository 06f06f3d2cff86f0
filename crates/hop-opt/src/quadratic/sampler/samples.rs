//! What a sampler returns.

use hop_core::State;
use hop_dynamics::Stop;
use serde::{Deserialize, Serialize};

use crate::quadratic::methods::method::Method;
use crate::sense::Sense;

/// The end of one run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// The variables.
    pub state: State,
    /// The objective, computed anew from the model.
    pub value: f64,
    /// The sweeps that the run made.
    pub sweeps: u64,
}

/// The samples of one call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Samples {
    /// In the order of their starts and temperatures. After an interruption, only those that had
    /// begun are here, and some were cut short. There is always at least one.
    pub samples: Vec<Sample>,
    /// Which values are better.
    pub sense: Sense,
    /// The method that drew them.
    pub method: Method,
    /// The budget was spent, or the observer stopped the call.
    pub stop: Stop,
}

impl Samples {
    /// The samples from best to worst. Equal ones keep their order.
    pub fn best_first(&self) -> Vec<&Sample> {
        let cost = |sample: &Sample| self.sense.sign() * sample.value;
        let mut sorted: Vec<&Sample> = self.samples.iter().collect();
        sorted.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        sorted
    }
}
