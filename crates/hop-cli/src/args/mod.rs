//! The flags that several commands share, and the parsers of their values.

mod list;
mod paths;
mod plot;
mod reading;
mod scoring;
mod sweeps;
mod values;

pub use list::{Counts, List, list_or_file};
pub use paths::{network_path, numbers_path, solution_path, text_path};
pub use plot::Plot;
pub use reading::{PatternReading, Reading};
pub use scoring::{Retuning, SEPARATIONS, SIMILARITIES, ScoringArgs};
pub use sweeps::{Sweeps, TIES, UPDATES, Visits};
pub use values::{duration, fraction, named, non_negative};
