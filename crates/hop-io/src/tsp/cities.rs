//! An instance as its file describes it.

use hop_opt::tsp::Instance;
use ndarray::{Array2, Axis};

/// The least width of a degree of longitude on a map, so that one near a pole is no thin strip.
const NARROWEST_DEGREE: f64 = 0.2;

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

    /// A city's name in the file, or else its number from 1.
    pub fn name(&self, city: usize) -> String {
        match &self.names {
            Some(names) => names[city].clone(),
            None => (city + 1).to_string(),
        }
    }
}

/// Longitude across and latitude up, with the width that degrees have at the mean latitude.
pub(super) fn flat_map(latitudes_and_longitudes: &Array2<f64>) -> Array2<f64> {
    let latitude = latitudes_and_longitudes.column(0).mean().unwrap_or(0.0);
    let width = latitude.to_radians().cos().max(NARROWEST_DEGREE);
    let mut map = latitudes_and_longitudes.select(Axis(1), &[1, 0]);
    map.column_mut(0).mapv_inplace(|longitude| longitude * width);
    map
}
