//! `hop capacity`.

mod command;
mod flags;
mod report;

pub use command::run;
pub use flags::Args;
