//! Writing a matrix.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use ndarray::ArrayView2;

use crate::atomic::write_atomic;
use crate::error::Result;
use crate::npy;
use crate::paths::{delimiter_for, extension};

/// Writes a matrix as `.npy` or `.npz`, or under any other name as a table.
///
/// # Errors
/// If the file cannot be written.
pub fn write_matrix(path: &Path, matrix: ArrayView2<'_, f64>) -> Result<()> {
    match extension(path).as_str() {
        "npy" => npy::write(path, &matrix),
        "npz" => npy::write_archive(path, &[("matrix", matrix.into_dyn())]),
        _ => write_numbers(path, matrix),
    }
}

pub(crate) fn write_numbers<T: Display>(path: &Path, rows: ArrayView2<'_, T>) -> Result<()> {
    write_atomic(path, |out| write_rows(out, path, rows))
}

/// Writes rows with the delimiter that the file's name calls for.
pub(crate) fn write_rows<T: Display>(
    out: &mut dyn Write,
    path: &Path,
    rows: ArrayView2<'_, T>,
) -> io::Result<()> {
    let delimiter = char::from(delimiter_for(path));
    for ((_, column), value) in rows.indexed_iter() {
        let end = if column + 1 < rows.ncols() { delimiter } else { '\n' };
        write!(out, "{value}{end}")?;
    }
    Ok(())
}
