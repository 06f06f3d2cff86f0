//! Words as patterns: UTF-8, eight bits a byte with the highest first, padded with zeros.

use hop_core::{Coding, Cue, MAX_NEURONS, Patterns, State, check};

use crate::catalog::{Catalog, Form};
use crate::error::{Error, Result};

/// The most bits in a list of words once all are padded, which is 1 GiB.
const MAX_BITS: usize = 1 << 33;

/// The neurons that one byte takes.
pub const BITS_PER_BYTE: usize = 8;

/// Encodes words, each as long as the longest, and labels them with themselves.
///
/// # Errors
/// If there is no word with a letter in it, or the words are too long or too many.
pub fn patterns(words: Vec<String>) -> Result<(Patterns, Catalog)> {
    let neurons = BITS_PER_BYTE * words.iter().map(String::len).max().unwrap_or(0);
    check::at_most("bits in a word", neurons, MAX_NEURONS)?;
    check::at_most("bits in the padded words", neurons.saturating_mul(words.len()), MAX_BITS)?;
    let patterns = Patterns::new(words.iter().map(|word| encode(word.as_bytes(), neurons)))?;
    let catalog =
        Catalog { labels: words, form: Form::Words, coding: Coding::Binary, ..Catalog::default() };
    Ok((patterns, catalog))
}

/// A cue in which everything after `prefix`, and each `?` in it, is unknown.
///
/// If it is one of the `stored` words and begins another, as Ann begins Anna, it is taken as whole.
///
/// ```
/// let cue = hop_memory::words::cue("N?w", 48, &[])?;
/// assert_eq!(cue.spins().known().count_ones(), 16);
/// # Ok::<(), hop_memory::Error>(())
/// ```
///
/// # Errors
/// [`Error::WordTooLong`] if the prefix needs more than this many neurons.
pub fn cue(prefix: &str, neurons: usize, stored: &[String]) -> Result<Cue> {
    let longest = neurons / BITS_PER_BYTE;
    if prefix.len() > longest {
        return Err(Error::WordTooLong { word: prefix.into(), longest });
    }
    let known_bits = |byte| if byte == b'?' { 0 } else { u8::MAX };
    let mut known: Vec<u8> = prefix.bytes().map(known_bits).collect();
    let is_stored = stored.iter().any(|word| word == prefix);
    let begins_another = stored.iter().any(|word| word != prefix && word.starts_with(prefix));
    if is_stored && begins_another {
        known.resize(longest, u8::MAX);
    }
    let unknown = encode(&known, neurons).inverse();
    Ok(Cue::from(encode(prefix.as_bytes(), neurons)).with_unknown(&unknown)?)
}

/// The text that a state spells.
pub fn decode(state: &State) -> String {
    let bytes: Vec<u8> =
        state.words().iter().flat_map(|word| word.to_le_bytes().map(u8::reverse_bits)).collect();
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned()
}

/// A state keeps its first neuron in the lowest bit, so each byte is reversed.
fn encode(bytes: &[u8], neurons: usize) -> State {
    let pack = |chunk: &[u8]| {
        let mut padded = [0; size_of::<u64>()];
        padded[..chunk.len()].copy_from_slice(chunk);
        u64::from_le_bytes(padded.map(u8::reverse_bits))
    };
    State::from_words(bytes.chunks(size_of::<u64>()).map(pack).collect(), neurons)
}
