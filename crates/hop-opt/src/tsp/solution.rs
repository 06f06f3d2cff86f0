//! The result of a solve.

use hop_core::Result;
use hop_dynamics::Stop;
use serde::{Deserialize, Serialize};

use super::instance::Instance;
use super::route::Route;
use super::tour::Tour;
use crate::search::{Improvement, Search};

/// The best of some runs.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The shortest tour, begun where the instance's route says; none if no run ended in a tour that
    /// keeps to the roads.
    pub tour: Option<Tour>,
    /// Its length, summed from the instance's distances.
    pub length: Option<f64>,
    /// The runs made.
    pub runs: usize,
    /// Those that ended in a tour.
    pub valid_runs: usize,
    /// If none did, the constraints that the first end state breaks, or else the missing roads in words.
    pub broken: Vec<String>,
    /// If none did, the missing roads on the run that took the fewest, each from one city to another.
    #[serde(default)]
    pub missing_roads: Vec<[usize; 2]>,
    /// Each new shortest length.
    pub history: Vec<Improvement>,
    /// The budget ran out, the target was met, or the observer stopped the search.
    pub stop: Stop,
    /// The index of the run that gave the tour.
    pub best_run: usize,
}

impl Solution {
    /// Counts a run that ended in an order of the cities, and keeps it if it is the shortest.
    pub(super) fn add_tour(
        &mut self,
        instance: &Instance,
        run: usize,
        tour: Tour,
        search: &Search<'_>,
    ) -> Result<()> {
        let tour = match instance.route() {
            Route::RoundTrip { from } => tour.begun_at(from),
            Route::Open { .. } => tour,
        };
        let length = instance.length(&tour)?;
        self.runs += 1;
        if length.is_infinite() {
            self.note_missing_roads(instance, &tour);
            return Ok(());
        }
        search.offer(length);
        self.valid_runs += 1;
        if self.length.is_none_or(|best| length < best) {
            self.tour = Some(tour);
            self.length = Some(length);
            self.best_run = run;
            self.broken.clear();
            self.missing_roads.clear();
        }
        Ok(())
    }

    /// Keeps the missing roads of a tour, unless there is a true tour or one with fewer.
    fn note_missing_roads(&mut self, instance: &Instance, tour: &Tour) {
        let legs = instance.legs(tour);
        let missing = legs.filter(|&(from, to)| instance.distance(from, to).is_infinite());
        let missing: Vec<[usize; 2]> = missing.map(Into::into).collect();
        let is_nearest = self.missing_roads.is_empty() || missing.len() < self.missing_roads.len();
        if self.tour.is_none() && is_nearest {
            let in_words = |&[from, to]: &[usize; 2]| {
                format!("there is no road from city {} to city {}", from + 1, to + 1)
            };
            self.broken = missing.iter().map(in_words).collect();
            self.missing_roads = missing;
        }
    }
}

/// A given tour and its length, as a solution of no runs. The tour keeps its first city.
///
/// If it takes missing roads, the solution lists them and has no tour. Fixed edges are not checked.
///
/// # Errors
/// If the tour has another number of cities, or other ends than an open route gives.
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
    instance.check_ends(&tour)?;
    let length = instance.length(&tour)?;
    if length.is_infinite() {
        let mut solution = Solution::default();
        solution.note_missing_roads(instance, &tour);
        return Ok(solution);
    }
    Ok(Solution { tour: Some(tour), length: Some(length), ..Solution::default() })
}
