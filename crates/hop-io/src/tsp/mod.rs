//! Travelling salesman instances and tours: TSPLIB, tables and arrays.

mod axes;
mod cities;
mod document;
mod given;
mod read;
mod roads;
mod tables;
mod tours;
mod tsplib;

pub use axes::Axes;
pub use cities::Cities;
pub use read::{read_cities, read_cities_with};
pub use roads::{NoRoad, RoadOptions};
pub use tours::{read_tour, write_tour};
