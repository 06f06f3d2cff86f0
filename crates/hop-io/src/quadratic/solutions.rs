//! Solutions in files: what a search writes, and what another may start from.

use std::collections::HashMap;
use std::path::Path;

use hop_core::{Coding, State, check};
use ndarray::{Array2, ArrayView1, Axis};

use super::names::Names;
use crate::error::{Error, InFile, Result};
use crate::input::{Input, Kind};
use crate::matrix::{read_matrix, write_numbers};
use crate::npy;
use crate::paths::extension;
use crate::printable::quote;
use crate::reader::Reader;
use crate::records::{inert, read_records, write_csv};

/// The headings of a table with a row for each variable.
const HEADINGS: [&str; 2] = ["name", "value"];

/// Writes a solution as `.npy`, or under any other name with one value a line.
///
/// Unless the names are just the places in the solution, the text is a table of `name,value`.
///
/// # Errors
/// If the file cannot be written.
pub fn write_solution(path: &Path, state: &State, coding: Coding, names: &Names) -> Result<()> {
    let values = state.to_array(coding);
    if extension(path) == "npy" {
        return npy::write(path, &values);
    }
    if names.are_places() {
        return write_numbers(path, values.view().insert_axis(Axis(1)));
    }
    check::size("names", values.len(), names.count()).in_file(path)?;
    write_named(path, names, &values.to_vec())
}

/// Writes a table of `name,value`.
pub(crate) fn write_named(path: &Path, names: &Names, values: &[impl ToString]) -> Result<()> {
    let rows =
        names.iter().zip(values).map(|(name, value)| vec![name.into_owned(), value.to_string()]);
    write_csv(path, [HEADINGS.map(String::from).into()].into_iter().chain(rows))
}

/// Writes a row for each state, as `.npy` or as a table.
///
/// Unless the names are just the places in the solution, they head the table's columns.
///
/// # Errors
/// If a state does not have a variable for each name, or the file cannot be written.
pub fn write_samples(path: &Path, states: &[&State], coding: Coding, names: &Names) -> Result<()> {
    let mut values = Array2::zeros((states.len(), names.count()));
    for (mut row, state) in values.outer_iter_mut().zip(states) {
        check::size("names", state.len(), names.count()).in_file(path)?;
        row.assign(&state.to_array(coding));
    }
    if extension(path) == "npy" {
        return npy::write(path, &values);
    }
    if names.are_places() {
        return write_numbers(path, values.view());
    }
    let header = names.iter().map(String::from).collect();
    let rows = values.outer_iter().map(|row| row.iter().map(i8::to_string).collect());
    write_csv(path, [header].into_iter().chain(rows))
}

/// Reads one or more solutions for the variables with these names.
///
/// The file may be what [`write_solution`] or [`write_samples`] writes, one row of values, or a line
/// such as `0110` or `-++-`. Values are 0 and 1, or -1 and +1.
///
/// ```
/// use std::path::Path;
/// use hop_io::quadratic::{Names, read_solutions};
///
/// let reader = hop_io::Reader::default().with_bytes("s.csv", "name,value\nUlm,1\nBonn,0");
/// let names = Names::Listed(vec!["Bonn".into(), "Ulm".into()]);
/// assert_eq!(read_solutions(Path::new("s.csv"), &names, &reader)?[0].to_string(), "01");
/// # Ok::<(), hop_io::Error>(())
/// ```
///
/// # Errors
/// If the file cannot be read, or does not give each variable one of two values.
pub fn read_solutions(path: &Path, names: &Names, reader: &Reader) -> Result<Vec<State>> {
    read_rows(path, names, reader)?.outer_iter().map(|row| state(path, row)).collect()
}

/// The numbers of each solution in a file, in the order of the names.
pub(crate) fn read_rows(path: &Path, names: &Names, reader: &Reader) -> Result<Array2<f64>> {
    let input = Input::open(path, reader)?;
    let text = if input.kind == Kind::Text { input.into_text()? } else { String::new() };
    let first_cells = text.lines().next().unwrap_or_default().split(',').map(str::trim);
    let unquoted = || first_cells.clone().map(|cell| cell.trim_matches('"'));

    let mut values = if unquoted().eq(HEADINGS) {
        by_name(path, names, reader)?
    } else if let Some(values) = spelled_out(text.trim()) {
        values
    } else {
        let is_headed = !names.are_places() && unquoted().eq(names.iter().map(|name| inert(&name)));
        read_matrix(path, &reader.for_side_file().with_header(is_headed.then_some(true)))?
    };
    if values.ncols() == 1 && names.count() > 1 {
        values = values.reversed_axes();
    }
    if values.ncols() != names.count() {
        let counts = format!("{} values, but the problem has {}", values.ncols(), names.count());
        return Err(Error::new(path, format!("a solution here has {counts} variables")));
    }
    Ok(values)
}

fn state(path: &Path, values: ArrayView1<'_, f64>) -> Result<State> {
    let low = if values.iter().any(|&value| value == -1.0) { -1.0 } else { 0.0 };
    if let Some(other) = values.iter().find(|&&value| value != low && value != 1.0) {
        let message = format!("the values must be 0 and 1, or -1 and 1, but one is {other}");
        return Err(Error::new(path, message));
    }
    Ok(values.iter().map(|&value| value == 1.0).collect())
}

/// A row from one word with a character for each variable, as a report shows it.
fn spelled_out(word: &str) -> Option<Array2<f64>> {
    let is_spelled_with =
        |letters| !word.is_empty() && word.trim_matches::<&[char]>(letters).is_empty();
    let is_high = |(_, place): (usize, usize)| matches!(word.as_bytes()[place], b'1' | b'+');
    (is_spelled_with(&['0', '1']) || is_spelled_with(&['-', '+']))
        .then(|| Array2::from_shape_fn((1, word.len()), |cell| f64::from(is_high(cell))))
}

/// A row from a table of `name,value` in any order.
fn by_name(path: &Path, names: &Names, reader: &Reader) -> Result<Array2<f64>> {
    let rows: Vec<(String, f64)> = read_records(path, reader)?;
    if rows.len() != names.count() {
        let counts = format!("{} names, but the problem has {}", rows.len(), names.count());
        return Err(Error::new(path, format!("the table has {counts} variables")));
    }
    let by_name: HashMap<String, f64> = rows.into_iter().collect();
    let mut values = Array2::zeros((1, names.count()));
    for (value, name) in values.iter_mut().zip(names.iter()) {
        let found = by_name.get(&*name).or_else(|| by_name.get(&inert(&name)));
        *value =
            *found.ok_or_else(|| Error::new(path, format!("{} has no value", quote(&name))))?;
    }
    Ok(values)
}
