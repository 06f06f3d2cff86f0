//! Tables that give a value to each of some known names, such as `name,value` or `facility,location`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::headings::is_one_of;
use crate::note::Part;
use crate::numbers::Cell;
use crate::printable::quote;
use crate::reader::Reader;
use crate::records::inert;
use crate::table::{Row, Sheet};

const KEY_HEADINGS: [&str; 3] = ["name", "variable", "facility"];
const VALUE_HEADINGS: [&str; 2] = ["value", "location"];

/// The first rows, among which a header is looked for.
const MOST_TITLES: usize = 10;

/// The columns of the names and of their values.
struct Columns {
    key: usize,
    value: usize,
}

/// Whether a table has a header such as `name,value`.
pub(crate) fn has_header(sheet: &Sheet) -> bool {
    let names_keys = |row: &Row| row.cells().any(|cell| is_one_of(cell, &KEY_HEADINGS));
    sheet.rows.iter().take(MOST_TITLES).any(|row| names_values(row) && names_keys(row))
}

/// Whether the last row of a table has a word, which no row of a plain list of values has.
pub(crate) fn ends_in_words(sheet: &Sheet) -> bool {
    let last = sheet.rows.iter().rfind(|row| !row.is_marked());
    last.is_some_and(|row| row.cells().any(|cell| Cell::of(cell) == Cell::Word))
}

/// The value of each name, if the table gives it one. `noun` says in errors what the names are of.
///
/// `parse` gives the value in a cell, or what is wrong with it.
pub(crate) fn values<'a, T>(
    path: &Path,
    sheet: &Sheet,
    noun: &str,
    names: impl ExactSizeIterator<Item = Cow<'a, str>>,
    parse: impl Fn(&str) -> std::result::Result<T, &'static str>,
    reader: &Reader,
) -> Result<Vec<Option<T>>> {
    let mut values: Vec<Option<T>> = (0..names.len()).map(|_| None).collect();
    let places = places_of(names);
    let columns = Columns::of(sheet);
    let mut has_data = false;
    for (index, row) in sheet.rows.iter().enumerate() {
        let key = row.cell(columns.key);
        let cell = row.cell(columns.value);
        let fault = |message: String| Err(Error::at(path, row.line, message));
        let not_data = |taken_as| reader.note(path, Part::Line(row.line), taken_as);
        match (places.get(key), parse(cell)) {
            (None, _) if row.is_marked() => not_data("a comment"),
            (_, Err(_)) if !has_data && names_values(row) => not_data("the header"),
            (None, _) if !has_data && cell.is_empty() => not_data("a title"),
            (None, Err(_)) if !has_data => not_data("the header"),
            // pandas heads a series with a blank and a 0.
            (None, _) if index == 0 && key.is_empty() => not_data("the header"),
            (None, _) => return fault(format!("there is no {noun} {}", quote(key))),
            (Some(_), _) if cell.is_empty() => has_data = true,
            (Some(_), Err(cause)) => return fault(format!("{} {cause}", quote(cell))),
            (Some(&place), Ok(value)) => {
                if values[place].replace(value).is_some() {
                    return fault(format!("{} is listed twice", quote(key)));
                }
                has_data = true;
            }
        }
    }
    if !has_data && !has_header(sheet) {
        return Err(Error::new(path, format!("no row has the name of a {noun} and its value")));
    }
    Ok(values)
}

/// A name that a spreadsheet would run is also known as hop writes it.
fn places_of<'a>(names: impl Iterator<Item = Cow<'a, str>>) -> HashMap<Cow<'a, str>, usize> {
    let mut places = HashMap::new();
    for (place, name) in names.enumerate() {
        let written = inert(&name);
        if written != name {
            places.entry(written.into()).or_insert(place);
        }
        places.insert(name, place);
    }
    places
}

fn names_values(row: &Row) -> bool {
    row.filled() > 1 && row.cells().any(|cell| is_one_of(cell, &VALUE_HEADINGS))
}

impl Columns {
    fn of(sheet: &Sheet) -> Self {
        let mut head = sheet.rows.iter().take(MOST_TITLES).filter(|row| !row.is_marked());
        let Some(header) = head.find(|row| names_values(row)) else {
            return Self { key: 0, value: 1 };
        };
        let headed = |names: &[&str]| header.cells().position(|cell| is_one_of(cell, names));
        let value = headed(&VALUE_HEADINGS).expect("the header names the values");
        let beside = if value == 0 { 1 } else { value - 1 };
        Self { key: headed(&KEY_HEADINGS).unwrap_or(beside), value }
    }
}
