//! Tours that are valid by construction.

use hop_core::{Error, Result, check};
use serde::{Deserialize, Serialize};

/// An order in which to visit each city exactly once.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<usize>")]
pub struct Tour(Vec<usize>);

impl Tour {
    /// Checks that the order holds each of `0..order.len()` once. Errors count cities from 1.
    pub fn new(order: Vec<usize>) -> Result<Self> {
        check::that(!order.is_empty(), "a tour needs at least one city")?;
        let mut visited = vec![false; order.len()];
        for &city in &order {
            let fault = match visited.get_mut(city).map(|visited| std::mem::replace(visited, true))
            {
                Some(false) => continue,
                Some(true) => "is visited twice".into(),
                None => {
                    format!("is not among the {} that a tour of this length visits", order.len())
                }
            };
            return Err(Error::Invalid(format!("city {} {fault}", city.saturating_add(1))));
        }
        Ok(Self(order))
    }

    /// The cities in visiting order.
    pub fn cities(&self) -> &[usize] {
        &self.0
    }

    /// Each leg, with the one back to the start.
    pub fn legs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    /// The same round trip, begun at the first city.
    pub(super) fn rotated(mut self) -> Self {
        let first = self.0.iter().position(|&city| city == 0).unwrap_or(0);
        self.0.rotate_left(first);
        self
    }
}

impl TryFrom<Vec<usize>> for Tour {
    type Error = Error;

    fn try_from(order: Vec<usize>) -> Result<Self> {
        Self::new(order)
    }
}
