//! `hop states`.

mod command;
mod report;
mod sample;

pub use command::{Args, run};
pub use report::StatesReport;
