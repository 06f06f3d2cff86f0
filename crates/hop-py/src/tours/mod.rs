//! The travelling salesman.

mod cities;
mod search;

pub use search::tsp;
