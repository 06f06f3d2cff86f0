//! Words as patterns: UTF-8, eight bits a byte with the highest first, padded with zeros.

use std::path::PathBuf;

use hop_core::{Coding, Cue, MAX_NEURONS, Patterns, State, check};

use super::sources::read_all;
use super::{Catalog, Form};
use crate::text::{lines, quote, read_text};
use crate::{Error, MemoryLimit, Result};

/// The most bits in a list of words once all are padded.
const MAX_BITS: usize = 1 << 33;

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

/// Encodes words, each as long as the longest, and labels them with themselves.
pub fn patterns(words: Vec<String>) -> hop_core::Result<(Patterns, Catalog)> {
    let neurons = 8 * words.iter().map(String::len).max().unwrap_or(0);
    check::at_most("bits in a word", neurons, MAX_NEURONS)?;
    check::at_most("bits in the padded words", neurons.saturating_mul(words.len()), MAX_BITS)?;
    let patterns = Patterns::new(words.iter().map(|word| encode(word.as_bytes(), neurons)))?;
    Ok((
        patterns,
        Catalog { labels: words, form: Form::Words, coding: Coding::Binary, ..Catalog::default() },
    ))
}

/// A cue in which everything after `prefix`, and each `?` in it, is unknown.
///
/// If it is one of the `stored` words and begins another, as Ann begins Anna, it is taken as whole.
///
/// ```
/// let cue = hop_io::patterns::words::cue("N?w", 48, &[])?;
/// assert_eq!(cue.spins().known().count_ones(), 16);
/// # Ok::<(), hop_core::Error>(())
/// ```
pub fn cue(prefix: &str, neurons: usize, stored: &[String]) -> hop_core::Result<Cue> {
    let (length, longest) = (prefix.len(), neurons / 8);
    check::that(
        length <= longest,
        &format!("{} has {length} bytes, but the longest stored word has {longest}", quote(prefix)),
    )?;
    let mut known: Vec<u8> =
        prefix.bytes().map(|byte| if byte == b'?' { 0 } else { 0xff }).collect();
    let begun = || stored.iter().filter(|word| word.starts_with(prefix));
    if begun().any(|word| word == prefix) && begun().any(|word| word != prefix) {
        known.resize(longest, 0xff);
    }
    Cue::from(encode(prefix.as_bytes(), neurons)).with_unknown(&encode(&known, neurons).inverse())
}

/// The text that a state spells.
pub fn decode(state: &State) -> String {
    let bytes: Vec<u8> =
        state.words().iter().flat_map(|word| word.to_le_bytes().map(u8::reverse_bits)).collect();
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned()
}

fn encode(bytes: &[u8], neurons: usize) -> State {
    let word = |bytes: &[u8]| {
        bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(byte.reverse_bits()))
    };
    State::from_words(bytes.chunks(8).map(word).collect(), neurons)
}
