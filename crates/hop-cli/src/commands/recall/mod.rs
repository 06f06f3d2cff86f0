//! `hop recall`, and the parts that `hop bam recall` and `hop demo` share with it.

mod circuit;
mod circuit_figure;
mod command;
mod cues;
mod film;
mod outputs;
mod report;
mod results;
mod trace;

pub use command::{Args, run};
pub use cues::{CueArgs, Source, prepare};
pub use film::figure;
pub use outputs::OutputArgs;
pub use results::Results;
