//! Storage rules: from patterns to a network.
//!
//! A new rule gets a file with a `fit` function here, and a variant of [`Rule`].

mod margin;
mod minimise;
mod rule;
mod storkey;

pub use rule::Rule;
