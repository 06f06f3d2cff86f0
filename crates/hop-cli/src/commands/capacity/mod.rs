//! `hop capacity`.

mod command;
mod figure;
mod report;

pub use command::{Args, run};
