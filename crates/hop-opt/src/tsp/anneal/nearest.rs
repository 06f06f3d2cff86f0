//! Finding the nearest among some cities, whether they are points, rows of a matrix or on roads.

use super::boxes::{Boxes, Quadrant};
use super::costs::{Costs, Direction};
use super::problem::Problem;
use crate::tsp::instance::Distances;
use crate::tsp::roads::Roads;

/// Searches some of a problem's real cities.
pub(super) struct Nearest<'a> {
    /// In rising order.
    members: &'a [u32],
    /// A matrix has none, so there every member is measured.
    boxes: Option<Boxes<'a>>,
}

impl<'a> Nearest<'a> {
    pub(super) fn among(problem: &'a Problem<'a>, members: &'a [u32]) -> Self {
        Self { members, boxes: problem.positions().map(|points| Boxes::new(points, members)) }
    }

    /// Up to `count` other members, nearest first.
    pub(super) fn to(
        &self,
        city: u32,
        direction: Direction,
        count: usize,
        costs: Costs<'_>,
    ) -> Vec<u32> {
        match &self.boxes {
            Some(boxes) => boxes.nearest(city, count, None),
            None => cheapest(city, direction, self.members.iter().copied(), count, costs),
        }
    }

    /// Up to `count` members that a tour is likely to join to a city. `entering` has the roads that
    /// enter each city, if those are a list of their own.
    pub(super) fn likely_partners(
        &self,
        city: u32,
        direction: Direction,
        count: usize,
        costs: Costs<'_>,
        entering: Option<&Roads>,
    ) -> Vec<u32> {
        let mut nearest = self.to(city, direction, count, costs);
        match costs.problem.distances() {
            Distances::Matrix(_) => nearest,
            Distances::Points(_) => {
                self.cover_quadrants(city, &mut nearest, costs.problem);
                nearest
            }
            Distances::Roads(leaving) => {
                let roads = entering.filter(|_| direction == Direction::Inward).unwrap_or(leaving);
                nearest.extend(roads.leaving(city as usize).map(|road| road.to as u32));
                nearest.sort_unstable();
                nearest.dedup();
                cheapest(city, direction, nearest.into_iter(), count, costs)
            }
        }
    }

    /// Gives up the farthest of some cities for the nearest in each quadrant that has none. Without
    /// those, the cities of a cluster or a line would know only each other.
    fn cover_quadrants(&self, city: u32, nearest: &mut [u32], problem: &Problem<'_>) {
        let (Some(boxes), Some(points)) = (&self.boxes, problem.positions()) else { return };
        if nearest.len() + 1 == self.members.len() {
            return;
        }
        let centre = points[city as usize];
        let mut kept = nearest.len();
        for quadrant in Quadrant::ALL {
            if !nearest.iter().any(|&other| quadrant.holds(centre, points[other as usize]))
                && let [found] = boxes.nearest(city, 1, Some(quadrant))[..]
            {
                kept -= 1;
                nearest[kept] = found;
            }
        }
    }
}

/// The `count` other cities of the least reduced cost, cheapest first.
fn cheapest(
    city: u32,
    direction: Direction,
    others: impl Iterator<Item = u32>,
    count: usize,
    costs: Costs<'_>,
) -> Vec<u32> {
    struct Candidate {
        cost: f64,
        city: u32,
    }
    let measure =
        |other| Candidate { cost: costs.reduced(direction.edge(city, other)), city: other };
    // Each city breaks ties in its own order, or all would choose the same few.
    let turn = |other: &Candidate| other.city.wrapping_sub(city);
    let cheapest_first =
        |a: &Candidate, b: &Candidate| a.cost.total_cmp(&b.cost).then(turn(a).cmp(&turn(b)));
    let mut candidates: Vec<Candidate> =
        others.filter(|&other| other != city).map(measure).collect();
    if count < candidates.len() {
        candidates.select_nth_unstable_by(count, cheapest_first);
        candidates.truncate(count);
    }
    candidates.sort_unstable_by(cheapest_first);
    candidates.iter().map(|candidate| candidate.city).collect()
}
