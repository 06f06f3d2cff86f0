//! Tools to study a network: what a state is, where states lead, and how much a rule can hold.

mod basins;
pub mod capacity;
mod diagnosis;
pub(crate) mod outcome;
mod probe;
mod score;
pub mod states;
pub mod theory;

pub use basins::basins;
pub use diagnosis::{Cause, diagnose};
pub use outcome::{Classification, Outcome, classify, classify_batch};
pub use probe::{Probe, WithPatterns};
pub use score::Score;
