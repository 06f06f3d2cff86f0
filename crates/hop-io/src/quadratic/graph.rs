//! Graphs for Max-Cut.

use std::path::Path;

use hop_opt::quadratic::Model;
use ndarray::Array2;
use rayon::prelude::*;

use super::counted::{Counts, check_matrix, check_size, check_square};
use super::edge_table::Weights;
use super::edges;
use super::format::{Format, GraphFormat};
use super::names::Names;
use crate::dimod;
use crate::error::{Error, ErrorKind, InFile, Remedy, Result};
use crate::input::{Input, Kind};
use crate::list::{Entry, List, cells};
use crate::matrix::{self, Matrix, Values};
use crate::note::Part;
use crate::npy::Arrays;
use crate::numbers::whole;
use crate::reader::Reader;

/// Weights that differ by this share of the largest are equal to the rounding of a 32-bit float.
const ROUNDING: f64 = 1e-6;

/// A graph as its file describes it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Graph {
    /// The model whose value is the cut.
    pub model: Model,
    /// The format that it was read in.
    pub format: GraphFormat,
    /// What the file calls each node.
    pub names: Names,
}

impl Graph {
    /// The graph of a matrix that is in no file. Errors call it by `name`.
    ///
    /// # Errors
    /// If the matrix is neither symmetric nor triangular, is not finite, or is past the reader's limit.
    pub fn of_matrix(name: &str, values: Values, reader: &Reader) -> Result<Self> {
        from_matrix(Path::new(name), values.into(), reader)
    }
}

/// Reads a graph for Max-Cut, in the given format or else the one that the file declares.
///
/// Text that declares none is taken as Gset, whose counts then have to fit.
///
/// ```
/// use std::path::Path;
/// use hop_io::quadratic::{GraphFormat, read_graph};
///
/// let reader = hop_io::Reader::default().with_bytes("g.txt", "Bonn Ulm 2\nUlm Kiel 3");
/// let graph = read_graph(Path::new("g.txt"), Some(GraphFormat::Edges), &reader)?;
/// assert_eq!(graph.names.iter().collect::<Vec<_>>(), ["Bonn", "Ulm", "Kiel"]);
/// # Ok::<(), hop_io::Error>(())
/// ```
///
/// # Errors
/// If the file cannot be read, has two readings, or is not in that format.
pub fn read_graph(path: &Path, format: Option<GraphFormat>, reader: &Reader) -> Result<Graph> {
    let mut input = Input::open(path, reader)?;
    dimod::refuse(&mut input)?;
    if input.kind != Kind::Text {
        if let Some(format) = format.filter(|&format| format != GraphFormat::Matrix) {
            return Err(Error::new(
                path,
                format!("an array holds a matrix, and the {format} format is text"),
            ));
        }
        return from_matrix(path, matrix::in_arrays(Arrays::open(input)?)?, reader);
    }
    let text = input.into_text()?;
    let list = List::new(path, &text, reader);
    let declared = declared_format(&text, &list);
    if let Some((own, asked)) = declared.zip(format).filter(|(own, asked)| own != asked) {
        return Err(Error::new(
            path,
            format!("the file says that its format is {own}, and not {asked}"),
        ));
    }
    match format.or(declared) {
        None => assumed_gset(list),
        Some(GraphFormat::Gset) => gset(list),
        Some(GraphFormat::Dimacs) => dimacs(list),
        Some(GraphFormat::Edges) => {
            let (edges, names) = edges::parse(path, &text, Weights::Couplings, reader)?;
            Graph::new(path, GraphFormat::Edges, undirected(path, edges, reader), names, reader)
        }
        Some(GraphFormat::Matrix) => {
            let matrix = matrix::in_text(path, &text, reader, |shape| check_square(path, shape))?;
            from_matrix(path, matrix, reader)
        }
    }
}

impl Graph {
    fn new(
        path: &Path,
        format: GraphFormat,
        edges: Vec<Entry>,
        names: Names,
        reader: &Reader,
    ) -> Result<Self> {
        check_size(path, names.count(), edges.len(), reader)?;
        Ok(Self { model: Model::max_cut(names.count(), edges).in_file(path)?, format, names })
    }
}

fn declared_format(text: &str, list: &List<'_>) -> Option<GraphFormat> {
    if matrix::is_sparse_text(text) {
        return Some(GraphFormat::Matrix);
    }
    dimacs_counts(list.lines().next()?).map(|_| GraphFormat::Dimacs)
}

fn assumed_gset(list: List<'_>) -> Result<Graph> {
    let is_loop = |line| matches!(cells(line).collect::<Vec<_>>()[..], [from, to, _] if from == to);
    if Format::of_path(list.path) == Some(Format::Biqmac) && list.lines().any(is_loop) {
        let doubt = Error::new(list.path, "its name and its diagonal entries are those of a QUBO");
        return Err(doubt.settled_by(Remedy::ReadAsQubo));
    }
    gset(list).map_err(|error| {
        let may_be_another_format =
            error.kind == ErrorKind::Invalid && list.lines().next().is_some();
        if may_be_another_format { error.with_remedy(Remedy::GraphFormat) } else { error }
    })
}

fn gset(mut list: List<'_>) -> Result<Graph> {
    let counts = Counts::take(&mut list)?;
    counted(list, counts, GraphFormat::Gset)
}

fn dimacs(mut list: List<'_>) -> Result<Graph> {
    let header = list.take_line()?;
    let counts =
        dimacs_counts(header).ok_or_else(|| list.expected("`p edge NODES EDGES`", header))?;
    counted(list, counts, GraphFormat::Dimacs)
}

fn dimacs_counts(line: &str) -> Option<Counts> {
    let ["p", "edge" | "edges" | "col", nodes, edges] = cells(line).collect::<Vec<_>>()[..] else {
        return None;
    };
    Some(Counts { variables: whole(nodes)?, entries: whole(edges)? })
}

fn counted(list: List<'_>, counts: Counts, format: GraphFormat) -> Result<Graph> {
    let listed = counts.read(&list, 1, Some(1.0))?;
    let lines = listed.len();
    let edges = undirected(list.path, listed, list.reader);
    // A header may count an edge once or twice if it is listed from both ends.
    if edges.len() != counts.entries {
        list.check_count(counts.entries, lines)?;
    }
    Graph::new(list.path, format, edges, Names::Counted(1..counts.variables + 1), list.reader)
}

/// A list with every edge in both directions holds each of them once.
fn undirected(path: &Path, mut edges: Vec<Entry>, reader: &Reader) -> Vec<Entry> {
    if is_symmetric(&edges) && edges.iter().any(|(from, to, _)| from != to) {
        reader.note(path, Part::Whole, "each edge as listed from both ends");
        edges.retain(|(from, to, _)| from <= to);
    }
    edges
}

/// Whether the entries below the diagonal mirror those above it.
fn is_symmetric(entries: &[Entry]) -> bool {
    let above = entries.iter().filter(|(row, column, _)| row < column).count();
    let below = entries.iter().filter(|(row, column, _)| row > column).count();
    if above != below {
        return false;
    }
    let sorted = |orient: fn(Entry) -> Entry| {
        let mut side: Vec<Entry> =
            entries.iter().copied().map(orient).filter(|(row, column, _)| row < column).collect();
        side.par_sort_unstable_by(|a, b| a.partial_cmp(b).expect("weights are finite"));
        side
    };
    let upper = sorted(|entry| entry);
    let lower = sorted(|(row, column, weight)| (column, row, weight));
    let tolerance = ROUNDING * upper.iter().map(|(.., weight)| weight.abs()).fold(0.0, f64::max);
    upper.iter().zip(&lower).all(
        |(&(row, column, weight), &(other_row, other_column, other_weight))| {
            row == other_row && column == other_column && (weight - other_weight).abs() <= tolerance
        },
    )
}

fn from_matrix(path: &Path, matrix: Matrix, reader: &Reader) -> Result<Graph> {
    check_matrix(path, &matrix.values, reader)?;
    let [nodes, _] = matrix.values.shape();
    let model = match matrix.values {
        Values::Sparse { entries, .. } => Model::max_cut(nodes, one_triangle(path, entries)?),
        Values::Full(full) => Model::max_cut_of_matrix(with_one_triangle(path, full)?),
    };
    let names = Names::of_rows(matrix.names, nodes);
    Ok(Graph { model: model.in_file(path)?, format: GraphFormat::Matrix, names })
}

fn not_a_graph(path: &Path) -> Error {
    Error::new(path, "the matrix of a graph must be symmetric or triangular")
}

/// The entries of a symmetric or triangular matrix, with each edge once.
fn one_triangle(path: &Path, mut edges: Vec<Entry>) -> Result<Vec<Entry>> {
    edges.retain(|&(from, to, weight)| from != to && weight != 0.0);
    hop_core::check::finite("a weight", edges.iter().map(|&(.., weight)| weight)).in_file(path)?;
    let is_triangular =
        edges.iter().all(|(from, to, _)| from < to) || edges.iter().all(|(from, to, _)| from > to);
    if !is_triangular {
        if !is_symmetric(&edges) {
            return Err(not_a_graph(path));
        }
        edges.retain(|(from, to, _)| from < to);
    }
    Ok(edges)
}

/// As [`one_triangle`], for a full matrix. It is changed in place, since it may fill the memory.
fn with_one_triangle(path: &Path, mut weights: Array2<f64>) -> Result<Array2<f64>> {
    weights.diag_mut().fill(0.0);
    hop_core::check::finite("a weight", weights.iter().copied()).in_file(path)?;
    if matrix::is_triangular(&weights) {
        return Ok(weights);
    }
    let tolerance = ROUNDING * weights.fold(0.0_f64, |most, weight| most.max(weight.abs()));
    for node in 0..weights.nrows() {
        let mut mirrored = weights.row(node).into_iter().zip(weights.column(node)).take(node);
        if mirrored.any(|(below, above)| (below - above).abs() > tolerance) {
            return Err(not_a_graph(path));
        }
        for below in weights.row_mut(node).into_iter().take(node) {
            *below = 0.0;
        }
    }
    Ok(weights)
}
