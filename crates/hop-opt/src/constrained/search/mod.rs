//! The dynamics of the network, and the styles in which they run.

mod cascade;
mod exhaustive;
mod feedback;
mod flips;
mod run;
mod soft;
mod styles;
mod sweep;

pub(super) use exhaustive::{is_tiny, try_every_state};
pub(super) use run::Solver;
