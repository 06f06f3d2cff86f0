//! The kinds of weights. A new kind implements [`Network`](crate::Network) in a file of its own,
//! and gets a variant of [`AnyNetwork`] if a storage rule makes it.

mod any;
mod covariance;
mod dense;
mod estimate;
mod hebb;
mod lead;
mod matrix;
mod projection;
mod rounded;
mod rounding;
mod rows;
mod sequence;
mod single;
mod sparse;
mod ties;

pub use any::AnyNetwork;
pub use covariance::Covariance;
pub use dense::{Dense, DenseSequence, Interaction};
pub use hebb::Hebb;
pub use matrix::Matrix;
pub use projection::Projection;
pub use sequence::Sequence;
pub use sparse::Sparse;
