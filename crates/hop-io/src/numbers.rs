//! Numbers as people write them.

use std::path::Path;

use crate::text::quote;
use crate::{Error, Result};

pub(crate) const AMBIGUOUS: &str = "could have a decimal comma or a thousands separator; write it with a point or with no separator";

pub(crate) const AMBIGUOUS_POINT: &str =
    "could have a thousands point, since the file has decimal commas; write it without one";

/// Reads a number with a point or a decimal comma, or a fraction such as `-2/3`. It may be NaN or infinite.
pub(crate) fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| {
        let word = word.replace('−', "-");
        match word.split_once('/') {
            Some((above, below)) => {
                Some(f64::from(above.parse::<i32>().ok()?) / f64::from(below.parse::<u32>().ok()?))
            }
            None => word.replacen(',', ".", 1).parse().ok(),
        }
    })
}

/// Whether a comma could as well be separating thousands, as in `1,234`.
pub(crate) fn is_ambiguous(word: &str) -> bool {
    groups_thousands(word, b',')
}

/// Whether the word could be thousands with this mark between them.
pub(crate) fn groups_thousands(word: &str, mark: u8) -> bool {
    let [before @ .., found, b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] = word.as_bytes() else {
        return false;
    };
    *found == mark && {
        let whole = word[..before.len()].trim_start_matches(['-', '+', '−']);
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && whole.bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// Reads a finite number from a word, or says what is wrong with the word.
pub(crate) fn finite(word: &str) -> std::result::Result<f64, String> {
    let cause = match number(word) {
        _ if is_ambiguous(word) => AMBIGUOUS,
        Some(value) if value.is_finite() => return Ok(value),
        Some(_) => "is not a finite number",
        None => "is not a number",
    };
    Err(format!("{} {cause}", quote(word)))
}

/// [`finite`] for a word on a line of a file.
pub(crate) fn finite_at(path: &Path, line: usize, word: &str) -> Result<f64> {
    finite(word).map_err(|cause| Error::at(path, line, cause))
}

/// Reads a count or an index. NumPy writes them as `1.0e+00`.
pub(crate) fn whole(word: &str) -> Option<usize> {
    word.parse().ok().or_else(|| as_whole(word.parse().ok()?))
}

/// The count or index that a real number is, if it is one.
pub(crate) fn as_whole(value: f64) -> Option<usize> {
    (value >= 0.0 && value.fract() == 0.0).then_some(value as usize)
}
