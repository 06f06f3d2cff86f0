//! Cities from a table or an array: coordinates, latitudes and longitudes, or a distance matrix.

use std::path::Path;

use hop_opt::tsp::{Instance, Metric};
use ndarray::{Array2, Axis};

use super::axes::{Axes, LATITUDE};
use super::cities::Cities;
use super::roads::{NoRoad, RoadOptions, in_sparse_matrix, question_zeros};
use crate::error::{Error, InFile, Remedy, Result};
use crate::headings::words;
use crate::matrix::{Values, is_triangular, matched_columns, mirror_triangle};
use crate::note::Part;
use crate::numbers::{Cell, is_no_road};
use crate::paths::stem;
use crate::reader::Reader;
use crate::table::{Contents, Sheet, Table, read_table};

/// A square table with more rows than this cannot be coordinates.
const MOST_AXES: usize = 3;

/// The largest size of a longitude, in degrees.
const LARGEST_ANGLE: f64 = 180.0;

/// Cities, with the columns of numbers that they have no use for.
struct Reading {
    cities: Cities,
    unused: Vec<usize>,
    /// Whether coordinates that were taken to be in a plane look like latitudes and longitudes.
    may_be_degrees: bool,
}

pub(super) fn in_sheet(
    path: &Path,
    sheet: &Sheet,
    options: RoadOptions,
    reader: &Reader,
) -> Result<Cities> {
    let interpret = |table: &Table<'_>| in_table(table, options);
    read_table(path, sheet, Contents::Numbers, reader, interpret)?.finished(path, options, reader)
}

pub(super) fn in_array(
    path: &Path,
    values: Values,
    options: RoadOptions,
    reader: &Reader,
) -> Result<Cities> {
    options.check_for_no_list(path)?;
    let mut values = match values {
        Values::Sparse { rows, columns, entries } if rows == columns => {
            return in_sparse_matrix(path, rows, entries, options);
        }
        Values::Sparse { .. } => {
            return Err(Error::new(path, "a sparse matrix of roads must be square"));
        }
        Values::Full(values) => values,
    };
    if values.is_square() && values.diag().iter().all(|entry| !entry.is_finite()) {
        values.diag_mut().fill(0.0);
    }
    if !is_matrix(&values) {
        values = Values::Full(values).into_finite(path, reader)?;
    }
    from_numbers(path, values, options)?.finished(path, options, reader)
}

impl Reading {
    fn finished(self, path: &Path, options: RoadOptions, reader: &Reader) -> Result<Cities> {
        if self.cities.map.is_some() {
            options.check_for_points(path)?;
        }
        for column in self.unused {
            reader.note(path, Part::Column(column + 1), "unused");
        }
        if self.may_be_degrees {
            let taken_as = "the numbers as x and y (if they are degrees, head them lat and lon)";
            reader.note(path, Part::Whole, taken_as);
        }
        Ok(self.cities)
    }
}

impl From<Cities> for Reading {
    fn from(cities: Cities) -> Self {
        Self { cities, unused: Vec::new(), may_be_degrees: false }
    }
}

fn in_table(table: &Table<'_>, options: RoadOptions) -> Result<Reading> {
    let path = table.path;
    let besides = |used: &[usize]| {
        let mut columns = table.value_columns();
        columns.retain(|column| !used.contains(column));
        columns
    };
    let headings: Vec<Vec<&str>> =
        (0..table.width).map(|column| table.headings(column).collect()).collect();
    let mut reading: Reading = if let Some(columns) = matched_columns(table)? {
        from_matrix(path, distances(table, &columns, options)?, options)?.into()
    } else if let Some(axes) = Axes::named_by(path, &headings)? {
        let cities = in_metric(path, table.values_in(&axes.columns)?, axes.metric)?;
        Reading { unused: besides(&axes.columns), ..cities.into() }
    } else {
        without_headings(table, options)?
    };
    reading.cities.names = table.labels();
    Ok(reading)
}

fn without_headings(table: &Table<'_>, options: RoadOptions) -> Result<Reading> {
    let columns = table.value_columns();
    let mut diagonal = table.body.iter().zip(&columns).map(|(row, &column)| row.cell(column));
    let lacks_roads = || {
        table.is_hollow() && columns.iter().flat_map(|&column| table.column(column)).any(is_no_road)
    };
    let is_square = columns.len() == table.body.len();
    let lacks_diagonal = diagonal.all(|cell| Cell::of(cell) != Cell::Number);
    if is_square && (columns.len() > MOST_AXES || lacks_diagonal || lacks_roads()) {
        return Ok(from_matrix(table.path, distances(table, &columns, options)?, options)?.into());
    }
    // Degrees that are taken for a plane would give a wrong tour.
    let names_degrees =
        |cell: &str| words(cell).iter().any(|word| LATITUDE.contains(&word.as_str()));
    if let Some(title) = table.titles.iter().find(|title| title.cells().any(names_degrees)) {
        let message = "this line names a latitude, but does not have a heading for each column";
        return Err(Error::at(table.path, title.line, message));
    }
    let reading = from_numbers(table.path, table.values_in(&columns)?, options)?;
    Ok(Reading { unused: reading.unused.iter().map(|&place| columns[place]).collect(), ..reading })
}

/// The diagonal is 0, whatever it holds.
fn distances(table: &Table<'_>, columns: &[usize], options: RoadOptions) -> Result<Array2<f64>> {
    let allows_nan = matches!(options.no_road, Some(NoRoad::Value(mark)) if mark.is_nan());
    table.fill(columns.len(), |city, row, other| {
        let cell = || row.cell(columns[other]);
        match row.bytes(columns[other]) {
            _ if city == other => Ok(0.0),
            [.., b'0'..=b'9'] => table.value(row, columns[other]),
            _ if is_no_road(cell()) => Ok(f64::INFINITY),
            _ if allows_nan && Cell::of(cell()) == Cell::Missing => Ok(f64::NAN),
            _ => table.value(row, columns[other]),
        }
    })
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

fn from_numbers(path: &Path, values: Array2<f64>, options: RoadOptions) -> Result<Reading> {
    match values.dim() {
        _ if is_matrix(&values) => Ok(from_matrix(path, values, options)?.into()),
        (_, 2) => from_points(path, values),
        (_, 3) if counts_rows(&values) => {
            let reading = from_points(path, values.select(Axis(1), &[1, 2]))?;
            Ok(Reading { unused: vec![0], ..reading })
        }
        (_, 3) => {
            let advice = "add one of those as a header, or give distances as a square table";
            Err(Error::new(
                path,
                format!("three columns could be x,y,z or id,x,y or from,to,distance; {advice}"),
            ))
        }
        (rows, columns) => {
            let fault = format!(
                "{rows} rows of {columns} numbers are neither x,y nor a square distance matrix"
            );
            Err(Error::new(path, format!("{fault}; a header can name the x,y or lat,lon columns")))
        }
    }
}

/// Coordinates that no heading names are taken to be in a plane.
fn from_points(path: &Path, points: Array2<f64>) -> Result<Reading> {
    let is_angle = |value: &f64| value.abs() <= LARGEST_ANGLE;
    let is_past_unit_square = |value: &f64| value.abs() > 1.0 && value.fract() != 0.0;
    let may_be_degrees = points.iter().all(is_angle) && points.iter().any(is_past_unit_square);
    Ok(Reading { may_be_degrees, ..in_metric(path, points, Metric::Euclidean)?.into() })
}

pub(super) fn in_metric(path: &Path, points: Array2<f64>, metric: Metric) -> Result<Cities> {
    let instance = Instance::from_points(points.view(), metric).in_file(path)?;
    if metric == Metric::GreatCircle {
        let kind = "latitude and longitude, in great-circle kilometres";
        return Ok(Cities::new(stem(path), kind, instance).with_flat_map(&points));
    }
    let kind = if points.ncols() == 2 { "plane coordinates" } else { "coordinates in space" };
    let map = Some(points.select(Axis(1), &[0, 1]));
    Ok(Cities { map, ..Cities::new(stem(path), kind, instance) })
}

pub(super) fn from_matrix(
    path: &Path,
    mut matrix: Array2<f64>,
    options: RoadOptions,
) -> Result<Cities> {
    options.mark_matrix(path, &mut matrix)?;
    // A table with one triangle left at zero or blank holds each distance once.
    let is_mirrored =
        mirror_triangle(&mut matrix, 0.0) || mirror_triangle(&mut matrix, f64::INFINITY);
    if options.no_road.is_none() {
        question_zeros(path, &matrix)?;
    }
    let kind = if is_mirrored { "one triangle of a distance matrix" } else { "distance matrix" };
    let has_marks = matrix
        .indexed_iter()
        .any(|((from, to), &entry)| from != to && (entry < 0.0 || entry.is_nan()));
    let instance = Instance::from_matrix(matrix).in_file(path);
    let instance = instance
        .map_err(|error| if has_marks { error.with_remedy(Remedy::NoRoadMark) } else { error })?;
    Ok(Cities::new(stem(path), kind, instance))
}
