//! What the names in a caller's data frames and graphs mean. The rules are those for files.

use hop_io::tsp::Axes;
use hop_opt::tsp::Metric;
use pyo3::prelude::*;

use crate::error::Result;
use crate::outputs::Plain;

/// For each row of a square frame, the place of the column with its name, unless they are unrelated.
#[pyfunction]
pub fn match_columns(
    name: &str,
    rows: Option<Vec<String>>,
    columns: Vec<String>,
) -> Result<Option<Vec<usize>>> {
    let columns: Vec<&str> = columns.iter().map(String::as_str).collect();
    Ok(hop_io::match_columns(name, rows.as_deref(), &columns)?)
}

/// The places of the columns of coordinates and their metric, if the headings name any.
#[pyfunction]
pub fn named_axes(headings: Vec<String>) -> Result<Option<(Vec<usize>, Plain<Metric>)>> {
    let headings: Vec<Vec<&str>> = headings.iter().map(|heading| vec![heading.as_str()]).collect();
    let axes = Axes::named_by("points".as_ref(), &headings)?;
    Ok(axes.map(|axes| (axes.columns, Plain(axes.metric))))
}

/// The attribute that weighs a graph's edges, among the names of those that hold numbers.
#[pyfunction]
pub fn weight_attribute(numeric: Vec<String>) -> Result<Option<String>> {
    let numeric: Vec<&str> = numeric.iter().map(String::as_str).collect();
    Ok(hop_io::quadratic::weight_attribute("the graph".as_ref(), &numeric)?.map(String::from))
}
