//! Quadratic problems in two-valued variables: QUBO, Ising and Max-Cut.
//!
//! ```
//! use hop_opt::quadratic::{Model, Settings, solve};
//! use hop_opt::unobserved;
//!
//! let pentagon = (0..5).map(|node| (node, (node + 1) % 5, 1.0));
//! let solution = solve(&Model::max_cut(5, pentagon)?, &Settings::default(), &unobserved)?;
//! assert_eq!(solution.value, 4.0);
//! # Ok::<(), hop_core::Error>(())
//! ```

mod model;
mod problem;
mod solve;

pub use model::{MaxCut, Model, Sense};
pub use problem::{Constraint, Problem};
pub use solve::{Method, Settings, Solution, solve};
