//! Nested boxes around points that lie in the order of a curve, for finding near ones.
//!
//! The curve has done the sorting, so the tree is built in one pass. Unlike those of the usual
//! libraries, it can also be searched in one quadrant.

use std::array;

use crate::tsp::metric::{Point, squared_distance};

/// The points in a smallest box. Measuring so few is quicker than testing more boxes.
const LEAF: usize = 8;

#[derive(Clone, Copy)]
struct Bounds {
    low: Point,
    high: Point,
}

impl Bounds {
    const EMPTY: Self = Self { low: [f64::INFINITY; 3], high: [f64::NEG_INFINITY; 3] };

    fn of(point: Point) -> Self {
        Self { low: point, high: point }
    }

    fn around(self, other: Self) -> Self {
        Self {
            low: array::from_fn(|axis| self.low[axis].min(other.low[axis])),
            high: array::from_fn(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    #[inline]
    fn squared_distance(&self, point: Point) -> f64 {
        let outside = |axis: usize| {
            let below = self.low[axis] - point[axis];
            let above = point[axis] - self.high[axis];
            let gap = if below > above { below } else { above };
            if gap > 0.0 { gap } else { 0.0 }
        };
        squared_distance(array::from_fn(outside), [0.0; 3])
    }
}

/// A quarter of the space around a point, by its first two axes. Each has one of the half-axes.
#[derive(Clone, Copy)]
pub(super) enum Quadrant {
    NorthEast,
    NorthWest,
    SouthWest,
    SouthEast,
}

impl Quadrant {
    pub(super) const ALL: [Self; 4] =
        [Self::NorthEast, Self::NorthWest, Self::SouthWest, Self::SouthEast];

    #[inline]
    pub(super) fn holds(self, centre: Point, point: Point) -> bool {
        self.meets(centre, &Bounds::of(point))
    }

    #[inline]
    fn meets(self, [x, y, _]: Point, Bounds { low, high }: &Bounds) -> bool {
        match self {
            Self::NorthEast => high[0] > x && high[1] >= y,
            Self::NorthWest => low[0] <= x && high[1] > y,
            Self::SouthWest => low[0] < x && low[1] <= y,
            Self::SouthEast => high[0] >= x && low[1] < y,
        }
    }
}

/// A tree over some cities.
pub(super) struct Boxes<'a> {
    points: &'a [Point],
    /// In rising order.
    members: &'a [u32],
    /// Box 1 holds all, box `b` is around boxes `2b` and `2b + 1`, and the second half are the leaves.
    boxes: Vec<Bounds>,
}

struct Query {
    city: u32,
    centre: Point,
    quadrant: Option<Quadrant>,
    count: usize,
    /// The nearest so far, nearest first.
    found: Vec<Found>,
    /// The squared distance that a city must be within to join them.
    reach: f64,
}

struct Found {
    city: u32,
    squared_distance: f64,
}

impl<'a> Boxes<'a> {
    pub(super) fn new(points: &'a [Point], members: &'a [u32]) -> Self {
        let leaves = members.len().div_ceil(LEAF).next_power_of_two();
        let mut boxes = vec![Bounds::EMPTY; 2 * leaves];
        for (leaf, cities) in boxes[leaves..].iter_mut().zip(members.chunks(LEAF)) {
            let around_each = cities.iter().map(|&city| Bounds::of(points[city as usize]));
            *leaf = around_each.fold(Bounds::EMPTY, Bounds::around);
        }
        for index in (1..leaves).rev() {
            boxes[index] = boxes[2 * index].around(boxes[2 * index + 1]);
        }
        Self { points, members, boxes }
    }

    /// Up to `count` other members, nearest first. The city need not be a member.
    pub(super) fn nearest(&self, city: u32, count: usize, quadrant: Option<Quadrant>) -> Vec<u32> {
        let centre = self.points[city as usize];
        let found = Vec::with_capacity(count + 1);
        let mut query = Query { city, centre, quadrant, count, found, reach: f64::INFINITY };

        // The search spreads from the city's own leaf, so that equal points get different neighbours.
        let leaves = self.boxes.len() / 2;
        let rank = self.members.partition_point(|&member| member < city);
        let mut index = leaves + (rank / LEAF).min(leaves - 1);
        self.search(index, &mut query);
        while index > 1 {
            self.search(index ^ 1, &mut query);
            index /= 2;
        }
        query.found.iter().map(|found| found.city).collect()
    }

    fn search(&self, index: usize, query: &mut Query) {
        let bounds = &self.boxes[index];
        if bounds.squared_distance(query.centre) >= query.reach
            || query.quadrant.is_some_and(|quadrant| !quadrant.meets(query.centre, bounds))
        {
            return;
        }
        if let Some(leaf) = index.checked_sub(self.boxes.len() / 2) {
            for &city in self.members[leaf * LEAF..].iter().take(LEAF) {
                query.consider(city, self.points[city as usize]);
            }
            return;
        }
        let distance = |child: usize| self.boxes[child].squared_distance(query.centre);
        let nearer = 2 * index + usize::from(distance(2 * index + 1) < distance(2 * index));
        self.search(nearer, query);
        self.search(nearer ^ 1, query);
    }
}

impl Query {
    #[inline]
    fn consider(&mut self, city: u32, point: Point) {
        let squared_distance = squared_distance(self.centre, point);
        if squared_distance >= self.reach
            || city == self.city
            || self.quadrant.is_some_and(|quadrant| !quadrant.holds(self.centre, point))
        {
            return;
        }
        let nearer = self.found.iter().filter(|found| found.squared_distance <= squared_distance);
        self.found.insert(nearer.count(), Found { city, squared_distance });
        self.found.truncate(self.count);
        if self.found.len() == self.count {
            self.reach = self.found[self.count - 1].squared_distance;
        }
    }
}

#[cfg(test)]
mod tests {
    use hop_core::Random;

    use super::*;

    #[test]
    fn searches_agree_with_measuring_every_member() {
        let mut random = Random::new(0);
        let points: Vec<Point> = (0..300).map(|_| array::from_fn(|_| random.unit())).collect();
        let members: Vec<u32> = (0..300).step_by(2).collect();
        let boxes = Boxes::new(&points, &members);
        for city in 0..300 {
            let centre = points[city as usize];
            let distance = |other: u32| squared_distance(centre, points[other as usize]);
            for quadrant in Quadrant::ALL.map(Some).into_iter().chain([None]) {
                let mut expected = members.clone();
                expected.retain(|&other| other != city);
                expected.retain(|&other| {
                    quadrant.is_none_or(|q| q.holds(centre, points[other as usize]))
                });
                expected.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
                expected.truncate(5);
                assert_eq!(boxes.nearest(city, 5, quadrant), expected);
            }
        }
    }
}
