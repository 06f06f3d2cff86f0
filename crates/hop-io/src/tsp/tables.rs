//! Cities from a table: coordinates, latitudes and longitudes, or a distance matrix.

use std::path::Path;

use hop_opt::tsp::{Instance, Metric};
use ndarray::{Array2, Axis};

use super::{Cities, flat_map};
use crate::error::InFile;
use crate::table::{Contents, Table};
use crate::text::stem;
use crate::{Error, Result};

pub(super) fn parse(path: &Path, text: &str) -> Result<Cities> {
    let Table { values, headings, labels, .. } = Table::parse(path, text, Contents::Distances)?;
    let headings = headings.unwrap_or_default();
    let column = |names: &[&str]| {
        headings.iter().position(|heading| {
            heading.split(|c: char| !c.is_alphabetic()).any(|word| names.contains(&word))
        })
    };
    let (title, names) = (stem(path), labels);
    let names_its_columns = names.as_ref().is_some_and(|names| {
        names.iter().map(|name| name.to_lowercase()).eq(headings.iter().cloned())
    });
    match (
        column(&["lat", "latitude"]),
        column(&["lon", "lng", "long", "longitude"]),
        column(&["x"]),
        column(&["y"]),
    ) {
        _ if names_its_columns && values.is_square() => from_numbers(path, title, values, names),
        (Some(latitude), Some(longitude), ..) => {
            let degrees = values.select(Axis(1), &[latitude, longitude]);
            let instance =
                Instance::from_points(degrees.view(), Metric::GreatCircle).in_file(path)?;
            let kind = "latitude and longitude, in great-circle kilometres".into();
            Ok(Cities {
                title,
                kind,
                instance,
                names,
                map: Some(flat_map(&degrees)),
                has_fixed_edges: false,
            })
        }
        (.., Some(x), Some(y)) => {
            let axes: Vec<usize> = [x, y].into_iter().chain(column(&["z"])).collect();
            from_points(path, title, values.select(Axis(1), &axes), names)
        }
        _ => from_numbers(path, title, values, names),
    }
}

/// Two or three rows of as many numbers are coordinates, unless just the diagonal is zero.
fn is_matrix(values: &Array2<f64>) -> bool {
    values.is_square()
        && (values.nrows() > 3
            || values.indexed_iter().all(|((from, to), &entry)| (from == to) == (entry == 0.0)))
}

pub(super) fn from_numbers(
    path: &Path,
    title: String,
    values: Array2<f64>,
    names: Option<Vec<String>>,
) -> Result<Cities> {
    let counts_rows = |from: u32| {
        values.column(0).iter().zip(from..).all(|(&value, row)| value == f64::from(row))
    };
    match values.ncols() {
        _ if is_matrix(&values) => {
            let instance = Instance::from_matrix(values).in_file(path)?;
            Ok(Cities {
                title,
                kind: "distance matrix".into(),
                instance,
                names,
                map: None,
                has_fixed_edges: false,
            })
        }
        2 => from_points(path, title, values, names),
        3 if counts_rows(0) || counts_rows(1) => {
            from_points(path, title, values.select(Axis(1), &[1, 2]), names)
        }
        3 => Err(Error::new(
            path,
            "three columns could be x,y,z or id,x,y; add one of those as a header",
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
        title,
        kind: "coordinates".into(),
        instance,
        names,
        map: Some(points.select(Axis(1), &[0, 1])),
        has_fixed_edges: false,
    })
}
