//! One module for each command: its flags, its work and its report.

pub mod bam;
pub mod basins;
pub mod capacity;
pub mod constrained;
pub mod demo;
pub mod inspect;
pub mod network;
pub mod qap;
pub mod quadratic;
pub mod recall;
mod rules;
mod search;
pub mod states;
pub mod store;
mod stored;
pub mod tsp;
