//! The flags that several commands share, and the parsers of their values.

mod list;
mod paths;
mod reading;
mod sweeps;
mod values;

pub use list::{List, list_or_file};
pub use paths::{Plot, numbers_path, text_path};
pub use reading::{PatternReading, Reading};
pub use sweeps::{Sweeps, TIES, UPDATES};
pub use values::{duration, fraction, named, non_negative};
