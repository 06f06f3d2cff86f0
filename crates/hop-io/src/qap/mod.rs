//! Quadratic assignment: QAPLIB's format, or a table of flows with a table of distances.

mod assignments;
mod plant;
mod qaplib;
mod tables;

pub use assignments::{read_assignment, write_assignment};
pub use plant::Plant;
pub use qaplib::read_qaplib;
pub use tables::read_matrices;
