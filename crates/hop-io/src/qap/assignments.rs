//! Assignments in files, where locations are numbered from 1.

use std::borrow::Cow;
use std::path::Path;

use ndarray::{Array1, Axis};

use super::plant::Plant;
use crate::brackets::one_sheet;
use crate::error::{Error, InFile, Result};
use crate::input::{Input, Kind};
use crate::matrix::{read_vector, write_numbers};
use crate::note::Part;
use crate::numbers::{as_whole, whole};
use crate::paths::extension;
use crate::printable::quote;
use crate::reader::Reader;
use crate::table::Sheet;
use crate::text::{is_comment, lines};
use crate::{keyed, npy};

/// Writes each facility's location, counted from 1, as `.npy` or with one number a line.
///
/// # Errors
/// If the file cannot be written.
pub fn write_assignment(path: &Path, assignment: &[usize]) -> Result<()> {
    let numbers: Array1<i64> = assignment.iter().map(|&location| location as i64 + 1).collect();
    if extension(path) == "npy" {
        return npy::write(path, &numbers);
    }
    write_numbers(path, numbers.view().insert_axis(Axis(1)))
}

/// Reads what [`write_assignment`] writes, the same counted from 0, or a QAPLIB solution, which
/// starts with the size and the cost. The result counts from 0.
///
/// It also reads a column of locations, or a table of `facility,location`, by names or by numbers from 1.
///
/// # Errors
/// If the file cannot be read, or does not use each of the plant's locations once.
pub fn read_assignment(path: &Path, plant: &Plant, reader: &Reader) -> Result<Vec<usize>> {
    let input = Input::open(path, reader)?;
    let locations = match input.kind {
        Kind::Text => in_text(path, &input.into_text()?, plant, reader)?,
        _ => in_numbers(path, &read_vector(path, reader)?.to_vec(), plant)?,
    };
    plant.instance.cost(&locations).in_file(path)?;
    Ok(locations)
}

fn in_text(path: &Path, text: &str, plant: &Plant, reader: &Reader) -> Result<Vec<usize>> {
    let is_separator = |letter: char| letter.is_whitespace() || ",;[]\"".contains(letter);
    let data = lines(text).filter(|(_, line)| !is_comment(line));
    let words = data.flat_map(|(_, line)| line.split(is_separator)).filter(|word| !word.is_empty());
    if let Ok(numbers) = words.map(str::parse).collect::<std::result::Result<Vec<f64>, _>>() {
        return in_numbers(path, &numbers, plant);
    }
    let sheet = one_sheet(path, text, reader)?;
    if sheet.rows.iter().all(|row| row.filled() == 1 || row.is_marked()) {
        return in_column(path, &sheet, plant, reader);
    }
    let facility = |index: usize| match &plant.facilities {
        Some(names) => Cow::from(&names[index]),
        None => Cow::from((index + 1).to_string()),
    };
    let facilities = (0..plant.instance.size()).map(facility);
    let parse = |cell: &str| location(cell, plant);
    let given = keyed::values(path, &sheet, "facility", facilities, parse, reader)?;
    let unplaced = |index| Error::new(path, format!("{} has no location", quote(&facility(index))));
    given
        .into_iter()
        .enumerate()
        .map(|(index, place)| place.ok_or_else(|| unplaced(index)))
        .collect()
}

fn in_numbers(path: &Path, mut numbers: &[f64], plant: &Plant) -> Result<Vec<usize>> {
    let size = plant.instance.size();
    if numbers.len() == size + 2 && numbers[0] == size as f64 {
        numbers = &numbers[2..];
    }
    let first = if numbers.contains(&0.0) { 0.0 } else { 1.0 };
    let locations: Option<Vec<usize>> =
        numbers.iter().map(|number| as_whole(number - first)).collect();
    locations.ok_or_else(|| Error::new(path, "a location is a whole number from 1"))
}

/// A location on each line, in the order of the facilities.
fn in_column(path: &Path, sheet: &Sheet, plant: &Plant, reader: &Reader) -> Result<Vec<usize>> {
    let mut locations = Vec::new();
    for row in &sheet.rows {
        let not_data = |taken_as| reader.note(path, Part::Line(row.line), taken_as);
        match location(row.cell(0), plant) {
            Ok(place) => locations.push(place),
            Err(_) if row.is_marked() => not_data("a comment"),
            Err(_) if locations.is_empty() => not_data("the header"),
            Err(cause) => {
                return Err(Error::at(path, row.line, format!("{} {cause}", quote(row.cell(0)))));
            }
        }
    }
    Ok(locations)
}

/// The location with this name, or else with this number from 1.
fn location(cell: &str, plant: &Plant) -> std::result::Result<usize, &'static str> {
    let named = plant.locations.iter().flatten().position(|name| name == cell);
    let number = whole(cell).filter(|number| (1..=plant.instance.size()).contains(number));
    named
        .or(number.map(|number| number - 1))
        .ok_or("is not a location's name, or its number from 1")
}
