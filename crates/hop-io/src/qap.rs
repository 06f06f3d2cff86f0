//! Quadratic assignment: QAPLIB's format, or a matrix of flows with a matrix of distances.

use std::path::Path;

use hop_core::check;
use hop_opt::qap::{Instance, MAX_FACILITIES, bytes_needed};
use ndarray::{Array1, Array2, ArrayView2, Axis};

use crate::error::{Error, InFile, Result};
use crate::input::{Input, Kind};
use crate::matrix::{Matrix, read_vector, write_numbers};
use crate::note::Part;
use crate::npy;
use crate::numbers::{as_whole, finite_at};
use crate::paths::extension;
use crate::reader::Reader;
use crate::text::{is_comment, lines};

/// An instance, with the names that its files give.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Plant {
    /// The flows and the distances.
    pub instance: Instance,
    /// The names of the rows of flows.
    pub facilities: Option<Vec<String>>,
    /// The names of the rows of distances.
    pub locations: Option<Vec<String>>,
}

/// Reads QAPLIB's format: the size, the flows, and the distances, whatever the line breaks.
///
/// ```
/// use std::path::Path;
///
/// let reader = hop_io::Reader::default().with_bytes("two.dat", "2\n0 3\n3 0\n\n0 5\n5 0");
/// let plant = hop_io::qap::read_qaplib(Path::new("two.dat"), &reader)?;
/// assert_eq!(plant.instance.cost(&[0, 1])?, 30.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read, or does not hold two square matrices of its size.
pub fn read_qaplib(path: &Path, reader: &Reader) -> Result<Plant> {
    let text = Input::open(path, reader)?.into_text()?;
    let Some((line, first)) = lines(&text).find(|(_, line)| !is_comment(line)) else {
        return Err(Error::new(path, "the file holds no numbers"));
    };
    let size = words(first).next().and_then(|word| as_whole(word.parse().ok()?));
    let Some(size) = size.filter(|&size| size > 0) else {
        let message =
            "a QAPLIB file starts with its size; a lone matrix needs a second file of distances";
        return Err(Error::at(path, line, message));
    };
    check_size(path, size, reader)?;
    let cells = size * size;
    let numbers = numbers(path, &text)?;
    // Some copies give the best known cost beside the size.
    let has_cost = numbers.len() == 2 + 2 * cells && words(first).count() == 2;
    if has_cost {
        reader.note(path, Part::Line(line), "the size and a known cost");
    }
    let matrices = &numbers[1 + usize::from(has_cost)..];
    if matrices.len() != 2 * cells {
        let counts = format!("{} numbers, but there are {}", 2 * cells, matrices.len());
        return Err(Error::new(path, format!("two matrices of size {size} have {counts}")));
    }
    let matrix =
        |values| ArrayView2::from_shape((size, size), values).expect("the count is checked");
    let instance =
        Instance::new(matrix(&matrices[..cells]), matrix(&matrices[cells..])).in_file(path)?;
    Ok(Plant { instance, facilities: None, locations: None })
}

/// Reads the flows and the distances, each from a table or an array.
///
/// # Errors
/// If a file cannot be read, or the matrices are not square and of one size.
pub fn read_matrices(flow: &Path, distance: &Path, reader: &Reader) -> Result<Plant> {
    let (flows, facilities) = read_square(flow, reader)?;
    let (distances, locations) = read_square(distance, reader)?;
    let instance = Instance::new(flows.view(), distances.view()).in_file(distance)?;
    Ok(Plant { instance, facilities, locations })
}

/// Writes each facility's location, counted from 1, as `.npy` or with one number a line.
///
/// # Errors
/// If the file cannot be written.
pub fn write_assignment(path: &Path, assignment: &[usize]) -> Result<()> {
    let numbers: Array1<i64> = assignment.iter().map(|&location| location as i64 + 1).collect();
    if extension(path) == "npy" {
        return npy::write(path, &numbers);
    }
    write_numbers(path, numbers.view().insert_axis(Axis(1)))
}

/// Reads what [`write_assignment`] writes, the same counted from 0, or a QAPLIB solution, which
/// starts with the size and the cost. The result counts from 0.
///
/// # Errors
/// If the file cannot be read, or does not use each of the instance's locations once.
pub fn read_assignment(path: &Path, instance: &Instance, reader: &Reader) -> Result<Vec<usize>> {
    let input = Input::open(path, reader)?;
    let mut numbers = match input.kind {
        Kind::Text => numbers(path, &input.into_text()?)?,
        _ => read_vector(path, reader)?.to_vec(),
    };
    if numbers.len() == instance.size() + 2 && numbers[0] == instance.size() as f64 {
        numbers.drain(..2);
    }
    let first = if numbers.contains(&0.0) { 0.0 } else { 1.0 };
    let locations: Option<Vec<usize>> =
        numbers.iter().map(|number| as_whole(number - first)).collect();
    let locations =
        locations.ok_or_else(|| Error::new(path, "a location is a whole number from 1"))?;
    instance.cost(&locations).in_file(path)?;
    Ok(locations)
}

fn read_square(path: &Path, reader: &Reader) -> Result<(Array2<f64>, Option<Vec<String>>)> {
    let check_shape = |[rows, columns]: [usize; 2]| {
        check::size("columns in a square matrix", rows, columns).in_file(path)?;
        check_size(path, rows, reader)
    };
    let matrix = Matrix::read(path, reader, check_shape)?;
    Ok((matrix.values.into_finite(path, reader)?, matrix.names))
}

fn check_size(path: &Path, size: usize, reader: &Reader) -> Result<()> {
    check::at_most("facilities", size, MAX_FACILITIES).in_file(path)?;
    reader.allow(path, "solving it", bytes_needed(size))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().map(|word| word.trim_end_matches(','))
}

fn numbers(path: &Path, text: &str) -> Result<Vec<f64>> {
    let data = lines(text).filter(|(_, line)| !is_comment(line));
    data.flat_map(|(number, line)| words(line).map(move |word| finite_at(path, number, word)))
        .collect()
}
