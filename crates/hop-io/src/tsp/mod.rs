//! Travelling salesman instances and tours: TSPLIB, CSV and `.npy`.

mod tables;
mod tours;
mod tsplib;

use std::path::Path;

use hop_opt::tsp::Instance;
use ndarray::Array2;

pub use tours::{read_tour, write_tour};

use crate::paths::stem;
use crate::text::read_text;
use crate::{MemoryLimit, Result, npy, read_matrix};

/// An instance with what its file says about the cities.
#[derive(Debug, Clone)]
pub struct Cities {
    /// The name of the instance.
    pub title: String,
    /// How the file was understood, such as `EUC_2D` or `latitude and longitude`.
    pub kind: String,
    /// The distances.
    pub instance: Instance,
    /// The cities' names, if they have any.
    pub names: Option<Vec<String>>,
    /// Where to draw each city, as x and y, if that is known.
    pub map: Option<Array2<f64>>,
    /// Whether the file has a `FIXED_EDGES_SECTION`, which the solvers do not honour.
    pub has_fixed_edges: bool,
}

impl Cities {
    /// Cities with no names and no map.
    pub fn new(title: impl Into<String>, kind: impl Into<String>, instance: Instance) -> Self {
        Self {
            title: title.into(),
            kind: kind.into(),
            instance,
            names: None,
            map: None,
            has_fixed_edges: false,
        }
    }
}

/// Reads a TSPLIB file, or a table or array of coordinates or distances.
pub fn read_cities(path: &Path, limit: MemoryLimit) -> Result<Cities> {
    if npy::is_array(path) {
        return tables::from_numbers(path, stem(path), read_matrix(path, limit)?, None);
    }
    let text = read_text(path, limit)?;
    if tsplib::is_tsplib(&text) {
        tsplib::parse(path, &text, limit)
    } else {
        tables::parse(path, &text)
    }
}

/// Longitude across and latitude up, with the width that degrees have at the mean latitude.
fn flat_map(latitudes_and_longitudes: &Array2<f64>) -> Array2<f64> {
    let width =
        latitudes_and_longitudes.column(0).mean().unwrap_or(0.0).to_radians().cos().max(0.2);
    Array2::from_shape_fn((latitudes_and_longitudes.nrows(), 2), |(city, axis)| {
        latitudes_and_longitudes[[city, 1 - axis]] * [width, 1.0][axis]
    })
}
