//! The kinds of weights. A new kind implements [`Network`](crate::Network) in a file of its own,
//! and gets a variant of [`AnyNetwork`] if a storage rule makes it.

mod any;
mod dense;
mod estimate;
mod hebb;
mod matrix;
mod projection;
mod rounded;
mod rows;
mod sparse;
mod ties;

pub use any::AnyNetwork;
pub use dense::{Dense, Interaction};
pub use hebb::Hebb;
pub use matrix::Matrix;
pub use projection::Projection;
pub use sparse::Sparse;
