//! The kinds of weights. A new kind implements [`Network`](crate::Network) in a file of its own,
//! and gets a variant of [`AnyNetwork`] if a storage rule makes it.

mod any;
mod dense;
mod hebb;
mod interaction;
mod matrix;
mod projection;
mod rows;
mod sparse;
mod ties;

pub use any::AnyNetwork;
pub use dense::Dense;
pub use hebb::Hebb;
pub use interaction::Interaction;
pub use matrix::Matrix;
pub use projection::Projection;
pub use sparse::Sparse;
