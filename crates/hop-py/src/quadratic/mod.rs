//! QUBO, Ising and Max-Cut.

mod answer;
mod class;
mod problem;

pub use answer::QuadraticAnswer;
pub use class::Quadratic;
