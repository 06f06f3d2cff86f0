//! Some of an instance's cities, as a problem of their own.

use std::array;
use std::sync::OnceLock;

use super::nearest::{Direction, Nearest};
use super::network::MOST_ENDS;
use crate::tsp::instance::Instance;
use crate::tsp::metric::squared_distance;

/// The neighbours that are kept for each city. They fill one cache line, and cuts seldom ask for more.
pub(super) const NEIGHBOURS: usize = 16;

/// A sample of the cities, or a stretch of a tour. Its own cities are numbered from 0, as `u32`.
///
/// Neighbours are found on first use, so a short run pays only for the cities that it reaches.
pub(super) struct Level<'a> {
    instance: &'a Instance,
    /// The instance's number for each of this level's cities.
    members: &'a [usize],
    /// An edge that may not be cut, with its lower city first.
    fixed_edge: Option<[u32; 2]>,
    nearest: Nearest<'a>,
    /// Each city's outward neighbours, and then, if distances are asymmetric, each city's inward ones.
    neighbours: OnceLock<Vec<OnceLock<[u32; NEIGHBOURS]>>>,
}

impl<'a> Level<'a> {
    pub(super) fn new(instance: &'a Instance, members: &'a [usize]) -> Self {
        Self {
            instance,
            members,
            fixed_edge: None,
            nearest: Nearest::among(instance, members),
            neighbours: OnceLock::new(),
        }
    }

    /// Makes a stretch of a longer tour into a round trip, by a fixed edge that stands for all the rest.
    pub(super) fn with_ends_joined(self) -> Self {
        Self { fixed_edge: Some([0, self.len() as u32 - 1]), ..self }
    }

    #[inline]
    pub(super) fn is_fixed(&self, a: u32, b: u32) -> bool {
        self.fixed_edge == Some([a.min(b), a.max(b)])
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there is anything to anneal.
    pub(super) fn has_several_tours(&self) -> bool {
        self.len() > 2
    }

    /// The tour that visits the cities as they are listed.
    pub(super) fn listed_order(&self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }

    /// The instance's number for a city of this level.
    #[inline]
    pub(super) fn member(&self, city: u32) -> usize {
        self.members[city as usize]
    }

    #[inline]
    pub(super) fn is_symmetric(&self) -> bool {
        self.instance.is_symmetric()
    }

    #[inline]
    pub(super) fn distance(&self, from: u32, to: u32) -> f64 {
        self.instance.distance(self.member(from), self.member(to))
    }

    /// About the distance. It guides the search, but never enters a tour's length.
    #[inline]
    pub(super) fn estimate(&self, from: u32, to: u32) -> f64 {
        self.instance.estimate(self.member(from), self.member(to))
    }

    /// The length of the round trip through these cities.
    pub(super) fn length(&self, cities: &[u32]) -> f64 {
        let legs = cities.iter().zip(cities.iter().cycle().skip(1));
        legs.map(|(&from, &to)| self.distance(from, to)).sum()
    }

    /// Calls `take(a, b, estimate)` once for each two ends of a part that could be joined.
    #[inline]
    pub(super) fn estimate_pairs(&self, ends: &[u32], mut take: impl FnMut(usize, usize, f64)) {
        let mut members = [0; MOST_ENDS];
        for (member, &end) in members.iter_mut().zip(ends) {
            *member = self.member(end);
        }
        if let Some(lines) = self.instance.straight_lines() {
            let points = members.map(|member| lines.points[member]);
            for a in 1..ends.len() {
                for b in 0..a {
                    take(a, b, lines.scale * squared_distance(points[a], points[b]).sqrt());
                }
            }
        } else if self.is_symmetric() {
            for a in 0..ends.len() {
                for b in a + 1..ends.len() {
                    take(a, b, self.instance.estimate(members[a], members[b]));
                }
            }
        } else {
            // A piece that cannot turn is left by its even end and entered by its odd one.
            for a in (0..ends.len()).step_by(2) {
                for b in (1..ends.len()).step_by(2) {
                    take(a, b, self.instance.estimate(members[a], members[b]));
                }
            }
        }
    }

    /// The other cities that are nearest to `city`. The list repeats if there are too few.
    pub(super) fn neighbours(&self, city: u32, direction: Direction) -> &[u32; NEIGHBOURS] {
        let lists = self.neighbours.get_or_init(|| {
            let directions = if self.is_symmetric() { 1 } else { 2 };
            vec![OnceLock::new(); directions * self.len()]
        });
        let direction = if self.is_symmetric() { Direction::Outward } else { direction };
        let list = match direction {
            Direction::Outward => &lists[city as usize],
            Direction::Inward => &lists[self.len() + city as usize],
        };
        list.get_or_init(|| {
            let mut others = self.nearest.to(self.member(city), NEIGHBOURS + 1, direction);
            others.retain(|&other| other != city);
            array::from_fn(|rank| others[rank % others.len()])
        })
    }

    pub(super) fn nearest(&self) -> &Nearest<'a> {
        &self.nearest
    }
}
