//! Dense associative memory, whose energy is a soft maximum of the overlaps.

mod crowd;
mod interaction;
mod near;
mod network;
mod sequence;
mod shape;
mod stability;
mod terms;

pub use interaction::Interaction;
pub use network::{Dense, DenseCache};
pub use sequence::{DenseSequence, DenseSequenceCache};
