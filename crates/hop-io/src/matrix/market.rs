//! The Matrix Market format.

use std::path::Path;

use super::stored::Values;
use crate::error::{Error, Result};
use crate::list::{Entry, List, cells};
use crate::numbers::{finite, whole};
use crate::reader::Reader;

const BANNER: &str = "%%matrixmarket";

pub(super) fn is_market(text: &str) -> bool {
    text.trim_start().get(..BANNER.len()).is_some_and(|start| start.eq_ignore_ascii_case(BANNER))
}

pub(super) fn parse(path: &Path, text: &str, reader: &Reader) -> Result<Values> {
    let banner = text.trim_start().lines().next().unwrap_or_default().to_lowercase();
    let words: Vec<&str> = banner.split_whitespace().collect();
    let [_, "matrix", layout, field @ ("real" | "double" | "integer" | "pattern"), symmetry] =
        words[..]
    else {
        return Err(Error::at(path, 1, "only a real, integer or pattern matrix can be read"));
    };
    // The factor by which an entry below the diagonal gives the one above it.
    let mirror = match symmetry {
        "general" => None,
        "symmetric" => Some(1.0),
        "skew-symmetric" => Some(-1.0),
        _ => return Err(Error::at(path, 1, format!("a {symmetry} matrix cannot be read"))),
    };
    let mut list = List::new(path, text, reader);
    let header = list.take_line()?;
    let sizes: Vec<usize> = cells(header).map_while(whole).collect();
    let (rows, columns, mut entries) = match (layout, &sizes[..]) {
        ("coordinate", &[rows @ 1..=MOST, columns @ 1..=MOST, count]) => {
            let entries =
                list.entries(1..rows.max(columns) + 1, (field == "pattern").then_some(1.0))?;
            list.check_count(count, entries.len())?;
            (rows, columns, entries)
        }
        ("array", &[rows @ 1..=MOST, columns @ 1..=MOST]) => {
            (rows, columns, by_columns(&list, rows, columns, mirror)?)
        }
        _ => return Err(list.expected("the size of the matrix", header)),
    };
    if let Some(factor) = mirror {
        let off_diagonal = entries.iter().filter(|(row, column, _)| row != column);
        let mirrored: Vec<Entry> =
            off_diagonal.map(|&(row, column, value)| (column, row, factor * value)).collect();
        entries.extend(mirrored);
    }
    if entries.iter().any(|&(row, column, _)| row >= rows || column >= columns) {
        return Err(Error::new(path, format!("an entry is outside the {rows} × {columns} matrix")));
    }
    Ok(Values::Sparse { rows, columns, entries })
}

/// The most rows or columns, which keeps their product within 64 bits.
const MOST: usize = u32::MAX as usize;

/// A value on each line, down the columns. A mirrored matrix has only its lower triangle.
fn by_columns(
    list: &List<'_>,
    rows: usize,
    columns: usize,
    mirror: Option<f64>,
) -> Result<Vec<Entry>> {
    let (promised, skipped) = match mirror {
        None => (rows * columns, None),
        Some(1.0) => (rows * (rows + 1) / 2, Some(0)),
        Some(_) => (rows * (rows - 1) / 2, Some(1)),
    };
    list.check_count(promised, list.lines().count())?;
    list.reader.allow(list.path, "this matrix", (2 * size_of::<Entry>() * promised) as u64)?;
    let first_row = |column: usize| skipped.map_or(0, |skipped| column + skipped);
    let places =
        (0..columns).flat_map(|column| (first_row(column)..rows).map(move |row| (row, column)));
    let mut entries = Vec::with_capacity(promised);
    for (line, (row, column)) in list.lines().zip(places) {
        let value =
            finite(line).map_err(|cause| Error::at(list.path, list.number_of(line), cause))?;
        entries.push((row, column, value));
    }
    Ok(entries)
}
