//! Constrained problems in the LP, MPS and OPB formats, and their solutions.

mod draft;
mod implied_bounds;
mod lp;
mod lp_tokens;
mod mps;
mod opb;
mod parts;
mod read;
mod values;

pub use read::{Format, Program, read_problem};
pub use values::{read_values, write_values};
