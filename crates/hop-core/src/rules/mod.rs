//! Storage rules: from patterns to a network.
//!
//! A new rule gets a variant of [`Rule`] in `rule.rs`. If it fills a matrix, it gets a file here
//! with a `fit` function, as Storkey's rule has. If it keeps its weights in another form, as Hebb's
//! rule does, it gets a file in `networks` instead.

mod margin;
mod rule;
mod storkey;

pub use rule::Rule;
