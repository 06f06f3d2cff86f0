//! Reading cities from any of the files that can hold them.

use std::path::Path;

use super::cities::Cities;
use super::document::is_tsplib;
use super::{tables, tsplib};
use crate::error::Result;
use crate::input::{Input, Kind};
use crate::matrix;
use crate::npy::Arrays;
use crate::reader::Reader;

/// Reads a TSPLIB file, or a table or array of coordinates or distances.
///
/// ```
/// use std::path::Path;
///
/// let reader = hop_io::Reader::default().with_bytes("c.csv", "name,x,y\nA,0,0\nB,3,4");
/// let cities = hop_io::tsp::read_cities(Path::new("c.csv"), &reader)?;
/// assert_eq!(cities.instance.distance(0, 1), 5.0);
/// # Ok::<(), hop_io::Error>(())
/// ```
///
/// # Errors
/// If the file cannot be read, has two readings, or uses a part of TSPLIB that is not supported.
pub fn read_cities(path: &Path, reader: &Reader) -> Result<Cities> {
    let input = Input::open(path, reader)?;
    if input.kind != Kind::Text {
        let values = matrix::in_arrays(Arrays::open(input)?)?.values;
        return tables::in_array(path, values, reader);
    }
    let text = input.into_text()?;
    if is_tsplib(&text) {
        tsplib::parse(path, &text, reader)
    } else if matrix::is_sparse_text(&text) {
        tables::in_array(path, matrix::in_text(path, &text, reader, |_| Ok(()))?.values, reader)
    } else {
        tables::in_text(path, &text, reader)
    }
}
