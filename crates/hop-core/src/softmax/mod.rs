//! The modern Hopfield network for real vectors.

mod batch;
mod extremes;
mod memory;
mod rough;
mod scoring;
mod screen;
mod spacing;
mod update;

pub use memory::SoftmaxMemory;
pub use scoring::{Separation, Similarity};
pub use update::{Share, SoftmaxUpdate};
