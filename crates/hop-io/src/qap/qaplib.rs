//! QAPLIB's format.

use std::path::Path;

use hop_opt::qap::Instance;
use ndarray::ArrayView2;

use super::plant::{Plant, check_size};
use crate::error::{Error, InFile, Result};
use crate::input::Input;
use crate::note::Part;
use crate::numbers::{as_whole, finite_at};
use crate::reader::Reader;
use crate::text::{is_comment, lines};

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

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().map(|word| word.trim_end_matches(','))
}

fn numbers(path: &Path, text: &str) -> Result<Vec<f64>> {
    let data = lines(text).filter(|(_, line)| !is_comment(line));
    data.flat_map(|(number, line)| words(line).map(move |word| finite_at(path, number, word)))
        .collect()
}
