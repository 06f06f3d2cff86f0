//! The penalty encoding: neuron `city · N + stop` is on when that city is visited at that stop.

mod constraints;
mod network;
mod penalties;
mod weights;

pub use network::Sums;
pub use penalties::{Penalties, Terms};
pub use weights::{Encoding, MAX_ENCODED_CITIES, Neuron};
