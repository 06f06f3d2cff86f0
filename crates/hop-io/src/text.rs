//! Text files, their lines, and how their text is shown.

use std::path::Path;

use crate::error::InFile;
use crate::{Error, MemoryLimit, Result};

/// Parsing takes up to this many times a text file's size in memory.
const PARSING_OVERHEAD: u64 = 12;

/// Reads a whole file, if `overhead` times its size is within the limit.
pub(crate) fn read_bytes(path: &Path, overhead: u64, limit: MemoryLimit) -> Result<Vec<u8>> {
    limit
        .allow("reading it", std::fs::metadata(path).in_file(path)?.len().saturating_mul(overhead))
        .in_file(path)?;
    std::fs::read(path).in_file(path)
}

/// Reads UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn read_text(path: &Path, limit: MemoryLimit) -> Result<String> {
    let text =
        encoding_rs::UTF_8.decode(&read_bytes(path, PARSING_OVERHEAD, limit)?).0.into_owned();
    if text.contains('\0') {
        return Err(Error::new(path, "it is not UTF-8 text; save it as UTF-8 CSV or as .npy"));
    }
    Ok(text)
}

/// The lines that are not blank, trimmed and numbered from 1, whatever ends them.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    raw_lines(text).map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty())
}

/// Every line as it is, numbered from 1.
pub(crate) fn raw_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// Text with control and direction codes replaced, so that it is safe in a terminal or a plot.
pub fn printable(text: &str) -> String {
    let unsafe_code = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(unsafe_code, "\u{fffd}")
}

/// The start of some text, in quotes, for a message.
pub(crate) fn quote(text: &str) -> String {
    let start: String = text.chars().take(30).collect();
    format!("\"{}{}\"", printable(&start), if start.len() < text.len() { "…" } else { "" })
}
