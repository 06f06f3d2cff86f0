//! Tours in files, where cities are numbered from 1.

use std::collections::HashMap;
use std::path::Path;

use hop_core::check;
use hop_opt::tsp::Tour;
use ndarray::Array1;

use super::cities::Cities;
use super::document::{Document, is_tsplib};
use crate::atomic::write_atomic;
use crate::error::{Error, InFile, Result};
use crate::headings::is_one_of;
use crate::input::{Input, Kind};
use crate::matrix::read_vector;
use crate::note::Part;
use crate::npy;
use crate::numbers::{counts_from, whole};
use crate::paths::extension;
use crate::printable::{printable, quote};
use crate::reader::Reader;
use crate::records::write_csv;
use crate::table::{Row, Sheet};
use crate::text::{is_comment, lines};

/// Headings of the column that holds the cities, with the plainest first.
const CITY_HEADINGS: [&str; 6] = ["number", "node", "city", "tour", "id", "name"];

/// A city as a tour's file gives it: by number or by name.
struct Stop {
    line: usize,
    text: String,
}

/// Reads a tour of these cities: a TSPLIB tour, an array, a list or a table, of numbers or names.
///
/// The first city may be repeated at the end, and a tour that holds a 0 is numbered from 0.
///
/// # Errors
/// If the file cannot be read, or does not visit each city once.
pub fn read_tour(path: &Path, cities: &Cities, reader: &Reader) -> Result<Tour> {
    let input = Input::open(path, reader)?;
    let count = cities.instance.cities();
    let mut stops = if input.kind == Kind::Text {
        stops_in_text(path, &input.into_text()?, cities, reader)?
    } else {
        let numbers = read_vector(path, reader)?;
        numbers.iter().map(|number| Stop { line: 1, text: number.to_string() }).collect()
    };
    if stops.len() == count + 1 {
        if stops[0].text == stops[count].text {
            stops.pop();
        } else if whole(&stops[0].text) == Some(count) {
            reader.note(path, Part::Line(stops.remove(0).line), "a count");
        } else if stops[0].text == "0" && stops[1].line > stops[0].line {
            // pandas heads an unnamed column with 0.
            reader.note(path, Part::Line(stops.remove(0).line), "the header");
        }
    }
    if stops.len() != count {
        let message = format!("the tour has {} cities, but the instance has {count}", stops.len());
        return Err(Error::new(path, message));
    }
    let are_numbers = stops.iter().all(|stop| whole(&stop.text).is_some_and(|city| city <= count));
    let order = match &cities.names {
        Some(names) if !are_numbers => by_name(path, &stops, names)?,
        _ => by_number(path, &stops)?,
    };
    Tour::new(order).in_file(path)
}

fn by_name(path: &Path, stops: &[Stop], names: &[String]) -> Result<Vec<usize>> {
    let places: HashMap<&String, usize> = names.iter().zip(0..).collect();
    let place = |stop: &Stop| {
        let unknown =
            || Error::at(path, stop.line, format!("there is no city {}", quote(&stop.text)));
        places.get(&stop.text).copied().ok_or_else(unknown)
    };
    stops.iter().map(place).collect()
}

fn by_number(path: &Path, stops: &[Stop]) -> Result<Vec<usize>> {
    let number = |stop: &Stop| {
        let message = || format!("{} is not a city's number", quote(&stop.text));
        whole(&stop.text).ok_or_else(|| Error::at(path, stop.line, message()))
    };
    let numbers = stops.iter().map(number).collect::<Result<Vec<_>>>()?;
    let count = numbers.len();
    match (numbers.contains(&0), numbers.contains(&count)) {
        (true, true) => {
            let message =
                format!("the tour has both city 0 and city {count}; number the cities from 1");
            Err(Error::new(path, message))
        }
        (true, false) => Ok(numbers),
        (false, _) => Ok(numbers.into_iter().map(|number| number - 1).collect()),
    }
}

fn stops_in_text(path: &Path, text: &str, cities: &Cities, reader: &Reader) -> Result<Vec<Stop>> {
    reader.allow(path, "reading this tour", (size_of::<Stop>() * text.len()) as u64)?;
    if is_tsplib(text) {
        return Ok(listed(Document::parse(path, text)?.section("TOUR_SECTION")?.iter().copied()));
    }
    let plain = lines(text).filter(|(_, line)| !is_comment(line));
    let has_words =
        plain.clone().any(|(_, line)| line.contains(|c: char| c.is_alphabetic() && c != 'e'));
    let has_corner = plain.clone().next().is_some_and(|(_, line)| line.starts_with([',', ';']));
    if has_words || has_corner { in_table(path, text, cities, reader) } else { Ok(listed(plain)) }
}

/// The numbers of some lines, up to the -1 that ends a TSPLIB tour.
fn listed<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Vec<Stop> {
    let is_separator = |c: char| c.is_whitespace() || ",;[]()\"".contains(c);
    let stops = lines.flat_map(|(line, text)| {
        let words = text.split(is_separator).filter(|word| !word.is_empty());
        words.map(move |word| Stop { line, text: word.into() })
    });
    stops.take_while(|stop| stop.text != "-1").collect()
}

/// A table with a row for each stop, or a list of names.
fn in_table(path: &Path, text: &str, cities: &Cities, reader: &Reader) -> Result<Vec<Stop>> {
    let names = cities.names.as_deref().unwrap_or_default();
    let is_name = |text: &str| names.iter().any(|name| name == text);
    if lines(text).last().is_some_and(|(_, line)| is_name(line)) {
        let named = lines(text).skip_while(|(_, line)| !is_name(line));
        return Ok(named.map(|(line, name)| Stop { line, text: name.into() }).collect());
    }
    let sheet = Sheet::split(path, text, reader)?;
    let is_kept = |row: &Row| !row.is_marked() || is_name(row.cell(0));
    let rows: Vec<Row> = sheet.rows.into_iter().filter(is_kept).collect();
    let stop = |row: &Row, column| Stop { line: row.line, text: row.cell(column).into() };
    if let [only] = &rows[..] {
        return Ok((0..only.filled()).map(|column| stop(only, column)).collect());
    }
    let is_stop = |row: &Row| {
        !row.cell(0).is_empty() && row.cells().any(|cell| whole(cell).is_some() || is_name(cell))
    };
    let (head, body) = rows.split_at(rows.iter().position(is_stop).unwrap_or(0));
    let column = city_column(head.last(), body).ok_or_else(|| {
        Error::new(path, "several columns could hold the cities; head the right one \"number\"")
    })?;
    for row in head {
        reader.note(path, Part::Line(row.line), "the header");
    }
    reader.note(path, Part::Column(column + 1), "the cities");
    Ok(body.iter().map(|row| stop(row, column)).collect())
}

/// A column that counts the rows is an index, unless nothing else could be the cities.
fn city_column(header: Option<&Row>, body: &[Row]) -> Option<usize> {
    let width = body.first()?.filled();
    let counts_rows =
        |&column: &usize| counts_from(body.iter().map(|row| row.cell(column))).is_some();
    let is_headed =
        |column: usize, name| header.is_some_and(|row| is_one_of(row.cell(column), &[name]));
    let headed = CITY_HEADINGS
        .iter()
        .flat_map(|&name| (0..width).filter(move |&column| is_headed(column, name)));
    let others: Vec<usize> = (0..width).filter(|column| !counts_rows(column)).collect();
    let first_choice =
        headed.clone().find(|column| others.contains(column) || is_headed(*column, "number"));
    match others[..] {
        _ if first_choice.is_some() => first_choice,
        [only] if headed.count() == 0 || !body.iter().any(|row| row.cell(only).contains('.')) => {
            Some(only)
        }
        [] => Some(width - 1),
        _ => None,
    }
}

/// Writes a tour as a table if the name ends in `.csv` or `.tsv`, as an array for `.npy`, and otherwise in TSPLIB's format.
///
/// # Errors
/// If the tour is not one of these cities, or the file cannot be written.
pub fn write_tour(path: &Path, cities: &Cities, tour: &Tour) -> Result<()> {
    let length = cities.instance.length(tour).in_file(path)?;
    let order = tour.cities();
    match extension(path).as_str() {
        "npy" => {
            npy::write(path, &order.iter().map(|&city| city as i64 + 1).collect::<Array1<_>>())
        }
        "csv" | "tsv" => write_table(path, order, cities.names.as_deref()),
        _ => write_atomic(path, |out| {
            writeln!(out, "NAME : {}.tour", printable(&cities.title))?;
            writeln!(out, "COMMENT : Length {length}")?;
            writeln!(out, "TYPE : TOUR\nDIMENSION : {}\nTOUR_SECTION", order.len())?;
            for city in order {
                writeln!(out, "{}", city + 1)?;
            }
            writeln!(out, "-1\nEOF")
        }),
    }
}

fn write_table(path: &Path, order: &[usize], names: Option<&[String]>) -> Result<()> {
    let mut header = vec!["number".to_owned()];
    if let Some(names) = names {
        check::size("names", order.len(), names.len()).in_file(path)?;
        header.push("name".into());
    }
    let rows = order.iter().map(|&city| {
        let mut row = vec![(city + 1).to_string()];
        row.extend(names.map(|names| names[city].clone()));
        row
    });
    write_csv(path, [header].into_iter().chain(rows))
}
