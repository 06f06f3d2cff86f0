//! Quadratic problems in two-valued variables: QUBO, Ising and Max-Cut.
//!
//! A [`Model`] holds the objective, and a [`Problem`] builds one from constraints. [`solve()`] looks
//! for its best state, and [`sample`] draws many states, annealed or at given temperatures. A
//! [`Sampler`] does that again and again from one preparation.
//!
//! ```
//! use hop_opt::quadratic::{Model, Settings, solve};
//! use hop_opt::unobserved;
//!
//! let pentagon = (0..5).map(|node| (node, (node + 1) % 5, 1.0));
//! let solution = solve(&Model::max_cut(5, pentagon)?, &Settings::default(), &unobserved)?;
//! assert_eq!(solution.value, 4.0);
//! # Ok::<(), hop_opt::Error>(())
//! ```

// Each folder uses only those before it: exact, layout, thermal, methods, sampler, solve.
// A new way to sample goes in methods.
mod exact;
mod found;
mod layout;
mod memory;
mod methods;
mod model;
mod problem;
mod sampler;
mod solve;
#[cfg(test)]
pub(crate) mod tests;
mod thermal;

pub use found::Found;
pub use memory::{bytes_needed, bytes_needed_for_matrix};
pub use methods::method::Method;
pub use model::{MaxCut, Model};
pub use problem::{Constraint, Problem};
pub use sampler::draw::sample;
pub use sampler::prepared::Sampler;
pub use sampler::samples::{Sample, Samples};
pub use sampler::settings::{SampleSettings, Temperature};
pub use solve::settings::Settings;
pub use solve::solution::{Solution, solve};

pub use crate::sense::Sense;
