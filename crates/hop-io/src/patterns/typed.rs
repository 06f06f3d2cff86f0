//! A cue that is typed out rather than saved.

use std::path::Path;

use hop_core::Cue;
use ndarray::Array1;

use super::item::{About, Item, Place};
use super::levels::{Levels, Role, into_bits};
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

/// Reads bits such as `01?0`, `1,-1,0` or `+-?`, by the rules for a cue in a file.
///
/// ```
/// let cue = hop_io::patterns::parse_cue("[1, -1, 0]")?;
/// assert_eq!(cue.spins().iter().collect::<Vec<_>>(), [1, -1, 0]);
/// # Ok::<(), hop_io::Error>(())
/// ```
///
/// # Errors
/// If a value is not 0, 1, -1 or `?`.
pub fn parse_cue(text: &str) -> Result<Cue> {
    let values = parse_values(text)?.to_vec();
    let about = About {
        label: text.into(),
        path: Path::new(SOURCE).into(),
        place: Place::Row(1),
        size: None,
        length: values.len(),
        origin: None,
    };
    let item = Item { about, data: Levels::new(&values, None) };
    Ok(into_bits(vec![item], Role::Cue)?.swap_remove(0).data.cue)
}
