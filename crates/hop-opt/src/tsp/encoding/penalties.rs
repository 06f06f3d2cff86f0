//! The four terms of the energy, and their weights.

use serde::{Deserialize, Serialize};

/// The weights of the four terms.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Penalties {
    /// w1, for visiting a city more than once.
    pub city: f64,
    /// w2, for having more than one city at a stop.
    pub stop: f64,
    /// w3, for the wrong number of neurons on.
    pub count: f64,
    /// w4, for length.
    pub length: f64,
}

impl From<[f64; 4]> for Penalties {
    fn from([city, stop, count, length]: [f64; 4]) -> Self {
        Self { city, stop, count, length }
    }
}

/// The four terms of the energy, before weighting.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// E1: ordered pairs of stops that share a city.
    pub city: f64,
    /// E2: ordered pairs of cities that share a stop.
    pub stop: f64,
    /// E3: the square of the surplus of neurons on.
    pub count: f64,
    /// E4: for a tour, twice its length.
    pub length: f64,
}
