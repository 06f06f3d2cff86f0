//! The methods that run the whole penalty encoding.

mod discrete;
mod runs;
mod settle;
mod tank;

pub(super) use runs::best_run;
pub(super) use settle::settle;
