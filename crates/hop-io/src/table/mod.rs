//! Tables of numbers as people and spreadsheets save them.

mod header;
mod layout;
mod rows;

use std::path::Path;
use std::sync::OnceLock;

use ndarray::{Array2, Axis};
use rayon::prelude::*;

#[cfg(feature = "opt")]
pub(crate) use self::layout::{LATITUDE, LONGITUDE};
use self::layout::{Layout, mentions};
use self::rows::{Row, Rows, is_bare_bits, is_value};
use crate::numbers::{AMBIGUOUS, AMBIGUOUS_POINT, groups_thousands, is_ambiguous, number};
use crate::text::quote;
use crate::{Error, Result};

/// The values that are worth a task of their own.
const PARALLEL_VALUES: usize = 1 << 14;

/// What the caller expects, which settles the cases that the text alone leaves open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    /// `?` is allowed, and a lone `0110` is four values.
    Patterns,
    /// Plain numbers.
    Numbers,
    /// Numbers, except that the whole diagonal of a square table may be blanks or dashes.
    Distances,
    /// Numbers, of which the first may be those of nodes under a heading such as `node`.
    Edges,
}

/// A table whose header, labels and numbers have been told apart.
pub(crate) struct Table<'a> {
    path: &'a Path,
    contents: Contents,
    rows: Rows<'a>,
    layout: Layout,
    has_decimal_commas: OnceLock<bool>,
}

impl<'a> Table<'a> {
    pub(crate) fn parse(path: &'a Path, text: &'a str, contents: Contents) -> Result<Self> {
        let rows = Rows::of(text);
        let layout = Layout::of(path, &rows, contents)?;
        Ok(Self { path, contents, rows, layout, has_decimal_commas: OnceLock::new() })
    }

    /// The heading of each column of values, in lower case; none if there is no header.
    pub(crate) fn headings(&self) -> &[String] {
        &self.layout.headings
    }

    /// The column with the shortest heading that has one of these words: `x` rather than `x_min`.
    pub(crate) fn column(&self, names: &[&str]) -> Option<usize> {
        let mentioning =
            (0..self.headings().len()).filter(|&column| mentions(&self.headings()[column], names));
        mentioning.min_by_key(|&column| self.headings()[column].len())
    }

    pub(crate) fn labels(&self) -> Option<Vec<String>> {
        let column = self.layout.label_column?;
        Some(self.body().iter().map(|row| row.cell(column).to_owned()).collect())
    }

    /// The line of each row.
    pub(crate) fn lines(&self) -> impl Iterator<Item = usize> {
        self.body().iter().map(|row| row.line)
    }

    /// All the values. An unknown one (`?`) is NaN.
    pub(crate) fn values(&self) -> Result<Array2<f64>> {
        let (body, columns) = (self.body(), self.layout.columns.clone());
        let first = body[0].cell(columns.start);

        if self.contents == Contents::Patterns && columns.len() == 1 && is_bare_bits(first) {
            return self.bare_values(first.len());
        }
        let mut diagonal = body.iter().zip(columns.clone());
        let no_diagonal = self.contents == Contents::Distances
            && body.len() == columns.len()
            && body.len() > 1
            && diagonal.all(|(row, column)| self.read(row, column, row.cell(column)).is_err());
        self.fill(columns.len(), |index, row, values| {
            let cells = row.cells().chain(std::iter::repeat("")).enumerate().skip(columns.start);
            for (value, (column, cell)) in values.iter_mut().zip(cells) {
                if !(no_diagonal && column == columns.start + index) {
                    *value = self.read(row, column, cell)?;
                }
            }
            Ok(())
        })
    }

    /// The values below some of the headings, whatever the other columns hold.
    pub(crate) fn values_below(&self, headings: &[usize]) -> Result<Array2<f64>> {
        self.fill(headings.len(), |_, row, values| {
            for (value, column) in values
                .iter_mut()
                .zip(headings.iter().map(|place| self.layout.columns.start + place))
            {
                *value = self.read(row, column, row.cell(column))?;
            }
            Ok(())
        })
    }

    fn bare_values(&self, length: usize) -> Result<Array2<f64>> {
        let bits = |row: &'_ Row<'_>| row.cell(self.layout.columns.start).chars().count();
        if let Some(row) = self.body().iter().find(|row| bits(row) != length) {
            let message =
                format!("{} bits, but line {} has {length}", bits(row), self.body()[0].line);
            return Err(Error::at(self.path, row.line, message));
        }
        self.fill(length, |_, row, values| {
            let symbols = row.cell(self.layout.columns.start).split_inclusive(|_| true);
            for (value, (column, symbol)) in values.iter_mut().zip(symbols.enumerate()) {
                *value = self.read(row, column, symbol)?;
            }
            Ok(())
        })
    }

    /// Reads the rows in parallel, and reports the first fault in the file.
    fn fill(
        &self,
        length: usize,
        read: impl Fn(usize, &Row<'_>, &mut [f64]) -> Result<()> + Sync,
    ) -> Result<Array2<f64>> {
        let mut values = Array2::zeros((self.body().len(), length));
        let rows = values.axis_iter_mut(Axis(0)).into_par_iter().zip(self.body()).enumerate();
        let fault = rows.with_min_len(PARALLEL_VALUES.div_ceil(length)).find_map_first(
            |(index, (values, row))| {
                read(index, row, values.into_slice().unwrap_or_default()).err()
            },
        );
        fault.map_or(Ok(values), Err)
    }

    fn body(&self) -> &[Row<'a>] {
        &self.rows.rows[self.layout.body.clone()]
    }

    #[inline(always)]
    fn read(&self, row: &Row<'_>, column: usize, cell: &str) -> Result<f64> {
        match *cell.as_bytes() {
            // No branch on which bit it is: in a pattern that cannot be predicted.
            [digit @ b'0'..=b'9'] => Ok(f64::from(digit - b'0')),
            [b'-', b'1'] => Ok(-1.0),
            _ => self.value(cell).map_err(|cause| self.fault(row, column, cell, cause)),
        }
    }

    #[cold]
    fn fault(&self, row: &Row<'_>, column: usize, cell: &str, cause: &str) -> Error {
        Error::at(self.path, row.line, format!("{} in column {} {cause}", quote(cell), column + 1))
    }

    fn value(&self, cell: &str) -> std::result::Result<f64, &'static str> {
        let shows_decimal_comma =
            |cell: &str| cell.contains(',') && !is_ambiguous(cell) && is_value(cell);
        let has_decimal_commas = || {
            *self
                .has_decimal_commas
                .get_or_init(|| self.body().iter().flat_map(Row::cells).any(shows_decimal_comma))
        };
        match number(cell) {
            Some(_)
                if is_ambiguous(cell)
                    && self.rows.delimiter != Some(b';')
                    && !has_decimal_commas() =>
            {
                Err(AMBIGUOUS)
            }
            Some(_) if groups_thousands(cell, b'.') && has_decimal_commas() => Err(AMBIGUOUS_POINT),
            Some(value) if value.is_finite() => Ok(value),
            Some(_) => Err("is not a finite number"),
            None if cell.is_empty() => Err("is empty"),
            None if cell == "?" && self.contents == Contents::Patterns => Ok(f64::NAN),
            None if cell.eq_ignore_ascii_case("true") => Ok(1.0),
            None if cell.eq_ignore_ascii_case("false") => Ok(0.0),
            None => Err("is not a number"),
        }
    }
}
