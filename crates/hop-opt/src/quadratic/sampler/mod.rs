//! A model that is prepared for one method, and the samples drawn from it.

pub(super) mod batch;
pub(super) mod candidate;
pub(super) mod draw;
pub(super) mod prepared;
pub(super) mod samples;
pub(super) mod settings;
