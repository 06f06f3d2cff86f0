//! Max-Cut and QUBO beside dwave-samplers.

mod equal_time;
mod families;
mod large;
mod race;
mod sides;
mod suite;

pub(super) use suite::run;
