//! Files with a word or phrase on each line.

use std::path::{Path, PathBuf};

use super::sources::read_each;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::reader::Reader;
use crate::text::{count, lines, longest_line};

/// The bytes that a word takes besides its letters, as a label and as a pattern.
const WORD_BYTES: usize = 100;

pub(super) fn read(paths: &[PathBuf], reader: &Reader) -> Result<Vec<String>> {
    Ok(read_each(paths, |path| read_file(path, reader))?.concat())
}

fn read_file(path: &Path, reader: &Reader) -> Result<Vec<String>> {
    let text = Input::open(path, reader)?.into_text()?;
    let bytes = (WORD_BYTES + 2 * longest_line(&text)).saturating_mul(count(&text, b'\n'));
    reader.allow(path, "reading these words", bytes as u64)?;
    if let Some((line, _)) = lines(&text).find(|(_, word)| word.contains('\u{fffd}')) {
        return Err(Error::at(path, line, "this is not UTF-8 text; save the file as UTF-8"));
    }
    Ok(lines(&text).map(|(_, word)| word.to_owned()).collect())
}
