//! The inner loops. Each is compiled for every SIMD level, and takes the level to run at.

mod bits;
mod column;
mod layout;
mod lookup;
pub(crate) mod nearby;
mod outer;
mod project;
mod real;
#[cfg(test)]
mod tests;

pub(crate) use bits::{add_spins, first_in_doubt, overlaps, signs};
pub(crate) use column::{add_column, dot_column};
pub(crate) use layout::{Lanes, Strip};
pub(crate) use lookup::Tables;
pub(crate) use outer::{OUTER_ROWS, outer_rows};
pub(crate) use project::project;
pub(crate) use real::{add_share, squared_distance};

/// The number of pattern bits that is worth a task of its own: some tens of microseconds.
pub(crate) const PARALLEL_WORK: usize = 1 << 23;
