//! The projection onto the span of the patterns, held in the low-rank form `Xᵀ K X`.

mod network;
mod overlaps;
mod span;

pub use network::{Projection, ProjectionCache};
