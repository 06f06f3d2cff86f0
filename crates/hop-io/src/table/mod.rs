//! Tables of numbers as people and spreadsheets save them.

mod layout;
mod rows;

use std::path::Path;

use ndarray::Array2;

use self::layout::Layout;
use self::rows::{Row, Rows, is_value};
use crate::error::InFile;
use crate::text::{AMBIGUOUS, is_ambiguous, number, quote};
use crate::{Error, Result};

/// What the caller expects, which settles the cases that the text alone leaves open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    /// `?` is allowed, and a lone `0110` is four values.
    Patterns,
    /// Plain numbers.
    Numbers,
    /// Numbers, except that the whole diagonal of a square table may be blanks or dashes.
    Distances,
}

/// A parsed table. An unknown value (`?`) is NaN.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) values: Array2<f64>,
    /// The heading of each column of values, in lower case, if there is a header.
    pub(crate) headings: Option<Vec<String>>,
    pub(crate) labels: Option<Vec<String>>,
    /// The line of each row.
    pub(crate) lines: Vec<usize>,
}

impl Table {
    pub(crate) fn parse(path: &Path, text: &str, contents: Contents) -> Result<Self> {
        let rows = Rows::of(text);
        let Layout { body, columns, headings, label_column } = Layout::of(path, &rows, contents)?;
        let shows_decimal_comma =
            |cell: &str| cell.contains(',') && !is_ambiguous(cell) && is_value(cell);
        let sure_of_commas = std::cell::LazyCell::new(|| {
            rows.delimiter == Some(b';')
                || body.iter().flat_map(|row| &row.cells).any(shows_decimal_comma)
        });
        let read = |row: &Row, column: usize, cell: &str| {
            value(cell, contents, || *sure_of_commas).map_err(|cause| {
                Error::at(
                    path,
                    row.line,
                    format!("{} in column {} {cause}", quote(cell), column + 1),
                )
            })
        };

        let first = body[0].cell(columns.start);
        let bare = contents == Contents::Patterns
            && columns.len() == 1
            && first.len() > 1
            && first.bytes().all(|byte| b"01?".contains(&byte));
        let length = if bare { first.len() } else { columns.len() };
        let mut diagonal = body.iter().zip(columns.clone());
        let no_diagonal = contents == Contents::Distances
            && body.len() == length
            && length > 1
            && diagonal.all(|(row, column)| read(row, column, row.cell(column)).is_err());
        let mut values = Vec::new();
        for (diagonal, row) in (columns.start..).zip(body) {
            if bare {
                let symbols = row.cell(columns.start).split_inclusive(|_| true);
                if symbols.clone().count() != length {
                    return Err(Error::at(
                        path,
                        row.line,
                        format!("{} bits, but line {} has {length}", symbols.count(), body[0].line),
                    ));
                }
                for (column, symbol) in symbols.enumerate() {
                    values.push(read(row, column, symbol)?);
                }
            } else {
                for column in columns.clone() {
                    values.push(if no_diagonal && column == diagonal {
                        0.0
                    } else {
                        read(row, column, row.cell(column))?
                    });
                }
            }
        }
        Ok(Self {
            values: Array2::from_shape_vec((body.len(), length), values).in_file(path)?,
            headings,
            labels: label_column
                .map(|column| body.iter().map(|row| row.cell(column).to_owned()).collect()),
            lines: body.iter().map(|row| row.line).collect(),
        })
    }
}

fn value(
    cell: &str,
    contents: Contents,
    sure_of_commas: impl Fn() -> bool,
) -> std::result::Result<f64, &'static str> {
    match cell {
        "0" => return Ok(0.0),
        "1" => return Ok(1.0),
        "-1" => return Ok(-1.0),
        "?" if contents == Contents::Patterns => return Ok(f64::NAN),
        "" => return Err("is empty"),
        _ => {}
    }
    match number(cell) {
        Some(_) if is_ambiguous(cell) && !sure_of_commas() => Err(AMBIGUOUS),
        Some(value) if value.is_finite() => Ok(value),
        Some(_) => Err("is not a finite number"),
        None if cell.eq_ignore_ascii_case("true") => Ok(1.0),
        None if cell.eq_ignore_ascii_case("false") => Ok(0.0),
        None => Err("is not a number"),
    }
}
