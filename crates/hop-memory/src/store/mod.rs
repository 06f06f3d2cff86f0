//! From labelled patterns to a model, with a report on how well it holds them.

mod append;
mod given;
mod pairs;
mod patterns;
mod report;
mod settings;

pub use given::{GivenSettings, with_constants};
pub use pairs::Pairing;
pub(crate) use patterns::{store_bits, store_reals};
pub use report::{Diagnosis, Fork, StoreReport, Stored};
pub use settings::StoreSettings;
