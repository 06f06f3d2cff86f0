//! One module for each command: its flags, its work and its report.

pub mod bam;
pub mod basins;
pub mod capacity;
pub mod demo;
pub mod inspect;
pub mod network;
pub mod recall;
pub mod states;
pub mod store;
