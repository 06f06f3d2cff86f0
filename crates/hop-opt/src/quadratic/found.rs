//! The result of a search or of a sampler, for a caller that offers both.

use hop_core::State;
use hop_dynamics::Stop;

use super::methods::method::Method;
use super::sampler::samples::{Sample, Samples};
use super::solve::solution::Solution;
use crate::search::Improvement;

/// What [`solve`](super::solve()) or [`sample`](super::sample) returned.
#[derive(Debug, Clone, PartialEq)]
pub enum Found {
    /// The best solution of a search.
    Best(Solution),
    /// One sample or more.
    Samples(Samples),
}

impl Found {
    /// The best state.
    pub fn best_state(&self) -> &State {
        match self {
            Self::Best(solution) => &solution.state,
            Self::Samples(drawn) => &best(drawn).state,
        }
    }

    /// The value of the best state.
    pub fn best_value(&self) -> f64 {
        match self {
            Self::Best(solution) => solution.value,
            Self::Samples(drawn) => best(drawn).value,
        }
    }

    /// The method, unless the problem was solved exactly.
    pub fn method(&self) -> Option<Method> {
        match self {
            Self::Best(solution) => solution.method,
            Self::Samples(drawn) => Some(drawn.method),
        }
    }

    /// Why the work ended.
    pub fn stop(&self) -> Stop {
        match self {
            Self::Best(solution) => solution.stop,
            Self::Samples(drawn) => drawn.stop,
        }
    }

    /// Each new best value of a search. Samples have none.
    pub fn history(&self) -> &[Improvement] {
        match self {
            Self::Best(solution) => &solution.history,
            Self::Samples(_) => &[],
        }
    }
}

fn best(drawn: &Samples) -> &Sample {
    drawn.best_first()[0]
}
