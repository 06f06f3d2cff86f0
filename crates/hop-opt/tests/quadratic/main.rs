//! Quadratic models, their solver and their sampler, against brute force.

mod common;
mod models;
mod sampler;
mod solver;
mod stiff;
