//! `hop tsp`.

mod command;
mod export;
mod flags;
mod report;
mod solved;

pub use command::run;
pub use flags::Args;
pub use solved::Solved;
