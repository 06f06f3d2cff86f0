//! The modern Hopfield network for real vectors.

mod blend;
mod memory;
mod screen;
mod separation;
mod update;

pub use memory::SoftmaxMemory;
pub use update::SoftmaxUpdate;
