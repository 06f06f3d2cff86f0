//! `hop solve`.

mod command;
pub mod puzzles;
mod report;

pub use command::{Args, run};
pub use report::Solved;
