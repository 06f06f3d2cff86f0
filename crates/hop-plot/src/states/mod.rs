//! The plot of a state space, and its graph for Graphviz.

mod figure;
mod map;
mod sampled;

pub use figure::figure;
pub use map::{LISTED_NEURONS, SHOWN_NEURONS, StateMap};
pub use sampled::sampled_figure;
