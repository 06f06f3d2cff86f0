//! The crate as a front end uses it.

mod common;
mod describe;
mod measure;
mod recall;
mod settings;
mod store;
