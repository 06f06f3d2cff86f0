//! Solutions in files: what a search writes, and what another may start from.

use std::path::Path;

use hop_core::{Coding, State, check};
use hop_opt::quadratic::Found;
use ndarray::{Array2, ArrayView1, Axis};

use super::names::Names;
use crate::brackets::one_sheet;
use crate::error::{Error, InFile, Result};
use crate::input::{Input, Kind};
use crate::keyed;
use crate::matrix::{read_matrix, write_numbers};
use crate::note::Part;
use crate::npy;
use crate::numbers::{in_table, shows_decimal_comma};
use crate::paths::extension;
use crate::printable::quote;
use crate::reader::Reader;
use crate::records::{inert, write_csv};
use crate::table::{Row, Sheet};

/// The headings of a table with a row for each variable.
const HEADINGS: [&str; 2] = ["name", "value"];

/// What becomes of a variable to which a table of `name,value` gives no value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unlisted {
    Zero,
    Refused,
}

/// Writes a solution as [`write_solution`] does, or a row for each sample, with the best first.
///
/// Unless the names are just the places in the solution, they head the columns of the samples.
///
/// # Errors
/// If a state does not have a variable for each name, or the file cannot be written.
pub fn write_found(path: &Path, found: &Found, coding: Coding, names: &Names) -> Result<()> {
    match found {
        Found::Best(solution) => write_solution(path, &solution.state, coding, names),
        Found::Samples(drawn) => {
            let best_first = drawn.best_first().into_iter();
            let states: Vec<&State> = best_first.map(|sample| &sample.state).collect();
            write_samples(path, &states, coding, names)
        }
    }
}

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

fn write_samples(path: &Path, states: &[&State], coding: Coding, names: &Names) -> Result<()> {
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
/// The file may be what [`write_found`] writes, one row of values, or a line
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
    read_rows(path, names, Unlisted::Refused, reader)?
        .outer_iter()
        .map(|row| state(path, row))
        .collect()
}

/// The numbers of each solution in a file, in the order of the names.
pub(crate) fn read_rows(
    path: &Path,
    names: &Names,
    unlisted: Unlisted,
    reader: &Reader,
) -> Result<Array2<f64>> {
    let input = Input::open(path, reader)?;
    let mut values = match input.kind {
        Kind::Text => in_text(path, &input.into_text()?, names, unlisted, reader)?,
        _ => read_matrix(path, &reader.for_side_file())?,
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

fn in_text(
    path: &Path,
    text: &str,
    names: &Names,
    unlisted: Unlisted,
    reader: &Reader,
) -> Result<Array2<f64>> {
    if let Some(values) = spelled_out(text.trim()) {
        return Ok(values);
    }
    let sheet = one_sheet(path, text, reader)?;
    let lists_names = |row: &Row| row.cells().eq(names.iter().map(|name| inert(&name)));
    let is_headed = !names.are_places() && sheet.rows.first().is_some_and(lists_names);
    let has_names = !names.are_places() && keyed::ends_in_words(&sheet);
    if has_names || (keyed::has_header(&sheet) && !is_headed) {
        return by_name(path, &sheet, names, unlisted, reader);
    }
    drop(sheet);
    read_matrix(path, &reader.for_side_file().with_header(is_headed.then_some(true)))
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
fn by_name(
    path: &Path,
    sheet: &Sheet,
    names: &Names,
    unlisted: Unlisted,
    reader: &Reader,
) -> Result<Array2<f64>> {
    let has_decimal_commas =
        sheet.rows.iter().any(|row| row.cells().last().is_some_and(shows_decimal_comma));
    let parse = |cell: &str| in_table(cell, sheet.delimiter, || has_decimal_commas);
    let given = keyed::values(path, sheet, "variable", names.iter(), parse, reader)?;
    if let Some((name, _)) = names.iter().zip(&given).find(|(_, value)| value.is_none()) {
        if unlisted == Unlisted::Refused {
            return Err(Error::new(path, format!("{} has no value", quote(&name))));
        }
        reader.note(path, Part::Whole, "the variables with no value as 0");
    }
    Ok(Array2::from_shape_fn((1, given.len()), |(_, place)| given[place].unwrap_or(0.0)))
}
