//! Problems with constraints: whole variables, a linear or quadratic objective, and linear rows.
//!
//! There is no penalty to choose. Rows such as "exactly one of these" are held by the way in which
//! the neurons move, and every other row has a neuron of its own that inhibits those that break it.
//!
//! ```
//! use hop_opt::constrained::{Problem, Relation, Sense, Settings, solve};
//! use hop_opt::unobserved;
//!
//! let mut knapsack = Problem::new(Sense::Maximize);
//! let mut weights = Vec::new();
//! for (name, value, weight) in [("tent", 9.0, 5.0), ("stove", 6.0, 3.0), ("book", 5.0, 3.0)] {
//!     let item = knapsack.add_binary(name)?;
//!     knapsack.add_linear(item, value)?;
//!     weights.push((item, weight));
//! }
//! knapsack.add_row("weight", weights, Relation::AtMost, 7.0)?;
//!
//! let solution = solve(&knapsack, &Settings::default(), &unobserved)?;
//! assert!(solution.is_feasible());
//! assert_eq!(solution.values, [0, 1, 1]);
//! assert_eq!(solution.objective, 11.0);
//! # Ok::<(), hop_opt::Error>(())
//! ```

// A problem is narrowed by `propagate`, wired in `network`, and run by `search`.
mod auxiliary;
mod lists;
mod network;
mod penalty;
mod problem;
mod propagate;
mod row;
mod search;
mod solve;
#[cfg(test)]
mod tests;

pub use auxiliary::Penalty;
pub use penalty::PenaltyForm;
pub use problem::{LARGEST_BOUND, Problem, Variable, bytes_needed};
pub use row::{Relation, Row};
pub use solve::{Settings, Solution, solve};

pub use crate::sense::Sense;
