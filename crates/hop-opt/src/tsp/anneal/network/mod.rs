//! Mean-field annealing of small tour networks, one in each SIMD lane.
//!
//! A neuron stands for a piece, run one way, at a stop. Its potential moves towards its field, which
//! is minus the expected length of its two legs. Outputs are `exp(u / T)`, scaled so that each piece
//! and each stop sums to 1. The Lagrange multipliers of that scaling replace the penalty terms, and
//! are carried from step to step.

mod cooling;
mod layout;
mod math;
mod routes;
#[cfg(test)]
mod tests;

pub(super) use cooling::cool;
pub(super) use layout::{EndDistances, LANES, MOST_ENDS, Networks, Visit};
pub(super) use routes::routes;
