//! The inner loops. Each is compiled for every SIMD level, and takes the level to run at.

mod bits;
mod column;
mod lookup;
mod outer;
mod project;
mod real;
#[cfg(test)]
mod tests;

pub(crate) use bits::{add_spins, first_in_doubt, overlaps, signs};
pub(crate) use column::{add_column, dot_column};
pub(crate) use lookup::Tables;
pub(crate) use outer::{OUTER_ROWS, outer_rows};
pub(crate) use project::project;
pub(crate) use real::squared_distance;

/// For 64 neurons, one byte each: the neuron's bits in eight consecutive patterns.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Strip(pub(crate) [u8; 64]);

/// Sixteen 16-bit numbers, one for each bit of a column word.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Lanes(pub(crate) [i16; 16]);

/// The number of pattern bits that is worth a task of its own.
pub(crate) const PARALLEL_WORK: usize = 1 << 23;
