//! Graphs for Max-Cut.

use std::path::Path;

use hop_opt::quadratic::Model;
use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use super::Format;
use super::list::{Entry, List, cells};
use crate::arrays::is_triangular;
use crate::error::InFile;
use crate::numbers::{as_whole, whole};
use crate::table::{Contents, Table};
use crate::text::{lines, read_text};
use crate::{Error, ErrorKind, MemoryLimit, Result, npy};

const WEIGHT_HEADINGS: [&str; 6] = ["weight", "w", "length", "cost", "distance", "value"];

/// A file format for graphs. An edge with no weight has 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GraphFormat {
    /// `nodes edges`, then `i j weight` numbered from 1.
    Gset,
    /// `i j weight` with no counts, numbered from 0 if there is a node 0 and otherwise from 1.
    Edges,
    /// A symmetric or triangular matrix of weights, as a table or `.npy`.
    Matrix,
}

impl std::fmt::Display for GraphFormat {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Reads a graph for Max-Cut. With no format, an array is a matrix and text is Gset.
pub fn read_graph(
    path: &Path,
    format: Option<GraphFormat>,
    limit: MemoryLimit,
) -> Result<(Model, GraphFormat)> {
    let usual = if npy::is_array(path) { GraphFormat::Matrix } else { GraphFormat::Gset };
    let chosen = format.unwrap_or(usual);
    let text = if chosen == GraphFormat::Matrix { String::new() } else { read_text(path, limit)? };
    let list = List { path, text: &text, limit };
    let (nodes, edges) = match chosen {
        GraphFormat::Gset if format.is_none() => assumed_gset(&list)?,
        GraphFormat::Gset => list.counted(Some(1.0))?,
        GraphFormat::Edges => edge_list(&list)?,
        GraphFormat::Matrix => adjacency(&list)?,
    };
    Ok((Model::max_cut(nodes, edges).in_file(path)?, chosen))
}

fn assumed_gset(list: &List<'_>) -> Result<(usize, Vec<Entry>)> {
    let (nodes, edges) = list.counted(Some(1.0)).map_err(|mut error| {
        if error.kind == ErrorKind::Invalid && list.body().next().is_some() {
            error.message += "; if the file does not start with its counts of nodes and edges, give --format edges or matrix";
        }
        error
    })?;
    if Format::of_path(list.path) == Some(Format::Biqmac) && edges.iter().any(|(a, b, _)| a == b) {
        let message = "its name and its diagonal entries are those of a QUBO; use `hop qubo`, or give --format gset";
        return Err(Error::new(list.path, message));
    }
    Ok((nodes, edges))
}

fn edge_list(list: &List<'_>) -> Result<(usize, Vec<Entry>)> {
    let has_header = lines(list.text)
        .find(|(_, line)| !line.starts_with(['#', '%']) && !line.starts_with("c "))
        .is_some_and(|(_, line)| cells(line).next().and_then(whole).is_none());
    let (nodes, mut edges) =
        if has_header { list.sized(edge_table(list)?)? } else { list.uncounted(Some(1.0))? };
    let first = usize::from(edges.iter().all(|&(a, b, _)| a.min(b) > 0));
    edges.iter_mut().for_each(|(a, b, _)| (*a, *b) = (*a - first, *b - first));
    Ok((nodes - first, edges))
}

/// Edges under a header, which may name their columns among others.
fn edge_table(list: &List<'_>) -> Result<Vec<Entry>> {
    let table = Table::parse(list.path, list.text, Contents::Edges)?;
    let (columns, weight) = (table.headings().len(), table.column(&WEIGHT_HEADINGS));
    let values = match (
        table.column(&["source", "from"]).zip(table.column(&["target", "to"])),
        weight,
    ) {
        (Some((source, target)), Some(weight)) => table.values_below(&[source, target, weight])?,
        (_, None) if columns < 3 => table.values()?,
        (None, Some(2)) if columns == 3 => table.values()?,
        _ => {
            return Err(Error::new(
                list.path,
                "the columns are in doubt; head them source, target and weight, or keep only the nodes",
            ));
        }
    };

    let edge = |(row, line): (ArrayView1<'_, f64>, usize)| {
        let edge =
            || Some((as_whole(row[0])?, as_whole(row[1])?, row.get(2).copied().unwrap_or(1.0)));
        let message = "expected the numbers of two nodes and a weight";
        matches!(row.len(), 2 | 3)
            .then(edge)
            .flatten()
            .ok_or_else(|| Error::at(list.path, line, message))
    };
    values.outer_iter().zip(table.lines()).map(edge).collect()
}

fn adjacency(list: &List<'_>) -> Result<(usize, Vec<Entry>)> {
    let matrix = list.matrix()?;
    let edges = || {
        matrix
            .indexed_iter()
            .filter(|((a, b), weight)| a != b && **weight != 0.0)
            .map(|((a, b), &weight)| (a, b, weight))
    };
    if matrix == matrix.t() {
        Ok((matrix.nrows(), edges().filter(|(a, b, _)| a < b).collect()))
    } else if is_triangular(&matrix) {
        Ok((matrix.nrows(), edges().collect()))
    } else {
        Err(Error::new(list.path, "the matrix of a graph must be symmetric or triangular"))
    }
}
