//! The search for the best state: a policy that runs a sampler's batches in rounds.

mod contest;
mod goal;
mod plan;
#[cfg(test)]
mod plan_tests;
mod recombine;
mod rounds;
pub(super) mod settings;
pub(super) mod solution;
