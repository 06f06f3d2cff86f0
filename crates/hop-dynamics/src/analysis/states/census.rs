//! The list of a network's attractors.

use serde::{Deserialize, Serialize};

/// A set of states that a run never leaves: a fixed point or a cycle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attractor {
    /// The numbers of its states; a synchronous cycle is in the order it is run.
    pub states: Vec<u32>,
    /// How many start states can reach it. Asynchronous basins may overlap.
    pub basin: u64,
    /// The lowest energy among its states.
    pub energy: f64,
}

/// The attractors of a network, by rising energy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Census {
    /// How many there are.
    pub count: usize,
    /// Up to 16 neurons, these are all of them. Above that, they are as many of the lowest 65,536
    /// as a fixed amount of work allows.
    pub attractors: Vec<Attractor>,
}
