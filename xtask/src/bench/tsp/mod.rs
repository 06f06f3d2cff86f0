//! The travelling salesman.

mod awkward;
mod race;
mod suite;
mod whole;

pub(super) use suite::run;
