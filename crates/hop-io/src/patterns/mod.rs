//! Patterns and cues from tables, drawings, arrays, images, folders and words.

mod arrays;
mod bits;
mod columns;
mod decode;
mod drawing;
mod grey;
mod ink;
mod item;
mod layers;
mod levels;
mod options;
mod pairs;
mod paragraphs;
mod polarity;
mod reals;
mod signs;
mod sources;
mod text;
mod typed;
mod word_lists;
mod write;

pub use bits::{read_cues, read_mask, read_patterns};
pub use hop_memory::{Catalog, Form, Origin, Size, words};
pub use layers::{read_collection, read_cues_for, read_more_patterns};
pub use options::Options;
pub use pairs::{Pairs, read_pairs};
pub use reals::{read_real_cues, read_real_patterns};
pub use typed::parse_values;
pub use write::{output_paths, write_neurons, write_reals, write_states};

pub use crate::paths::files;
