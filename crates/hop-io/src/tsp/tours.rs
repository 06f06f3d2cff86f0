//! Tours in files, where cities are numbered from 1.

use std::path::Path;

use hop_opt::tsp::Tour;

use super::Cities;
use super::tsplib::{Document, is_tsplib};
use crate::error::InFile;
use crate::table::{Contents, Table};
use crate::text::{extension, lines, quote, read_text};
use crate::{Error, MemoryLimit, Result, printable, write_atomic, write_csv};

/// Reads a tour of this many cities: a TSPLIB tour, a list of numbers, or a table that [`write_tour`] made.
///
/// The first city may be repeated at the end, and a tour that holds a 0 is numbered from 0.
pub fn read_tour(path: &Path, cities: usize, limit: MemoryLimit) -> Result<Tour> {
    let text = read_text(path, limit)?;
    let mut order = if is_tsplib(&text) {
        let section = Document::parse(path, &text)?.sections.remove("TOUR_SECTION");
        numbers(path, section.ok_or_else(|| Error::new(path, "the file has no TOUR_SECTION"))?)?
    } else if lines(&text)
        .next()
        .is_some_and(|(_, line)| line.contains(char::is_alphabetic) && !line.starts_with('#'))
    {
        let Table { values, lines, labels, headings } =
            Table::parse(path, &text, Contents::Numbers)?;
        let column = |column: usize| values.column(column).iter().map(f64::to_string).collect();
        let cells: Vec<String> =
            match (headings.iter().flatten().position(|heading| heading == "number"), labels) {
                (Some(numbers), _) => column(numbers),
                (_, Some(cities))
                    if cities.iter().all(|city| city.parse::<usize>().is_ok())
                        && values.column(0).iter().is_sorted() =>
                {
                    cities
                }
                _ if values.ncols() == 1 => column(0),
                _ => {
                    return Err(Error::new(
                        path,
                        "several columns could hold the cities; head the right one \"number\"",
                    ));
                }
            };
        numbers(path, lines.into_iter().zip(cells.iter().map(String::as_str)))?
    } else {
        numbers(path, lines(&text).filter(|(_, line)| !line.starts_with('#')))?
    };
    if order.len() == cities + 1 && order.first() == order.last() {
        order.pop();
    }
    if order.len() != cities {
        return Err(Error::new(
            path,
            format!("the tour has {} cities, but the instance has {cities}", order.len()),
        ));
    }
    let first = usize::from(!order.contains(&0) || order.contains(&cities));
    if order.iter().any(|&city| city < first) {
        return Err(Error::new(
            path,
            format!("the tour has both city 0 and city {cities}; number the cities from 1"),
        ));
    }
    Tour::new(order.into_iter().map(|city| city - first).collect()).in_file(path)
}

fn numbers<'a>(
    path: &Path,
    lines: impl IntoIterator<Item = (usize, &'a str)>,
) -> Result<Vec<usize>> {
    let is_separator = |c: char| c.is_whitespace() || ",;[]".contains(c);
    let words = lines.into_iter().flat_map(|(line, text)| {
        text.split(is_separator).filter(|word| !word.is_empty()).map(move |word| (line, word))
    });
    let city = |(line, word): (usize, &str)| {
        word.parse()
            .map_err(|_| Error::at(path, line, format!("{} is not a city's number", quote(word))))
    };
    words.take_while(|&(_, word)| word != "-1" && word != "EOF").map(city).collect()
}

/// Writes a tour as a table if the name ends in `.csv`, and otherwise in TSPLIB's format.
pub fn write_tour(path: &Path, cities: &Cities, tour: &Tour) -> Result<()> {
    let length = cities.instance.length(tour).in_file(path)?;
    if extension(path) == "csv" {
        let row = |number: String, name: Option<&str>| {
            [Some(number), name.map(String::from)].into_iter().flatten().collect()
        };
        let rows = tour.cities().iter().map(|&city| {
            row((city + 1).to_string(), cities.names.as_ref().map(|names| names[city].as_str()))
        });
        return write_csv(
            path,
            [row("number".into(), cities.names.as_ref().map(|_| "name"))].into_iter().chain(rows),
        );
    }
    write_atomic(path, |out| {
        let (title, count) = (printable(&cities.title), tour.cities().len());
        writeln!(
            out,
            "NAME : {title}.tour\nCOMMENT : Length {length}\nTYPE : TOUR\nDIMENSION : {count}\nTOUR_SECTION"
        )?;
        tour.cities().iter().try_for_each(|city| writeln!(out, "{}", city + 1))?;
        writeln!(out, "-1\nEOF")
    })
}
