//! The plot of a recall, and its animation.

mod animation;
mod circuit_figure;
mod film;
mod record;
mod results;

pub use animation::animation;
pub use film::figure;
pub use results::{Results, caption};
