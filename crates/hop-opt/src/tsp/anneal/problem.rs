//! An instance as the search sees it: always a round trip, with a finite price for every edge.
//!
//! An open path is closed by one more city, the **depot**, which is at no distance from any other.
//! A missing road is a **gap**. A tour may take gaps for a while, at a price that grows with the
//! distance between their ends, which draws those ends together until the gap can close.

use std::borrow::Cow;

use super::change::Change;
use super::{curve, sketch};
use crate::tsp::fragments::Fragments;
use crate::tsp::instance::{Distances, Instance};
use crate::tsp::metric::{Point, squared_distance};
use crate::tsp::roads::Roads;
use crate::tsp::route::Route;
use crate::tsp::tour::Tour;

/// A matrix's largest entry stands for no road if it is this many times the next largest. It only
/// guides the search: such a road may still be taken, at its true length.
const STAND_IN_RATIO: f64 = 3.0;

/// An instance's cities, renumbered from 0 as `u32`, so that near ones are near in memory.
pub(super) struct Problem<'a> {
    instance: Cow<'a, Instance>,
    /// The caller's number for each city but the depot.
    numbers: Tour,
    /// The number that the depot has, or would have.
    depot: u32,
    fixed: Fragments,
    gaps: Option<Gaps>,
}

/// What is known of the pairs of cities that have no road.
struct Gaps {
    /// A distance of this or more is a gap.
    threshold: f64,
    /// What a gap adds to a tour's length. It is the stand-in, or more than any tour without gaps.
    length: f64,
    /// The mean length of a road, which is part of every gap's price.
    mean_road: f64,
    /// Points whose distances are roughly those by road.
    sketch: Vec<Point>,
}

/// The length of a tour, or a change in it. Gaps are counted apart, so that they swamp no sum.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) struct Length {
    pub(super) by_road: f64,
    pub(super) gaps: i64,
}

impl Length {
    pub(super) fn plus(self, other: Self) -> Self {
        Self { by_road: self.by_road + other.by_road, gaps: self.gaps + other.gaps }
    }

    pub(super) fn minus(self, other: Self) -> Self {
        Self { by_road: self.by_road - other.by_road, gaps: self.gaps - other.gaps }
    }
}

impl<'a> Problem<'a> {
    pub(super) fn new(instance: &'a Instance) -> Self {
        let mut gaps = Gaps::of(instance);
        let positions = match instance.distances() {
            Distances::Points(points) => Some(points.positions()),
            Distances::Roads(_) => gaps.as_ref().map(|gaps| gaps.sketch.as_slice()),
            // A copy of a matrix would double the memory.
            Distances::Matrix(_) => None,
        };
        let order = positions.map_or_else(|| (0..instance.cities()).collect(), curve::order);
        let numbers = Tour::new(order).expect("the curve visits each city once");
        let instance = if positions.is_some() {
            Cow::Owned(instance.renumbered(&numbers).expect("the order is of these cities"))
        } else {
            Cow::Borrowed(instance)
        };
        if let Some(gaps) = &mut gaps {
            gaps.sketch = numbers.cities().iter().map(|&city| gaps.sketch[city]).collect();
        }
        let fixed = instance.fixed_fragments().expect("an instance has checked its fixed edges");
        Self { depot: instance.cities() as u32, instance, numbers, fixed, gaps }
    }

    /// The cities, with the depot if there is one.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.real_cities() + usize::from(self.instance.route().is_open())
    }

    /// The cities besides the depot.
    #[inline]
    pub(super) fn real_cities(&self) -> usize {
        self.depot as usize
    }

    #[inline]
    pub(super) fn is_depot(&self, city: u32) -> bool {
        city == self.depot
    }

    #[inline]
    pub(super) fn is_symmetric(&self) -> bool {
        self.instance.is_symmetric()
    }

    pub(super) fn distances(&self) -> &Distances {
        self.instance.distances()
    }

    /// Points that are near each other when the real cities are, in the order of a curve.
    pub(super) fn positions(&self) -> Option<&[Point]> {
        match self.distances() {
            Distances::Points(points) => Some(points.positions()),
            Distances::Roads(_) => self.gaps.as_ref().map(|gaps| gaps.sketch.as_slice()),
            Distances::Matrix(_) => None,
        }
    }

    pub(super) fn entering_roads(&self) -> Option<Roads> {
        self.instance.entering_roads()
    }

    pub(super) fn fixed(&self) -> &Fragments {
        &self.fixed
    }

    #[inline]
    pub(super) fn is_fixed(&self, from: u32, to: u32) -> bool {
        self.fixed.edges() > 0 && self.fixed.has_edge(from, to)
    }

    /// The edges of a tour that may be cut.
    pub(super) fn free_edges(&self) -> usize {
        self.len() - self.fixed.edges()
    }

    /// Whether there is anything to anneal. Two cuts can only turn a piece round.
    pub(super) fn has_several_tours(&self) -> bool {
        self.len() > 2 && self.free_edges() >= self.fewest_cuts()
    }

    pub(super) fn fewest_cuts(&self) -> usize {
        if self.is_symmetric() { 2 } else { 3 }
    }

    #[inline]
    fn distance(&self, from: u32, to: u32) -> f64 {
        if self.is_depot(from) || self.is_depot(to) {
            return 0.0;
        }
        self.instance.distance(from as usize, to as usize)
    }

    /// The distance, or for a gap a guess at the distance by road times `gap_factor`.
    #[inline]
    pub(super) fn price(&self, from: u32, to: u32, gap_factor: f64) -> f64 {
        let distance = self.distance(from, to);
        match &self.gaps {
            Some(gaps) if distance >= gaps.threshold => {
                let apart = squared_distance(gaps.sketch[from as usize], gaps.sketch[to as usize]);
                (gap_factor * (apart.sqrt() + gaps.mean_road)).min(gaps.length)
            }
            _ => distance,
        }
    }

    pub(super) fn length(&self, edges: impl IntoIterator<Item = [u32; 2]>) -> Length {
        let threshold = self.gaps.as_ref().map_or(f64::INFINITY, |gaps| gaps.threshold);
        let mut length = Length::default();
        for [from, to] in edges {
            let distance = self.distance(from, to);
            if distance < threshold {
                length.by_road += distance;
            } else {
                length.gaps += 1;
            }
        }
        length
    }

    pub(super) fn lengthening(&self, change: &Change) -> Length {
        self.length(change.added.iter().copied()).minus(self.length(change.removed.iter().copied()))
    }

    /// A length as one number.
    pub(super) fn total(&self, length: Length) -> f64 {
        length.by_road + length.gaps as f64 * self.gaps.as_ref().map_or(0.0, |gaps| gaps.length)
    }

    /// The length as the caller would measure it, unless a road is missing.
    pub(super) fn true_length(&self, length: Length) -> Option<f64> {
        let Some(gaps) = self.gaps.as_ref().filter(|_| length.gaps > 0) else {
            return Some(length.by_road);
        };
        gaps.threshold.is_finite().then(|| length.by_road + length.gaps as f64 * gaps.threshold)
    }

    /// A length on the scale of this problem, for one in which all near edges tie.
    pub(super) fn some_length(&self) -> f64 {
        let from_first = (0..self.depot).map(|city| self.price(0, city, 1.0));
        from_first.filter(|&price| price > 0.0).reduce(f64::min).unwrap_or(1.0)
    }

    pub(super) fn is_shorter(&self, length: Length, other: Length) -> bool {
        self.total(length.minus(other)) < 0.0
    }

    /// A caller's tour as a round trip of these cities.
    pub(super) fn order_of(&self, tour: &Tour) -> Vec<u32> {
        let own_numbers = self.numbers.stops();
        let real = tour.cities().iter().map(|&city| own_numbers[city] as u32);
        real.chain(self.depot..self.len() as u32).collect()
    }

    /// A round trip of these cities as the caller's tour.
    pub(super) fn tour_of(&self, mut order: Vec<u32>) -> Tour {
        if let Route::Open { from, to } = self.instance.route() {
            let depot = order.iter().position(|&city| self.is_depot(city));
            order.rotate_left(depot.expect("a round trip visits the depot"));
            order.remove(0);
            let is_at = |end: Option<usize>, city: u32| end.is_none_or(|end| end == city as usize);
            if !is_at(from, order[0]) || !is_at(to, order[order.len() - 1]) {
                order.reverse();
            }
        }
        let cities = order.iter().map(|&city| self.numbers.cities()[city as usize]);
        Tour::new(cities.collect()).expect("annealing only reorders the cities")
    }
}

/// The edges of a round trip.
pub(super) fn edges_of(order: &[u32]) -> impl Iterator<Item = [u32; 2]> + '_ {
    order.iter().zip(order.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

impl Gaps {
    fn of(instance: &Instance) -> Option<Self> {
        match instance.distances() {
            Distances::Points(_) => None,
            Distances::Roads(roads) => {
                Some(Self::new(instance, f64::INFINITY, roads.all().map(|road| road.length)))
            }
            Distances::Matrix(matrix) => {
                let below = |limit: f64| matrix.iter().copied().filter(move |&entry| entry < limit);
                let largest = matrix.iter().copied().fold(0.0, f64::max);
                let next_largest = below(largest).fold(0.0, f64::max);
                let is_stand_in = next_largest > 0.0 && largest >= STAND_IN_RATIO * next_largest;
                let has_gaps = is_stand_in || largest.is_infinite();
                has_gaps.then(|| Self::new(instance, largest, below(largest)))
            }
        }
    }

    fn new(instance: &Instance, threshold: f64, roads: impl Iterator<Item = f64>) -> Self {
        let mut count = 0_usize;
        let mut total = 0.0;
        let mut longest = 0.0_f64;
        for road in roads.filter(|&road| road > 0.0) {
            count += 1;
            total += road;
            longest = longest.max(road);
        }
        let mean_road = if count > 0 { total / count as f64 } else { 1.0 };
        let past_any_tour = instance.cities() as f64 * longest + mean_road;
        let sketch = sketch::draw(instance, threshold);
        Self { threshold, length: threshold.min(past_any_tour), mean_road, sketch }
    }
}
