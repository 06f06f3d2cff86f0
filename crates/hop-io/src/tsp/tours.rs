//! Tours in files, where cities are numbered from 1.

use std::path::Path;

use hop_opt::tsp::Tour;

use super::Cities;
use super::tsplib::{Document, is_tsplib};
use crate::error::InFile;
use crate::numbers::whole;
use crate::paths::extension;
use crate::table::{Contents, Table};
use crate::text::{lines, quote, read_text};
use crate::{Error, MemoryLimit, Result, npy, printable, read_vector, write_atomic, write_csv};

/// Reads a tour of this many cities: a TSPLIB tour, a list of numbers, or a table that [`write_tour`] made.
///
/// The first city may be repeated at the end, and a tour that holds a 0 is numbered from 0.
pub fn read_tour(path: &Path, cities: usize, limit: MemoryLimit) -> Result<Tour> {
    let mut order = if npy::is_array(path) {
        let cells: Vec<String> = read_vector(path, limit)?.iter().map(f64::to_string).collect();
        numbers(path, cells.iter().map(|cell| (1, cell.as_str())))?
    } else {
        listed_cities(path, &read_text(path, limit)?)?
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

fn listed_cities(path: &Path, text: &str) -> Result<Vec<usize>> {
    if is_tsplib(text) {
        let section = Document::parse(path, text)?.sections.remove("TOUR_SECTION");
        return numbers(
            path,
            section.ok_or_else(|| Error::new(path, "the file has no TOUR_SECTION"))?,
        );
    }
    if lines(text)
        .next()
        .is_none_or(|(_, line)| !line.contains(char::is_alphabetic) || line.starts_with('#'))
    {
        return numbers(path, lines(text).filter(|(_, line)| !line.starts_with('#')));
    }
    let table = Table::parse(path, text, Contents::Numbers)?;
    let values = table.values()?;
    let column = |column: usize| values.column(column).iter().map(f64::to_string).collect();
    let cells: Vec<String> =
        match (table.headings().iter().position(|heading| heading == "number"), table.labels()) {
            (Some(numbers), _) => column(numbers),
            (_, Some(cities))
                if cities.iter().all(|city| whole(city).is_some())
                    && values.column(0).iter().is_sorted() =>
            {
                cities
            }
            _ if values.ncols() == 1 => column(0),
            _ => {
                let message =
                    "several columns could hold the cities; head the right one \"number\"";
                return Err(Error::new(path, message));
            }
        };
    numbers(path, table.lines().zip(cells.iter().map(String::as_str)))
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
        whole(word)
            .ok_or_else(|| Error::at(path, line, format!("{} is not a city's number", quote(word))))
    };
    words.take_while(|&(_, word)| word != "-1" && word != "EOF").map(city).collect()
}

/// Writes a tour as a table if the name ends in `.csv`, as an array for `.npy`, and otherwise in TSPLIB's format.
pub fn write_tour(path: &Path, cities: &Cities, tour: &Tour) -> Result<()> {
    let length = cities.instance.length(tour).in_file(path)?;
    if extension(path) == "npy" {
        return npy::write(
            path,
            &tour.cities().iter().map(|&city| city as i64 + 1).collect::<ndarray::Array1<_>>(),
        );
    }
    if extension(path) == "csv" {
        let names = cities.names.as_ref().map_or(tour.cities().len(), Vec::len);
        hop_core::check::size("names", tour.cities().len(), names).in_file(path)?;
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
