//! The travelling salesman.

mod cities;
mod exports;
mod search;

pub use search::tsp;
