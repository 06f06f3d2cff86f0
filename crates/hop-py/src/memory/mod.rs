//! Every kind of memory.

mod class;
mod cues;
mod patterns;
mod runs;
mod sampled;
mod settings;
mod states;
mod store;
mod sweep;

pub use class::Model;
pub use patterns::{column_places, read_patterns};
pub use runs::Runs;
pub use states::StateSpace;
pub use sweep::{capacity, merge_capacity};
