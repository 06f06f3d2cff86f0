//! Reading a matrix from any of the files that can hold one.

use std::path::Path;

use ndarray::{Array1, Array2, ArrayD};

use super::matching::columns_of_matrix;
use super::stored::{Matrix, Values};
use super::{market, scipy};
use crate::brackets::one_sheet;
use crate::error::{Error, InFile, Result};
use crate::input::{Input, Kind};
use crate::npy::Arrays;
use crate::reader::Reader;
use crate::table::{Contents, read_table};

/// Reads a matrix from a table, a `.npy` or `.npz` file, or a Matrix Market file.
///
/// If a square table names its rows and columns, the columns are put in the order of the rows.
///
/// # Errors
/// If the file cannot be read, holds no matrix or several, or has a value that is not finite.
pub fn read_matrix(path: &Path, reader: &Reader) -> Result<Array2<f64>> {
    Matrix::read(path, reader, |_| Ok(()))?.values.into_finite(path, reader)
}

/// Reads one row or one column of numbers. The reader's header and label column do not apply.
///
/// # Errors
/// As for [`read_matrix`], and if there are several rows and several columns.
pub fn read_vector(path: &Path, reader: &Reader) -> Result<Array1<f64>> {
    let matrix = read_matrix(path, &reader.for_side_file())?;
    let (rows, columns) = matrix.dim();
    if rows > 1 && columns > 1 {
        let message = format!("expected one row or column, found {rows} × {columns}");
        return Err(Error::new(path, message));
    }
    Ok(matrix.into_iter().collect())
}

impl Matrix {
    /// `check_shape` takes the numbers of rows and columns, and so settles a table's layout.
    pub(crate) fn read(
        path: &Path,
        reader: &Reader,
        check_shape: impl Fn([usize; 2]) -> Result<()>,
    ) -> Result<Self> {
        let input = Input::open(path, reader)?;
        if input.kind == Kind::Text {
            return in_text(path, &input.into_text()?, reader, check_shape);
        }
        let matrix = in_arrays(Arrays::open(input)?)?;
        check_shape(matrix.values.shape())?;
        Ok(matrix)
    }
}

pub(crate) fn is_sparse_text(text: &str) -> bool {
    market::is_market(text)
}

pub(crate) fn in_text(
    path: &Path,
    text: &str,
    reader: &Reader,
    check_shape: impl Fn([usize; 2]) -> Result<()>,
) -> Result<Matrix> {
    if market::is_market(text) {
        let values = market::parse(path, text, reader)?;
        check_shape(values.shape())?;
        return Ok(values.into());
    }
    let sheet = one_sheet(path, text, reader)?;
    read_table(path, &sheet, Contents::Numbers, reader, |table| {
        let columns = columns_of_matrix(table)?;
        let values = Values::Full(table.values_in(&columns)?);
        check_shape(values.shape())?;
        Ok(Matrix { names: table.labels(), ..values.into() })
    })
}

pub(crate) fn in_arrays(arrays: Arrays<'_>) -> Result<Matrix> {
    let path = arrays.path;
    if scipy::is_sparse(&arrays) {
        return Ok(scipy::read(arrays)?.into());
    }
    let mut arrays = arrays.read_all()?;
    let mut take_number = |name| take_extra(&mut arrays, name)?.first().copied();
    let offset = take_number("offset");
    let scale = take_number("scale");
    let low = take_number("low");
    let thresholds = take_extra(&mut arrays, "thresholds").map(|array| array.into_iter().collect());
    if arrays.len() > 1 {
        return Err(Error::new(path, "it holds several arrays; save the one you mean as .npy"));
    }
    let (_, array) = arrays.pop().ok_or_else(|| Error::new(path, "it holds no array"))?;
    let shape = match *array.shape() {
        [columns] if columns > 0 => (1, columns),
        [rows, columns] if !array.is_empty() => (rows, columns),
        _ => {
            return Err(Error::new(
                path,
                format!("expected a matrix, found shape {:?}", array.shape()),
            ));
        }
    };
    let values = Values::Full(array.into_shape_with_order(shape).in_file(path)?);
    Ok(Matrix { offset, thresholds, scale, low, ..values.into() })
}

/// Takes out an array that hop's exports put beside the matrix.
fn take_extra(arrays: &mut Vec<(String, ArrayD<f64>)>, wanted: &str) -> Option<ArrayD<f64>> {
    let place = arrays.iter().position(|(name, _)| name == wanted).filter(|_| arrays.len() > 1)?;
    Some(arrays.remove(place).1)
}
