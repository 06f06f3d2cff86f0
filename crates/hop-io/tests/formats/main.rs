//! The readers on files as people save them, on damaged files, and on mutated ones.

mod assignments;
mod cities;
mod common;
mod constrained;
mod images;
mod layouts;
mod matrices;
mod models;
mod mutations;
mod outputs;
mod patterns;
mod pictures;
mod quadratic;
