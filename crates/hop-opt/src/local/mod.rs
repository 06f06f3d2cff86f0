//! What the searches for constrained problems and for quadratic assignment share.

pub(crate) mod pace;
pub(crate) mod swaps;
pub(crate) mod thermostat;
pub(crate) mod tournament;
pub(crate) mod vector;
