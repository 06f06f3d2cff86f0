//! Reading cities from any of the files that can hold them.

use std::path::Path;

use super::cities::Cities;
use super::document::is_tsplib;
use super::roads::{self, RoadOptions};
use super::{tables, tsplib};
use crate::brackets::one_sheet;
use crate::error::Result;
use crate::input::{Input, Kind};
use crate::matrix;
use crate::npy::Arrays;
use crate::reader::Reader;

/// Reads a TSPLIB file, a list of roads, or a table or array of coordinates or distances.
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
    read_cities_with(path, &RoadOptions::default(), reader)
}

/// [`read_cities`], with what the file cannot say for itself about its roads.
///
/// ```
/// use std::path::Path;
///
/// use hop_io::tsp::{NoRoad, RoadOptions, read_cities_with};
///
/// let reader = hop_io::Reader::default().with_bytes("d.csv", "0,2,-1,4\n2,0,3,1\n-1,3,0,5\n4,1,5,0");
/// let options = RoadOptions { no_road: Some(NoRoad::Value(-1.0)), ..Default::default() };
/// let cities = read_cities_with(Path::new("d.csv"), &options, &reader)?;
/// assert_eq!(cities.instance.distance(0, 2), f64::INFINITY);
/// # Ok::<(), hop_io::Error>(())
/// ```
///
/// # Errors
/// As for [`read_cities`], and if an option has no effect on this file.
pub fn read_cities_with(path: &Path, &options: &RoadOptions, reader: &Reader) -> Result<Cities> {
    let input = Input::open(path, reader)?;
    if input.kind != Kind::Text {
        let values = matrix::in_arrays(Arrays::open(input)?)?.values;
        return tables::in_array(path, values, options, reader);
    }
    let text = input.into_text()?;
    if is_tsplib(&text) {
        return tsplib::parse(path, &text, options, reader);
    }
    if matrix::is_sparse_text(&text) {
        let values = matrix::in_text(path, &text, reader, |_| Ok(()))?.values;
        return tables::in_array(path, values, options, reader);
    }
    if options.traffic.is_none() {
        let sheet = one_sheet(path, &text, reader)?;
        if !roads::is_list(&sheet) {
            return tables::in_sheet(path, &sheet, options, reader);
        }
    }
    roads::in_list(path, &text, options, reader)
}
