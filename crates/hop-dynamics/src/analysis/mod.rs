//! Tools to study a network: what a state is, where states lead, and how much a rule can hold.

pub mod basins;
pub mod capacity;
mod diagnosis;
mod outcome;
pub mod states;
pub mod theory;

pub use diagnosis::{Cause, diagnose};
pub use outcome::{Classification, Outcome, classify};
