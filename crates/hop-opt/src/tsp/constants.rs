//! The published constants for the continuous network. The papers' A, B, C and D are twice w1 to w4.

use std::f64::consts::SQRT_2;

use hop_core::Result;
use serde::{Deserialize, Serialize};

use super::encoding::{Encoding, Penalties};

/// Hopfield and Tank's A, B, C and D, for cities in a unit square.
const ABCD_OF_1985: [f64; 4] = [500.0, 500.0, 200.0, 500.0];

/// The neurons that their E3 asks for, for each city: 15 for their 10.
const WANTED_A_CITY_OF_1985: f64 = 1.5;

/// The one constant that Talaván and Yáñez leave free, in longest distances. A small C gives the
/// length more say.
const FREE_C: f64 = 0.1;

/// What a city's legs can add to a field in their proof that only tours are stable, in longest distances.
const LEG_BOUND: f64 = 3.0;

/// The constants of the continuous network.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Constants {
    /// Talaván and Yáñez's, from the instance: only tours are stable.
    #[default]
    FromInstance,
    /// Hopfield and Tank's of 1985, which often end in no tour. Distances past √2 are scaled down to it.
    Of1985,
    /// These weights.
    Given(Penalties),
}

impl Constants {
    /// Sets an encoding's weights.
    ///
    /// # Errors
    /// If a weight is negative or not finite.
    pub fn apply(self, encoding: Encoding) -> Result<Encoding> {
        let cities = encoding.cities() as f64;
        match self {
            Self::Given(penalties) => encoding.with_penalties(penalties),
            Self::Of1985 => {
                let [a, b, c, d] = ABCD_OF_1985;
                let into_unit_square = (SQRT_2 / encoding.longest).min(1.0);
                let encoding = encoding.with_penalties(halved([a, b, c, d * into_unit_square]))?;
                Ok(encoding.with_wanted_count(WANTED_A_CITY_OF_1985 * cities))
            }
            Self::FromInstance => {
                let b = LEG_BOUND + FREE_C;
                let a = b - encoding.shortest / encoding.longest;
                let d = 1.0 / encoding.longest;
                let encoding = encoding.with_penalties(halved([a, b, FREE_C, d]))?;
                Ok(encoding.with_wanted_count(cities + LEG_BOUND / FREE_C))
            }
        }
    }
}

fn halved(abcd: [f64; 4]) -> Penalties {
    abcd.map(|constant| constant / 2.0).into()
}
