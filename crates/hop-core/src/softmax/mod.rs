//! The modern Hopfield network for real vectors.

mod memory;
mod separation;

pub use memory::SoftmaxMemory;
