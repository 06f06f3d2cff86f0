//! The plot of a recall.

mod circuit_figure;
mod film;
mod results;

pub use film::figure;
pub use results::Results;
