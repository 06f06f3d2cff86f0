//! Text files, and the numbers and labels in them.

use std::path::Path;

use crate::error::InFile;
use crate::{MemoryLimit, Result};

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
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path, PARSING_OVERHEAD, limit)?).0.into_owned())
}

/// The lines that are not blank, trimmed and numbered from 1, whatever ends them.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    raw_lines(text).map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty())
}

/// Every line as it is, numbered from 1.
pub(crate) fn raw_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// A path's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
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

/// Reads a number, with a point or a decimal comma. It may be NaN or infinite.
pub(crate) fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| word.replace('−', "-").replacen(',', ".", 1).parse().ok())
}

/// Whether a comma could as well be separating thousands, as in `1,234`.
pub(crate) fn is_ambiguous(word: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    word.trim_start_matches(['-', '+', '−']).split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && digits(whole)
            && digits(rest)
    })
}

/// The words of a line, between spaces or tabs.
pub(crate) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split_whitespace()
}

/// Reads a finite number from a word on a line of a file.
pub(crate) fn finite(path: &Path, line: usize, word: &str) -> Result<f64> {
    let cause = match word.parse().ok().or_else(|| number(word).filter(|_| !is_ambiguous(word))) {
        Some(value) if value.is_finite() => return Ok(value),
        Some(_) => "is not a finite number",
        None if is_ambiguous(word) => AMBIGUOUS,
        None => "is not a number",
    };
    Err(crate::Error::at(path, line, format!("{} {cause}", quote(word))))
}

pub(crate) const AMBIGUOUS: &str = "could have a decimal comma or a thousands separator; write it with a point or with no separator";
