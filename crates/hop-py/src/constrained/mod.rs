//! Problems with constraints.

mod class;
mod description;

pub use class::Constrained;
