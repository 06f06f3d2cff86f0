//! Cities from a table: coordinates, latitudes and longitudes, or a distance matrix.

use std::collections::HashMap;
use std::path::Path;

use hop_opt::tsp::{Instance, Metric};
use ndarray::{Array2, Axis};

use super::{Cities, flat_map};
use crate::arrays::is_triangular;
use crate::error::InFile;
use crate::paths::stem;
use crate::table::{Contents, LATITUDE, LONGITUDE, Table};
use crate::{Error, Result};

pub(super) fn parse(path: &Path, text: &str) -> Result<Cities> {
    let table = Table::parse(path, text, Contents::Distances)?;
    let (title, names) = (stem(path), table.labels());
    let column = |names: &[&str]| table.column(names);
    let order = names.as_ref().and_then(|names| columns_of_rows(names, table.headings()));
    if let Some(order) = order {
        let matrix = table.values()?.select(Axis(1), &order).as_standard_layout().into_owned();
        return from_numbers(path, title, matrix, names);
    }
    match (column(&LATITUDE), column(&LONGITUDE), column(&["x"]), column(&["y"])) {
        (Some(latitude), Some(longitude), ..) => {
            let degrees = table.values_below(&[latitude, longitude])?;
            let instance =
                Instance::from_points(degrees.view(), Metric::GreatCircle).in_file(path)?;
            let kind = "latitude and longitude, in great-circle kilometres";
            Ok(Cities {
                names,
                map: Some(flat_map(&degrees)),
                ..Cities::new(title, kind, instance)
            })
        }
        (.., Some(x), Some(y)) => {
            let axes: Vec<usize> = [x, y].into_iter().chain(column(&["z"])).collect();
            from_points(path, title, table.values_below(&axes)?, names)
        }
        _ => from_numbers(path, title, table.values()?, names),
    }
}

/// For each row of a matrix, the column with its name, if each has its own.
fn columns_of_rows(names: &[String], headings: &[String]) -> Option<Vec<usize>> {
    let mut columns: HashMap<&String, usize> = headings.iter().zip(0..).collect();
    let order = names.iter().map(|name| columns.remove(&name.to_lowercase())).collect();
    if names.len() == headings.len() { order } else { None }
}

/// Two or three rows of as many numbers are coordinates, unless just the diagonal, or one triangle with it, is zero.
fn is_matrix(values: &Array2<f64>) -> bool {
    let is_triangle = || {
        values.nrows() == 3
            && values.diag().iter().all(|&entry| entry == 0.0)
            && is_triangular(values)
            && !counts_rows(values)
    };
    values.is_square()
        && (values.nrows() > 3
            || is_triangle()
            || values.indexed_iter().all(|((from, to), &entry)| (from == to) == (entry == 0.0)))
}

/// Whether the first column numbers the rows.
fn counts_rows(values: &Array2<f64>) -> bool {
    [0, 1].into_iter().any(|from| {
        values.column(0).iter().zip(from..).all(|(&value, row): (_, u32)| value == f64::from(row))
    })
}

pub(super) fn from_numbers(
    path: &Path,
    title: String,
    values: Array2<f64>,
    names: Option<Vec<String>>,
) -> Result<Cities> {
    match values.ncols() {
        _ if is_matrix(&values) => from_matrix(path, title, values, names),
        2 => from_points(path, title, values, names),
        3 if counts_rows(&values) => {
            from_points(path, title, values.select(Axis(1), &[1, 2]), names)
        }
        3 => Err(Error::new(
            path,
            "three columns could be x,y,z or id,x,y; add one of those as a header, or give distances as a square table",
        )),
        columns => Err(Error::new(
            path,
            format!(
                "{} rows of {columns} numbers are neither x,y nor a square distance matrix; a header can name the x,y or lat,lon columns",
                values.nrows()
            ),
        )),
    }
}

fn from_points(
    path: &Path,
    title: String,
    points: Array2<f64>,
    names: Option<Vec<String>>,
) -> Result<Cities> {
    let instance = Instance::from_points(points.view(), Metric::Euclidean).in_file(path)?;
    Ok(Cities {
        names,
        map: Some(points.select(Axis(1), &[0, 1])),
        ..Cities::new(title, "coordinates", instance)
    })
}

/// A table with one triangle left at zero holds each distance once.
fn from_matrix(
    path: &Path,
    title: String,
    mut matrix: Array2<f64>,
    names: Option<Vec<String>>,
) -> Result<Cities> {
    let triangular = is_triangular(&matrix);
    if triangular {
        matrix = &matrix + &matrix.t();
    }
    let kind = if triangular { "one triangle of a distance matrix" } else { "distance matrix" };
    Ok(Cities { names, ..Cities::new(title, kind, Instance::from_matrix(matrix).in_file(path)?) })
}
