//! From labelled patterns to a model, with a report on how well it holds them.

mod append;
mod pairs;
mod patterns;
mod report;

pub use pairs::Pairing;
pub use patterns::StoreSettings;
pub use report::{Diagnosis, StoreReport, Stored};
