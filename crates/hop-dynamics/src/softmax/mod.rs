//! Recall from a [`SoftmaxMemory`](hop_core::SoftmaxMemory).

mod likeness;
mod ranking;
mod retrieval;
mod stability;
mod tiles;

pub use likeness::cosine;
pub use ranking::rank_batch;
pub use retrieval::{Retrieval, retrieve, retrieve_batch};
pub use stability::{stable, stable_observed};
