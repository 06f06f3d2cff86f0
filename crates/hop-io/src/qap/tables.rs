//! Flows and distances, each from a matrix or from a list of pairs.

use std::path::Path;

use hop_core::check;
use ndarray::Array2;

use super::plant::{Plant, check_size};
use crate::error::{Error, InFile, Result};
use crate::input::{Input, Kind};
use crate::matrix::{self, Matrix, Values};
use crate::note::Part;
use crate::printable::quote;
use crate::quadratic::{Weights, has_header_of_entries, parse_edges};
use crate::reader::Reader;

#[derive(Clone, Copy, PartialEq)]
enum Quantity {
    Flow,
    Distance,
}

/// A square matrix, with the names of its rows.
struct Square {
    values: Array2<f64>,
    names: Option<Vec<String>>,
}

/// Reads the flows and the distances, each from a table, an array, or a list such as `from,to,flow`.
///
/// Flows count as they are written. A distance that is given one way only holds both ways.
///
/// # Errors
/// If a file cannot be read, the matrices are not square and of one size, or a list lacks a distance.
pub fn read_matrices(flow: &Path, distance: &Path, reader: &Reader) -> Result<Plant> {
    let flows = read_square(flow, Quantity::Flow, reader)?;
    let distances = read_square(distance, Quantity::Distance, reader)?;
    let plant = Plant::of_matrices(distance, &flows.values, distances.values, reader)?;
    Ok(Plant { facilities: flows.names, locations: distances.names, ..plant })
}

fn read_square(path: &Path, quantity: Quantity, reader: &Reader) -> Result<Square> {
    let check_shape = |[rows, columns]: [usize; 2]| {
        check::size("columns in a square matrix", rows, columns).in_file(path)?;
        check_size(path, rows, reader)
    };
    let input = Input::open(path, reader)?;
    let matrix = if input.kind == Kind::Text {
        let text = input.into_text()?;
        if has_header_of_entries(&text) {
            return in_list(path, &text, quantity, reader);
        }
        matrix::in_text(path, &text, reader, check_shape)?
    } else {
        Matrix::read(path, reader, check_shape)?
    };
    Ok(Square { values: matrix.values.into_finite(path, reader)?, names: matrix.names })
}

fn in_list(path: &Path, text: &str, quantity: Quantity, reader: &Reader) -> Result<Square> {
    let (entries, names) = parse_edges(path, text, Weights::Values, reader)?;
    let size = names.count();
    check_size(path, size, reader)?;
    reader.note(path, Part::Whole, "the rows as a list of pairs");
    let names: Vec<String> = names.iter().map(String::from).collect();
    if quantity == Quantity::Flow {
        let values = Values::Sparse { rows: size, columns: size, entries };
        return Ok(Square { values: values.into_full(path, reader)?, names: Some(names) });
    }

    let fault = |from: usize, to: usize, count: &str| {
        let ends = format!("from {} to {}", quote(&names[from]), quote(&names[to]));
        Err(Error::new(path, format!("there is {count} distance {ends}")))
    };
    let mut given = Array2::from_elem((size, size), None);
    for (from, to, length) in entries {
        if given[[from, to]].replace(length).is_some_and(|earlier| earlier != length) {
            return fault(from, to, "more than one");
        }
    }
    let mut values = Array2::zeros((size, size));
    for ((from, to), value) in values.indexed_iter_mut() {
        match given[[from, to]].or(given[[to, from]]) {
            Some(length) => *value = length,
            None if from == to => {}
            None => return fault(from, to, "no"),
        }
    }
    Ok(Square { values, names: Some(names) })
}
