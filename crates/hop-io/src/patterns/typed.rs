//! A cue that is typed out rather than saved.

use std::path::Path;

use hop_core::Cue;
use ndarray::Array1;

use super::Options;
use super::bits::{Role, Sorted, cues_of_rows};
use super::sources::{Item, Place};
use crate::Result;
use crate::error::InFile;
use crate::numbers::finite;

/// Stands for the file in an error.
const SOURCE: &str = "the typed cue";

/// Reads a list of numbers, or bare bits such as `010` or `-+-`. An unknown one (`?`) is NaN.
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
pub fn parse_cue(text: &str) -> Result<Cue> {
    let (path, values) = (Path::new(SOURCE), parse_values(text)?.to_vec());
    let data = Sorted::new(&values, Place::Row(1), None);
    let row =
        Item { label: text.into(), path: path.into(), size: None, length: values.len(), data };
    Ok(cues_of_rows(path, vec![row], &Options::default(), Role::Cue)?.swap_remove(0).data.0)
}
