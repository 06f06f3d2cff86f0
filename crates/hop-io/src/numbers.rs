//! Numbers as people write them, and the words that stand where a number is missing.

use std::path::Path;

use crate::error::{Error, Result};
use crate::printable::quote;

const AMBIGUOUS_COMMA: &str = "could have a decimal comma or a thousands separator; write it with a point or with no separator";

pub(crate) const AMBIGUOUS_POINT: &str =
    "could have a thousands point, since the file has decimal commas; write it without one";

/// What people, spreadsheets and statistics packages write for a missing number.
const MISSING: [&str; 11] = [
    "na", "n/a", "#n/a", "null", "none", "unknown", "missing", "tbd", "#div/0!", "#value!", "#ref!",
];

/// What a cell is meant as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cell {
    /// A finite number, a truth value, or bare bits.
    Number,
    /// A mark for a missing number. Some of them are names too, as Nan is.
    Missing,
    /// Nothing, or only dashes.
    Blank,
    Word,
}

impl Cell {
    pub(crate) fn of(text: &str) -> Self {
        let is_dashes = text.trim_matches(['-', '–', '—', ':']).is_empty();
        match number(text) {
            Some(value) if value.is_finite() => Self::Number,
            Some(_) => Self::Missing,
            None if is_dashes => Self::Blank,
            None if text == "?" || is_bare_bits(text) || truth(text).is_some() => Self::Number,
            None if MISSING.iter().any(|word| text.eq_ignore_ascii_case(word)) => Self::Missing,
            None => Self::Word,
        }
    }
}

pub(crate) fn is_number(text: &str) -> bool {
    is_bare_bits(text) || Cell::of(text) == Cell::Number
}

/// Whether a cell in the place of a distance says that there is no road.
pub(crate) fn is_no_road(text: &str) -> bool {
    match Cell::of(text) {
        Cell::Number => false,
        Cell::Blank => true,
        Cell::Missing | Cell::Word => number(text) == Some(f64::INFINITY),
    }
}

/// Whether a cell is meant as bare bits such as `0110` or `+-+`, even with a letter typed for a digit.
pub(crate) fn is_bare_bits(text: &str) -> bool {
    let only = |symbols: &[u8]| text.bytes().all(|byte| symbols.contains(&byte));
    (text.len() > 1 && only(b"01?"))
        || (text.len() > 1 && only(b"+-?") && text.contains('+'))
        || (text.len() > 3 && only(b"01?OoIl") && text.contains(['0', '1']))
}

fn truth(word: &str) -> Option<f64> {
    let place = ["false", "true"].iter().position(|name| word.eq_ignore_ascii_case(name))?;
    Some(place as f64)
}

/// Reads a number with a point or a decimal comma, or a fraction such as `-2/3`. It may be NaN or infinite.
pub(crate) fn number(word: &str) -> Option<f64> {
    if let Ok(value) = word.parse() {
        return Some(value);
    }
    if !word.ends_with(|c: char| c.is_ascii_digit()) {
        return (word == "∞").then_some(f64::INFINITY);
    }
    let word = word.replace('−', "-");
    match word.split_once('/') {
        Some((above, below)) => {
            Some(f64::from(above.parse::<i32>().ok()?) / f64::from(below.parse::<u32>().ok()?))
        }
        None => word.replacen(',', ".", 1).parse().ok(),
    }
}

/// Whether the word could be thousands with this mark between them, as in `1,234`.
pub(crate) fn groups_thousands(word: &str, mark: u8) -> bool {
    let [before @ .., found, b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] = word.as_bytes() else {
        return false;
    };
    if *found != mark {
        return false;
    }
    let thousands = word[..before.len()].trim_start_matches(['-', '+', '−']);
    (1..=3).contains(&thousands.len())
        && !thousands.starts_with('0')
        && thousands.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads a finite number from a word, or says what is wrong with the word.
pub(crate) fn finite(word: &str) -> std::result::Result<f64, String> {
    let cause = match number(word) {
        _ if groups_thousands(word, b',') => AMBIGUOUS_COMMA,
        Some(value) if value.is_finite() => return Ok(value),
        Some(_) => "is not a finite number",
        None => "is not a number",
    };
    Err(format!("{} {cause}", quote(word)))
}

/// Reads a finite number or a truth value from a cell, where the rest of the table may settle what
/// a comma or a point means.
pub(crate) fn in_table(
    cell: &str,
    delimiter: u8,
    has_decimal_commas: impl Fn() -> bool,
) -> std::result::Result<f64, &'static str> {
    let has_odd_comma = delimiter != b';' && groups_thousands(cell, b',');
    match number(cell) {
        Some(_) if has_odd_comma && !has_decimal_commas() => Err(AMBIGUOUS_COMMA),
        Some(_) if groups_thousands(cell, b'.') && has_decimal_commas() => Err(AMBIGUOUS_POINT),
        Some(value) if value.is_finite() => Ok(value),
        Some(_) => Err("is not a finite number"),
        None if cell.is_empty() => Err("is empty"),
        None => truth(cell).ok_or("is not a number"),
    }
}

/// Whether a word is a number whose comma can only be a decimal one.
pub(crate) fn shows_decimal_comma(word: &str) -> bool {
    word.contains(',') && !groups_thousands(word, b',') && is_number(word)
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
    // Above 2^53, neighbouring whole numbers can no longer be told apart.
    let is_exact = (0.0..=9_007_199_254_740_992.0).contains(&value);
    (is_exact && value.fract() == 0.0).then_some(value as usize)
}

/// The first of some cells, if they are whole numbers that count up by one.
pub(crate) fn counts_from<'a>(mut cells: impl Iterator<Item = &'a str>) -> Option<u64> {
    let first: u64 = cells.next()?.parse().ok()?;
    let counts_on = cells.zip(1..).all(|(cell, step)| cell.parse().ok() == first.checked_add(step));
    counts_on.then_some(first)
}
