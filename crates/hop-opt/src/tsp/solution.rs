//! The result of a solve.

use hop_core::Result;
use hop_dynamics::Stop;
use serde::{Deserialize, Serialize};

use super::instance::Instance;
use super::tour::Tour;
use crate::search::{Improvement, Search};

/// The best of some runs.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The shortest tour, begun at the first city; none if no run ended in a tour.
    pub tour: Option<Tour>,
    /// Its length, summed from the instance's distances.
    pub length: Option<f64>,
    /// The runs made.
    pub runs: usize,
    /// Those that ended in a tour.
    pub valid_runs: usize,
    /// If none did, the constraints that the first end state breaks.
    pub broken: Vec<String>,
    /// Each new shortest length.
    pub history: Vec<Improvement>,
    /// The budget ran out, or the observer stopped the search.
    pub stop: Stop,
    /// The index of the run that gave the tour.
    pub best_run: usize,
}

impl Solution {
    /// Counts a run that ended in a tour, and keeps the tour if it is the shortest.
    pub(super) fn add_tour(
        &mut self,
        instance: &Instance,
        run: usize,
        tour: Tour,
        search: &Search<'_>,
    ) -> Result<()> {
        let tour = tour.rotated();
        let length = instance.length(&tour)?;
        search.offer(length);
        self.runs += 1;
        self.valid_runs += 1;
        if self.length.is_none_or(|best| length < best) {
            self.tour = Some(tour);
            self.length = Some(length);
            self.best_run = run;
            self.broken.clear();
        }
        Ok(())
    }
}

/// A given tour and its length, as a solution of no runs. The tour keeps its first city.
///
/// # Errors
/// If the tour has another number of cities.
///
/// ```
/// use hop_opt::ndarray::array;
/// use hop_opt::tsp::{Instance, Tour, score};
///
/// let instance = Instance::from_matrix(array![[0., 3., 4.], [3., 0., 5.], [4., 5., 0.]])?;
/// assert_eq!(score(&instance, Tour::new(vec![2, 0, 1])?)?.length, Some(12.0));
/// # Ok::<(), hop_opt::Error>(())
/// ```
pub fn score(instance: &Instance, tour: Tour) -> Result<Solution> {
    let length = instance.length(&tour)?;
    Ok(Solution { tour: Some(tour), length: Some(length), ..Solution::default() })
}
