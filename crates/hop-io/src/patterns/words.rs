//! Words as patterns: UTF-8, eight bits a byte with the highest first, padded with zeros.

use std::path::PathBuf;

pub use hop_memory::words::{cue, decode, patterns};

use super::sources::read_all;
use crate::text::{lines, read_text};
use crate::{Error, MemoryLimit, Result};

/// Reads a word or phrase from each line that is not blank.
pub(super) fn read(paths: &[PathBuf], limit: MemoryLimit) -> Result<Vec<String>> {
    read_all(paths, |path| {
        let word = |(line, word): (usize, &str)| match word.contains('\u{fffd}') {
            true => Err(Error::at(path, line, "this is not UTF-8 text; save the file as UTF-8")),
            false => Ok(word.to_owned()),
        };
        lines(&read_text(path, limit)?).map(word).collect()
    })
}
