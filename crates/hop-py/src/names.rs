//! What the names in a caller's data frames and graphs mean. The rules are those for files.

use pyo3::prelude::*;

use crate::error::Result;

/// For each row of a square frame, the place of the column with its name, unless they are unrelated.
#[pyfunction]
pub fn match_columns(
    name: &str,
    rows: Option<Vec<String>>,
    columns: Vec<String>,
) -> Result<Option<Vec<usize>>> {
    let columns: Vec<&str> = columns.iter().map(String::as_str).collect();
    Ok(hop_io::match_columns(name, rows.as_deref(), &columns)?)
}
