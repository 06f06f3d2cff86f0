//! The inner loops. Each is compiled for every SIMD level, and takes the level to run at.

mod bits;
mod bytes;
mod column;
#[cfg(test)]
mod crowd_tests;
mod differences;
mod ladder;
mod layout;
pub(crate) mod logistic;
mod lookup;
#[cfg(test)]
mod matrix_tests;
pub(crate) mod nearby;
mod octet;
mod outer;
pub(crate) mod panels;
mod real;
#[cfg(test)]
mod real_tests;
pub(crate) mod rounded;
mod rows;
mod scan;
mod signed;
pub(crate) mod singles;
mod slopes;
mod sums;
#[cfg(test)]
mod tests;
mod window;

pub(crate) use bits::{overlaps, signs};
pub(crate) use bytes::add_byte_rows;
pub(crate) use column::{
    add_column, add_wide, column_distances, count_by_depth, dot_wide, drain_lanes, move_overlaps,
    sum_where_high,
};
pub(crate) use differences::ROWS_TOGETHER;
pub(crate) use ladder::{Ladder, RUNGS};
pub(crate) use layout::{LANES, LaneBits, Lanes, Strip};
pub(crate) use lookup::Tables;
pub(crate) use octet::{Octet, Real};
pub(crate) use outer::outer_rows;
pub(crate) use real::{Products, add_share, manhattan_distance, mix, products, squared_distance};
pub(crate) use rows::{
    Sizes, dot, dot_short, dot_spins, equal_bits, multiply, quadratic_form, round_row,
};
pub(crate) use scan::{Hit, Scan};
pub(crate) use signed::add_signed_sums;
pub(crate) use slopes::{Curve, Exponential, Floor, Point, Polynomial, slopes};
pub use window::Sides;
pub(crate) use window::{add_spins, all_sides, sides};

/// The number of pattern bits that is worth a task of its own: some tens of microseconds.
pub(crate) const PARALLEL_WORK: usize = 1 << 23;
