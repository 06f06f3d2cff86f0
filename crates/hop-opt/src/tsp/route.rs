//! Where a tour begins and ends.

use serde::{Deserialize, Serialize};

/// The shape of the tours of an instance. Cities are numbered from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    /// A tour that comes back to where it began.
    RoundTrip {
        /// The city that a solution lists first. It changes no length.
        from: usize,
    },
    /// A path through every city, with no leg home. The solver chooses an end that is not given.
    Open {
        /// The first city.
        from: Option<usize>,
        /// The last city.
        to: Option<usize>,
    },
}

impl Default for Route {
    fn default() -> Self {
        Self::RoundTrip { from: 0 }
    }
}

impl Route {
    /// The route that separate options ask for. A last city other than the first makes it open.
    ///
    /// ```
    /// use hop_opt::tsp::Route;
    ///
    /// assert_eq!(Route::new(false, Some(3), None), Route::RoundTrip { from: 3 });
    /// assert_eq!(Route::new(false, Some(3), Some(3)), Route::RoundTrip { from: 3 });
    /// assert!(Route::new(false, Some(3), Some(5)).is_open());
    /// ```
    pub fn new(open: bool, from: Option<usize>, to: Option<usize>) -> Self {
        let ends_elsewhere = to.is_some() && to != from;
        if open || ends_elsewhere {
            Self::Open { from, to }
        } else {
            Self::RoundTrip { from: from.unwrap_or(0) }
        }
    }

    /// Whether there is no leg home.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open { .. })
    }

    /// The cities that it names.
    pub(super) fn cities(self) -> impl Iterator<Item = usize> {
        let ends = match self {
            Self::RoundTrip { from } => [Some(from), None],
            Self::Open { from, to } => [from, to],
        };
        ends.into_iter().flatten()
    }

    pub(super) fn renumbered(self, new_numbers: &[usize]) -> Self {
        let new = |city: usize| new_numbers[city];
        match self {
            Self::RoundTrip { from } => Self::RoundTrip { from: new(from) },
            Self::Open { from, to } => Self::Open { from: from.map(new), to: to.map(new) },
        }
    }
}
