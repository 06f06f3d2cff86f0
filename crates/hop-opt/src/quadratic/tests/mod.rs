//! Tests of the whole solver that also need to see which lane type it picks.

mod frustrated;
mod strip;
pub(crate) mod support;
