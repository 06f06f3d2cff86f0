//! Running cues on a model. Each kind of run has a file here that implements `Runs`.

mod accuracy;
mod batch;
mod circuit;
mod cues;
mod discrete;
mod judge;
mod pairs;
mod prepare;
mod result;
mod runs;
mod settings;
mod softmax;
mod traces;

pub use batch::{Batch, Frame, Near};
pub use cues::{Cues, Labelled};
pub use result::{Ranked, Recall, Recalled};
pub use settings::{CircuitSettings, RecallSettings};
pub use traces::Traces;
