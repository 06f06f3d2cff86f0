//! The ways to run a network, one a file.
//!
//! To add one:
//! 1. Implement [`engine::Engine`] and [`engine::Replicas`] in a new file here.
//! 2. Add a variant to [`Method`](method::Method), and build the engine in `choice.rs`.
//! 3. Test its kernel in `tests.rs`, and add it to the lists in `tests/quadratic/`.
//!
//! The sampler and the solver need no change.

mod anneal;
mod anneal_bytes;
mod anneal_lanes;
mod anneal_rows;
mod bifurcation;
pub(super) mod choice;
mod descent;
pub(super) mod engine;
mod hopping;
pub(super) mod method;
mod tabu;
#[cfg(test)]
mod tests;
mod walker;
