//! A problem as neurons: one for each free variable, and one for each row that can break.

mod capacity;
mod counting;
mod groups;
mod objective;
mod state;
mod wiring;

pub(super) use capacity::Response;
pub(super) use groups::{Group, Held, Permutation};
pub(super) use state::{BrokenRow, Move, Network};
pub(super) use wiring::Wiring;
