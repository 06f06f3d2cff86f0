//! Benchmarks beside the peers, with both sides' answers checked.

// Each suite.
mod commands;
mod constrained;
mod jobs;
mod library;
mod limits;
mod memory;
mod python;
mod qubo;
mod tsp;

// What they share.
mod context;
mod inputs;
mod suites;
mod table;
mod timing;

pub use library::call;
pub use suites::{Args, run};
