//! Temperatures, and the random thresholds through which they act.
//!
//! Flipping a neuron raises the energy by twice its spin times its field. So a stochastic update is
//! one comparison: the neuron flips when its spin times its field is at most a random threshold,
//! which is half the temperature times a variate. An exponential variate gives Metropolis's rule,
//! and a logistic one gives the heat-bath rule.

pub(super) mod heat_bath;
pub(super) mod metropolis;
pub(super) mod population;
pub(super) mod schedule;
#[cfg(test)]
mod tests;
pub(super) mod thresholds;
