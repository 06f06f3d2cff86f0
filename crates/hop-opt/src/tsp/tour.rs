//! Tours that are valid by construction.

use hop_core::{Error, Result, check};
use serde::{Deserialize, Serialize};

/// An order in which to visit each city exactly once.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<usize>")]
pub struct Tour(Vec<usize>);

impl Tour {
    /// A tour that visits the cities in this order.
    ///
    /// # Errors
    /// If the order is empty, or does not hold each of `0..order.len()` once. The message counts
    /// cities from 1.
    pub fn new(order: Vec<usize>) -> Result<Self> {
        let count = order.len();
        check::that(count > 0, "a tour needs at least one city")?;
        let mut visited = vec![false; count];
        for &city in &order {
            let number = city.saturating_add(1);
            if city >= count {
                return Err(Error::Invalid(format!(
                    "city {number} is not among the {count} that a tour of this length visits"
                )));
            }
            if visited[city] {
                return Err(Error::Invalid(format!("city {number} is visited twice")));
            }
            visited[city] = true;
        }
        Ok(Self(order))
    }

    /// The cities in visiting order.
    pub fn cities(&self) -> &[usize] {
        &self.0
    }

    /// Each leg as `(from, to)`, with the one back to the start.
    pub fn legs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    /// Checks that this is a tour of an instance with so many cities.
    pub(super) fn check_cities(&self, cities: usize) -> Result<()> {
        check::size("cities in the tour", cities, self.0.len())
    }

    /// The stop at which each city is visited.
    pub(super) fn stops(&self) -> Vec<usize> {
        let mut stops = vec![0; self.0.len()];
        for (stop, &city) in self.0.iter().enumerate() {
            stops[city] = stop;
        }
        stops
    }

    /// The same round trip, begun at this city.
    pub(super) fn begun_at(mut self, first: usize) -> Self {
        let stop = self.0.iter().position(|&city| city == first).expect("a tour visits every city");
        self.0.rotate_left(stop);
        self
    }
}

impl TryFrom<Vec<usize>> for Tour {
    type Error = Error;

    fn try_from(order: Vec<usize>) -> Result<Self> {
        Self::new(order)
    }
}
