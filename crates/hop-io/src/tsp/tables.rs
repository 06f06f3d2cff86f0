//! Cities from a table or an array: coordinates, latitudes and longitudes, or a distance matrix.

use std::path::Path;

use hop_opt::tsp::{Instance, Metric};
use ndarray::{Array2, Axis};

use super::cities::{Cities, flat_map};
use crate::brackets::one_sheet;
use crate::error::{Error, InFile, Result};
use crate::headings::words;
use crate::matrix::{Values, is_triangular, matched_columns};
use crate::note::Part;
use crate::numbers::Cell;
use crate::paths::stem;
use crate::reader::Reader;
use crate::table::{Contents, Table, read_table};

const LATITUDE: [&str; 2] = ["lat", "latitude"];
const LONGITUDE: [&str; 4] = ["lon", "long", "lng", "longitude"];

/// Words that may stand beside an axis in its heading, as in `x_coord` or `Z (km)`.
const BESIDE_AN_AXIS: [&str; 9] =
    ["coord", "coordinate", "pos", "position", "m", "km", "mm", "cm", "ft"];

/// A square table with more rows than this cannot be coordinates.
const MOST_AXES: usize = 3;

/// Cities, with the columns of numbers that they have no use for.
struct Reading {
    cities: Cities,
    unused: Vec<usize>,
}

pub(super) fn in_text(path: &Path, text: &str, reader: &Reader) -> Result<Cities> {
    let sheet = one_sheet(path, text, reader)?;
    Ok(read_table(path, &sheet, Contents::Numbers, reader, in_table)?.noted(path, reader))
}

pub(super) fn in_array(path: &Path, values: Values, reader: &Reader) -> Result<Cities> {
    let Values::Full(mut values) = values else {
        return Err(Error::new(path, "a sparse matrix leaves distances out; give them all"));
    };
    if values.is_square() && values.diag().iter().all(|entry| !entry.is_finite()) {
        values.diag_mut().fill(0.0);
    }
    let values = Values::Full(values).into_finite(path, reader)?;
    Ok(from_numbers(path, values)?.noted(path, reader))
}

impl Reading {
    fn noted(self, path: &Path, reader: &Reader) -> Cities {
        for column in self.unused {
            reader.note(path, Part::Column(column + 1), "unused");
        }
        self.cities
    }
}

impl From<Cities> for Reading {
    fn from(cities: Cities) -> Self {
        Self { cities, unused: Vec::new() }
    }
}

fn in_table(table: &Table<'_>) -> Result<Reading> {
    let path = table.path;
    let besides = |used: &[usize]| {
        let mut columns = table.value_columns();
        columns.retain(|column| !used.contains(column));
        columns
    };
    let mut reading: Reading = if let Some(columns) = matched_columns(table)? {
        from_matrix(path, distances(table, &columns)?)?.into()
    } else if let (Some(latitude), Some(longitude)) =
        (headed(table, &LATITUDE)?, headed(table, &LONGITUDE)?)
    {
        let axes = [latitude, longitude];
        Reading { cities: from_degrees(path, table.values_in(&axes)?)?, unused: besides(&axes) }
    } else if let (Some(x), Some(y)) = (headed(table, &["x"])?, headed(table, &["y"])?) {
        let axes: Vec<usize> = [x, y].into_iter().chain(height_column(table)?).collect();
        Reading { cities: from_points(path, table.values_in(&axes)?)?, unused: besides(&axes) }
    } else {
        without_headings(table)?
    };
    reading.cities.names = table.labels();
    Ok(reading)
}

fn without_headings(table: &Table<'_>) -> Result<Reading> {
    let columns = table.value_columns();
    let mut diagonal = table.body.iter().zip(&columns).map(|(row, &column)| row.cell(column));
    let is_square = columns.len() == table.body.len();
    let lacks_diagonal = diagonal.all(|cell| Cell::of(cell) != Cell::Number);
    if is_square && (columns.len() > MOST_AXES || lacks_diagonal) {
        return Ok(from_matrix(table.path, distances(table, &columns)?)?.into());
    }
    // Degrees that are taken for a plane would give a wrong tour.
    let names_degrees =
        |cell: &str| words(cell).iter().any(|word| LATITUDE.contains(&word.as_str()));
    if let Some(title) = table.titles.iter().find(|title| title.cells().any(names_degrees)) {
        let message = "this line names a latitude, but does not have a heading for each column";
        return Err(Error::at(table.path, title.line, message));
    }
    let reading = from_numbers(table.path, table.values_in(&columns)?)?;
    Ok(Reading { unused: reading.unused.iter().map(|&place| columns[place]).collect(), ..reading })
}

/// The diagonal is 0, whatever it holds.
fn distances(table: &Table<'_>, columns: &[usize]) -> Result<Array2<f64>> {
    table.fill(columns.len(), |city, row, other| {
        if city == other { Ok(0.0) } else { table.value(row, columns[other]) }
    })
}

/// The column whose heading is one of these names, or else has one as a word and the fewest others.
fn headed(table: &Table<'_>, names: &[&str]) -> Result<Option<usize>> {
    let other_words = |column: usize| {
        let headings = table.headings(column).map(words);
        let naming =
            headings.filter(|words| words.iter().any(|word| names.contains(&word.as_str())));
        naming.map(|words| words.len() - 1).min()
    };
    let Some(fewest) = (0..table.width).filter_map(other_words).min() else { return Ok(None) };
    let best: Vec<usize> =
        (0..table.width).filter(|&column| other_words(column) == Some(fewest)).collect();
    if let [first, second, ..] = best[..] {
        let columns = format!("columns {} and {}", first + 1, second + 1);
        return Err(Error::new(
            table.path,
            format!("{columns} could both be {}; rename one", names[0]),
        ));
    }
    Ok(Some(best[0]))
}

/// Points need no third axis, so a heading such as `z_score` does not give them one.
fn height_column(table: &Table<'_>) -> Result<Option<usize>> {
    let is_axis = |heading: &str| {
        words(heading).iter().all(|word| word == "z" || BESIDE_AN_AXIS.contains(&word.as_str()))
    };
    Ok(headed(table, &["z"])?.filter(|&column| table.headings(column).any(is_axis)))
}

/// Two or three rows of as many numbers are coordinates, unless just the diagonal, or one triangle with it, is zero.
fn is_matrix(values: &Array2<f64>) -> bool {
    if !values.is_square() || values.nrows() > MOST_AXES {
        return values.is_square();
    }
    let is_hollow = values.diag().iter().all(|&entry| entry == 0.0);
    let zeros = values.iter().filter(|&&entry| entry == 0.0).count();
    let is_triangle = values.nrows() == MOST_AXES && is_triangular(values) && !counts_rows(values);
    is_hollow && (zeros == values.nrows() || is_triangle)
}

/// Whether the first column numbers the rows, from 0 or 1.
fn counts_rows(values: &Array2<f64>) -> bool {
    let first = values[[0, 0]];
    let counts_on =
        values.column(0).indexed_iter().all(|(row, &value)| value == first + row as f64);
    counts_on && (first == 0.0 || first == 1.0)
}

fn from_numbers(path: &Path, values: Array2<f64>) -> Result<Reading> {
    match values.dim() {
        _ if is_matrix(&values) => Ok(from_matrix(path, values)?.into()),
        (_, 2) => Ok(from_points(path, values)?.into()),
        (_, 3) if counts_rows(&values) => {
            let cities = from_points(path, values.select(Axis(1), &[1, 2]))?;
            Ok(Reading { cities, unused: vec![0] })
        }
        (_, 3) => {
            let advice = "add one of those as a header, or give distances as a square table";
            Err(Error::new(path, format!("three columns could be x,y,z or id,x,y; {advice}")))
        }
        (rows, columns) => {
            let fault = format!(
                "{rows} rows of {columns} numbers are neither x,y nor a square distance matrix"
            );
            Err(Error::new(path, format!("{fault}; a header can name the x,y or lat,lon columns")))
        }
    }
}

fn from_degrees(path: &Path, degrees: Array2<f64>) -> Result<Cities> {
    let instance = Instance::from_points(degrees.view(), Metric::GreatCircle).in_file(path)?;
    let kind = "latitude and longitude, in great-circle kilometres";
    Ok(Cities { map: Some(flat_map(&degrees)), ..Cities::new(stem(path), kind, instance) })
}

fn from_points(path: &Path, points: Array2<f64>) -> Result<Cities> {
    let instance = Instance::from_points(points.view(), Metric::Euclidean).in_file(path)?;
    let map = Some(points.select(Axis(1), &[0, 1]));
    Ok(Cities { map, ..Cities::new(stem(path), "coordinates", instance) })
}

/// A table with one triangle left at zero holds each distance once.
fn from_matrix(path: &Path, mut matrix: Array2<f64>) -> Result<Cities> {
    let mut kind = "distance matrix";
    if is_triangular(&matrix) {
        matrix = &matrix + &matrix.t();
        kind = "one triangle of a distance matrix";
    }
    Ok(Cities::new(stem(path), kind, Instance::from_matrix(matrix).in_file(path)?))
}
