//! The inner loops. Each is compiled for every SIMD level, and takes the level to run at.

mod bits;
mod column;
mod layout;
mod lookup;
mod octet;
mod outer;
mod real;
pub(crate) mod rounded;
mod rows;
mod signed;
#[cfg(test)]
mod tests;

pub(crate) use bits::{add_spins, first_in_doubt, overlaps, signs};
pub(crate) use column::{add_column, dot_column};
pub(crate) use layout::{Lanes, Strip};
pub(crate) use lookup::Tables;
pub(crate) use octet::{Octet, Real};
pub(crate) use outer::{OUTER_ROWS, outer_rows};
pub(crate) use real::squared_distance;
pub(crate) use rows::{Sizes, dot, dot_short, multiply, round_row};
pub(crate) use signed::SignedSums;

/// The number of pattern bits that is worth a task of its own: some tens of microseconds.
pub(crate) const PARALLEL_WORK: usize = 1 << 23;
