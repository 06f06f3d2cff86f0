//! Matching the columns of a square matrix to its rows by their names.

use std::collections::HashMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::headings::names_entries;
use crate::printable::quote;
use crate::table::Table;

const IS_A_LIST: &str = "its headings are those of a list of entries, and not of a matrix";

/// For each row of a square matrix that is in no file, the place of the column with its name.
///
/// It gives nothing if the names are unrelated, or the rows have none. Errors call the matrix by `name`.
///
/// ```
/// let rows = ["a".to_owned(), "b".to_owned()];
/// assert_eq!(hop_io::match_columns("flows", Some(&rows), &["B", "A"])?, Some(vec![1, 0]));
/// # Ok::<(), hop_io::Error>(())
/// ```
///
/// # Errors
/// If only some rows have their columns, or the headings are those of a list such as `i,j,value`.
pub fn match_columns(
    name: &str,
    rows: Option<&[String]>,
    columns: &[&str],
) -> Result<Option<Vec<usize>>> {
    let fault = |message: String| Error::new(Path::new(name), message);
    let places = match rows {
        Some(rows) => places(rows, columns).map_err(|row| fault(unmatched(&rows[row])))?,
        None => None,
    };
    if places.is_none() && names_entries(columns.iter().copied()) {
        return Err(fault(IS_A_LIST.into()));
    }
    Ok(places)
}

/// For each row of a square table, the column with its name; nothing if the names are unrelated.
pub(crate) fn matched_columns(table: &Table<'_>) -> Result<Option<Vec<usize>>> {
    let columns = table.value_columns();
    let heading = |&column: &usize| table.headings(column).find(|heading| !heading.is_empty());
    let headings: Option<Vec<&str>> = columns.iter().map(heading).collect();
    let (Some(names), Some(headings)) = (table.labels(), headings) else { return Ok(None) };
    let places = places(&names, &headings)
        .map_err(|row| Error::at(table.path, table.body[row].line, unmatched(&names[row])))?;
    Ok(places.map(|places| places.into_iter().map(|place| columns[place]).collect()))
}

/// The columns of a table that must be a matrix, in the order of its rows.
pub(super) fn columns_of_matrix(table: &Table<'_>) -> Result<Vec<usize>> {
    if let Some(columns) = matched_columns(table)? {
        return Ok(columns);
    }
    if names_entries((0..table.width).filter_map(|column| table.headings(column).last())) {
        return Err(Error::new(table.path, IS_A_LIST));
    }
    Ok(table.value_columns())
}

fn unmatched(row_name: &str) -> String {
    format!("no column is named {}, though other rows have their columns", quote(row_name))
}

/// The place of each row's column, or else the first row that has none.
fn places(rows: &[String], columns: &[&str]) -> std::result::Result<Option<Vec<usize>>, usize> {
    if rows.len() != columns.len() {
        return Ok(None);
    }
    let places = match_names(rows, columns);
    let is_in_place =
        |(row, place): (usize, &Option<usize>)| place.is_none_or(|place| place == row);
    match places.iter().position(Option::is_none) {
        None => Ok(Some(places.into_iter().flatten().collect())),
        // Columns in the order of the rows may be named otherwise, as with abbreviations.
        Some(_) if places.iter().enumerate().all(is_in_place) => Ok(None),
        Some(row) => Err(row),
    }
}

/// For each row of a matrix, the place of the column with its name, if that column exists.
fn match_names(rows: &[String], columns: &[&str]) -> Vec<Option<usize>> {
    let exact = match_keys(rows, columns, str::to_owned);
    if exact.contains(&None) { match_keys(rows, columns, str::to_lowercase) } else { exact }
}

/// Rows that share a name take the columns of that name in order.
fn match_keys(rows: &[String], columns: &[&str], key: fn(&str) -> String) -> Vec<Option<usize>> {
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, name) in columns.iter().enumerate().rev() {
        places.entry(key(name)).or_default().push(place);
    }
    rows.iter().map(|name| places.get_mut(&key(name))?.pop()).collect()
}
