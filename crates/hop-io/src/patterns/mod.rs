//! Patterns and cues from tables, arrays, images, folders and words.

mod bits;
mod images;
mod options;
mod reals;
mod sources;
mod typed;
pub mod words;
mod write;

pub use bits::{read_cues, read_mask, read_more_patterns, read_patterns};
pub use hop_memory::{Catalog, Form, Size};
pub use options::Options;
pub use reals::{read_more_real_patterns, read_real_cues, read_real_patterns};
pub use sources::files;
#[doc(hidden)]
pub use sources::is_image;
pub use typed::{parse_cue, parse_values};
pub use write::{output_paths, write_reals, write_states};
