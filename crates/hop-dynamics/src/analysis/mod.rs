//! Tools to study a network: what a state is, where states lead, and how much a rule can hold.

mod average;
mod basins;
pub mod capacity;
mod diagnosis;
mod gauge;
mod mixture;
pub(crate) mod outcome;
mod probe;
mod score;
pub mod states;
pub mod theory;

pub use average::TimeAverage;
pub use basins::basins;
pub use diagnosis::{Cause, diagnose};
pub use gauge::{Gauge, NEAR, classify, classify_batch};
pub use outcome::{Classification, Outcome, Part};
pub use probe::{GaussianProbe, Probe, WithPatterns};
pub use score::{Score, Trial};
