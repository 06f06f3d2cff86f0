//! `hop recall`, and the parts that `hop bam recall` and `hop demo` share with it.

mod circuit;
mod command;
mod cues;
mod json;
mod outputs;
mod report;
mod trace;

pub use command::{Args, run};
pub use cues::{CueArgs, Source, prepare, prepare_both};
pub use outputs::OutputArgs;
pub use report::RecallReport;
