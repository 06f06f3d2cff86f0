//! `hop states`.

mod command;
mod figure;
mod map;
mod report;

pub use command::{Args, run};
pub use figure::figure;
pub use map::StateMap;
