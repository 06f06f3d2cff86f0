//! `hop maxcut` and `hop qubo`.

mod command;
mod report;
mod solved;

pub use command::{MaxCutArgs, QuboArgs, max_cut, qubo};
pub use solved::{Kind, Problem, Solved};
