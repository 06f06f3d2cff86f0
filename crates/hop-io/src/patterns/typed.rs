//! A cue that is typed out rather than saved.

use std::path::Path;

use hop_core::Cue;
use ndarray::Array1;

use super::Options;
use super::bits::{Role, Sorted, cues_of_rows};
use super::sources::{Item, Place};
use crate::table::{Contents, Table};
use crate::{Error, Result};

/// Stands for the file in an error.
const SOURCE: &str = "the typed cue";

/// Reads values as a row of a table holds them, or signs such as `+-+`. An unknown one (`?`) is NaN.
pub fn parse_values(text: &str) -> Result<Array1<f64>> {
    let is_signs = text.bytes().all(|byte| b"+-?".contains(&byte));
    let text = if is_signs {
        text.replace('-', "-1 ").replace('+', "1 ").replace('?', "? ")
    } else {
        text.into()
    };
    let path = Path::new(SOURCE);
    let values = Table::parse(path, &text, Contents::Patterns).and_then(|table| {
        match table.labels().into_iter().flatten().next() {
            Some(word) => Err(Error::new(path, format!("{word:?} is not a number"))),
            None => table.values(),
        }
    });
    Ok(values.map_err(|error| Error { line: None, ..error })?.into_iter().collect())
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
