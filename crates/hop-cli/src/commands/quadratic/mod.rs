//! `hop maxcut` and `hop qubo`.

mod command;
mod report;

pub use command::{MaxCutArgs, QuboArgs, max_cut, qubo};
pub use report::{Kind, Solved};
