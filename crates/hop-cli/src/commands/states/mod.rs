//! `hop states`.

mod command;
mod report;

pub use command::{Args, run};
pub use report::StatesReport;
