//! Matrices and vectors of real numbers, and rows of results.

use std::path::Path;

use ndarray::{Array1, Array2, ArrayView2};

use crate::error::InFile;
use crate::paths::extension;
use crate::table::{Contents, Table};
use crate::text::read_text;
use crate::{Error, MemoryLimit, Result, npy, write_atomic};

/// Reads a matrix from a table, a `.npy` file, or a `.npz` file with one array.
pub fn read_matrix(path: &Path, limit: MemoryLimit) -> Result<Array2<f64>> {
    if !npy::is_array(path) {
        return Table::parse(path, &read_text(path, limit)?, Contents::Numbers)?.values();
    }
    let mut matrix = None;
    npy::for_each_array(path, limit, |array| {
        let (rows, columns) = match *array.shape.as_slice() {
            _ if matrix.is_some() => {
                return Err(Error::new(
                    path,
                    "it holds several arrays; save the one you mean as .npy",
                ));
            }
            [columns] => (1, columns),
            [rows, columns] => (rows, columns),
            _ => {
                return Err(Error::new(
                    path,
                    format!("expected a matrix, found shape {:?}", array.shape),
                ));
            }
        };
        limit.allow("this matrix", 24 * (rows * columns) as u64).in_file(path)?;
        let mut values = Vec::with_capacity(rows * columns);
        array.for_each_row(columns, |row| {
            values.extend(row);
            Ok(())
        })?;
        matrix = Some(Array2::from_shape_vec((rows, columns), values).in_file(path)?);
        Ok(())
    })?;
    matrix.ok_or_else(|| Error::new(path, "it holds no array"))
}

/// Reads one row or one column of numbers.
pub fn read_vector(path: &Path, limit: MemoryLimit) -> Result<Array1<f64>> {
    match read_matrix(path, limit)? {
        matrix if matrix.shape().contains(&1) => Ok(matrix.into_iter().collect()),
        matrix => Err(Error::new(
            path,
            format!("expected one row or column, found {} × {}", matrix.nrows(), matrix.ncols()),
        )),
    }
}

/// Whether just one side of the diagonal is all zero.
pub(crate) fn is_triangular(matrix: &Array2<f64>) -> bool {
    let is_blank = |matrix: ArrayView2<'_, f64>| {
        matrix.indexed_iter().all(|((from, to), &entry)| from <= to || entry == 0.0)
    };
    is_blank(matrix.view()) != is_blank(matrix.t())
}

/// Writes a matrix as `.npy` or `.npz`, or under any other name as CSV.
pub fn write_matrix(path: &Path, matrix: ArrayView2<'_, f64>) -> Result<()> {
    match extension(path).as_str() {
        "npy" => npy::write(path, &matrix),
        "npz" => npy::write_archive(path, &[("matrix", matrix.into_dyn())]),
        _ => write_numbers(path, matrix),
    }
}

pub(crate) fn write_numbers<T: std::fmt::Display>(
    path: &Path,
    rows: ArrayView2<'_, T>,
) -> Result<()> {
    let delimiter = if extension(path) == "tsv" { '\t' } else { ',' };
    write_atomic(path, |out| {
        rows.indexed_iter().try_for_each(|((_, column), value)| {
            write!(out, "{value}{}", if column + 1 < rows.ncols() { delimiter } else { '\n' })
        })
    })
}

/// Writes rows of cells as CSV. Text that a spreadsheet would run as a formula gets a leading `'`.
pub fn write_csv(path: &Path, rows: impl IntoIterator<Item = Vec<String>>) -> Result<()> {
    let inert = |cell: String| {
        let is_formula =
            cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
        if is_formula { format!("'{}", crate::printable(&cell)) } else { crate::printable(&cell) }
    };
    write_atomic(path, |out| {
        let mut writer = csv::Writer::from_writer(out);
        rows.into_iter().try_for_each(|row| writer.write_record(row.into_iter().map(inert)))?;
        writer.flush()
    })
}

/// Reads a CSV file with a header, such as [`write_csv`] makes, into one record a row.
pub fn read_records<T: serde::de::DeserializeOwned>(
    path: &Path,
    limit: MemoryLimit,
) -> Result<Vec<T>> {
    let text = read_text(path, limit)?;
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .map(|record| record.in_file(path))
        .collect()
}
