//! A cue that is typed out rather than saved.

use std::path::Path;

use ndarray::Array1;

use crate::error::{InFile, Result};
use crate::numbers::finite;

/// Stands for the file in an error.
const SOURCE: &str = "the typed cue";

/// Reads a list of numbers, or bare bits such as `010` or `-+-`. An unknown one (`?`) is NaN.
///
/// # Errors
/// If a word is not a finite number.
pub fn parse_values(text: &str) -> Result<Array1<f64>> {
    let mut words: Vec<&str> =
        text.split([',', ';', ' ', '[', ']']).filter(|word| !word.is_empty()).collect();
    if let [bare] = words[..]
        && ["01?", "+-?"].iter().any(|symbols| bare.chars().all(|symbol| symbols.contains(symbol)))
    {
        words = bare.split_inclusive(|_| true).collect();
    }
    let value = |word: &&str| match *word {
        "?" => Ok(f64::NAN),
        "+" => Ok(1.0),
        "-" => Ok(-1.0),
        number => finite(number),
    };
    words.iter().map(value).collect::<std::result::Result<_, _>>().in_file(Path::new(SOURCE))
}
