//! Running cues on a model. Each kind of run has a file here that implements `Runs`.

mod batch;
mod circuit;
mod cues;
mod discrete;
mod pairs;
mod prepare;
mod result;
mod runs;
mod settings;
mod softmax;

pub use batch::{Batch, Frame, Near};
pub use cues::{Cues, Labelled};
pub use result::{Recall, Recalled};
pub use settings::{CircuitSettings, RecallSettings};
