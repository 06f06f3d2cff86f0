//! The small network that joins the pieces of a part into a tour.

mod cooling;
mod layout;
mod reaction;
#[cfg(test)]
mod tests;

pub(super) use cooling::cool;
pub(super) use layout::{Joins, LANES, MOST_PIECES};
