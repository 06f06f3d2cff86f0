//! The travelling salesman as a Hopfield network, with a neuron for each city at each stop.
//!
//! [`Encoding`] is the textbook penalty energy, and [`solve`] runs one of three [`Method`]s on it.
//! Cities and stops are numbered from 0.

mod anneal;
mod discrete;
mod encoding;
mod instance;
mod settling;
mod solve;
mod tank;
mod tour;

pub use encoding::{Encoding, MAX_ENCODED_CITIES, Penalties, Terms};
pub use instance::{Instance, MAX_CITIES, Metric};
pub use settling::settling;
pub use solve::{Method, Settings, Solution, solve};
pub use tank::Constants;
pub use tour::Tour;
