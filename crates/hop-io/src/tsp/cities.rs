//! An instance as its file describes it.

use hop_core::{Error, Result};
use hop_opt::tsp::{Instance, Solution};
use ndarray::{Array2, Axis};

use crate::printable::quote;

/// The least width of a degree of longitude on a map, so that one near a pole is no thin strip.
const NARROWEST_DEGREE: f64 = 0.2;

/// The degrees of one turn round the Earth.
const TURN: f64 = 360.0;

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
    /// On a map of the Earth, the width of one turn round it. A leg is shorter across the map's edge
    /// if its ends are more than half of this apart.
    pub map_period: Option<f64>,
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
            map_period: None,
        }
    }

    /// A city's name in the file, or else its number from 1.
    pub fn name(&self, city: usize) -> String {
        match &self.names {
            Some(names) => names[city].clone(),
            None => (city + 1).to_string(),
        }
    }

    /// The constraints that a solution breaks, with missing roads by the names of their cities.
    pub fn broken(&self, solution: &Solution) -> Vec<String> {
        if solution.missing_roads.is_empty() {
            return solution.broken.clone();
        }
        let in_words = |&[from, to]: &[usize; 2]| {
            format!("no road from {} to {}", self.name(from), self.name(to))
        };
        solution.missing_roads.iter().map(in_words).collect()
    }

    /// The city with this name, or else with this number from 1. Case matters only between names.
    ///
    /// # Errors
    /// If there is no such city, or several have the name.
    pub fn find(&self, name_or_number: &str) -> Result<usize> {
        let wanted = quote(name_or_number);
        let names = self.names.as_deref().unwrap_or_default();
        let named = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..names.len()).filter(|&city| is_match(&names[city])).collect()
        };
        let mut found = named(&|name| name == name_or_number);
        if found.is_empty() {
            let lower_case = name_or_number.to_lowercase();
            found = named(&|name| name.to_lowercase() == lower_case);
        }
        let count = self.instance.cities();
        let message = match (&found[..], name_or_number.parse::<usize>()) {
            (&[city], _) => return Ok(city),
            ([], Ok(number)) if (1..=count).contains(&number) => return Ok(number - 1),
            ([], _) if names.is_empty() => {
                format!("there is no city {wanted}; give a number from 1 to {count}")
            }
            ([], _) => format!(
                "there is no city {wanted}; give a name such as {}, or a number from 1 to {count}",
                quote(&names[0])
            ),
            ([first, second, ..], _) => format!(
                "cities {} and {} are both called {wanted}; give the number",
                first + 1,
                second + 1
            ),
        };
        Err(Error::Invalid(message))
    }

    /// Adds a map with longitude across and latitude up, and with the width that degrees have at the
    /// mean latitude.
    pub(super) fn with_flat_map(self, latitudes_and_longitudes: &Array2<f64>) -> Self {
        let latitude = latitudes_and_longitudes.column(0).mean().unwrap_or(0.0);
        let width = latitude.to_radians().cos().max(NARROWEST_DEGREE);
        let mut map = latitudes_and_longitudes.select(Axis(1), &[1, 0]);
        let west = western_edge(map.column(0).to_vec());
        map.column_mut(0)
            .mapv_inplace(|longitude| (west + (longitude - west).rem_euclid(TURN)) * width);
        Self { map: Some(map), map_period: Some(TURN * width), ..self }
    }
}

/// The longitude just east of the widest band that has no city. A map that begins there keeps
/// together the cities on both sides of the date line.
fn western_edge(mut longitudes: Vec<f64>) -> f64 {
    longitudes.sort_unstable_by(|a, b| a.rem_euclid(TURN).total_cmp(&b.rem_euclid(TURN)));
    let count = longitudes.len();
    let band_before = |index: usize| {
        (longitudes[index] - longitudes[(index + count - 1) % count]).rem_euclid(TURN)
    };
    let widest = (0..count).max_by(|&a, &b| band_before(a).total_cmp(&band_before(b)));
    longitudes[widest.expect("there is a city")]
}
