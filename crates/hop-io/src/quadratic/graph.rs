//! Graphs for Max-Cut.

use std::path::Path;

use hop_opt::quadratic::Model;
use serde::{Deserialize, Serialize};

use super::Format;
use super::list::{Entry, List, cells};
use crate::error::InFile;
use crate::numbers::whole;
use crate::text::read_text;
use crate::{Error, ErrorKind, MemoryLimit, Result, npy};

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
    let has_header =
        list.body().next().is_some_and(|(_, line)| cells(line).all(|cell| whole(cell).is_none()));
    let (nodes, mut edges) = list.uncounted(has_header.into(), Some(1.0))?;
    let first = usize::from(edges.iter().all(|&(a, b, _)| a.min(b) > 0));
    edges.iter_mut().for_each(|(a, b, _)| (*a, *b) = (*a - first, *b - first));
    Ok((nodes - first, edges))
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
    } else if edges().all(|(a, b, _)| a < b) || edges().all(|(a, b, _)| a > b) {
        Ok((matrix.nrows(), edges().collect()))
    } else {
        Err(Error::new(list.path, "the matrix of a graph must be symmetric or triangular"))
    }
}
