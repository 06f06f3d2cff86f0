//! Paths that can still become one round trip.

/// Stands where a city has no partner.
const NOBODY: u32 = u32::MAX;

/// Disjoint paths that cover some cities. A city with no edge is a path of its own.
#[derive(Clone)]
pub(super) struct Fragments {
    /// The cities that each is joined to. If edges are directed, the next and then the previous.
    partners: Vec<[u32; 2]>,
    /// For a city at an end of its path, the other end.
    far_ends: Vec<u32>,
    edges: usize,
    symmetric: bool,
}

impl Fragments {
    pub(super) fn new(cities: usize, symmetric: bool) -> Self {
        let far_ends = (0..cities as u32).collect();
        Self { partners: vec![[NOBODY; 2]; cities], far_ends, edges: 0, symmetric }
    }

    pub(super) fn edges(&self) -> usize {
        self.edges
    }

    #[inline]
    pub(super) fn has_edge(&self, from: u32, to: u32) -> bool {
        let [first, second] = self.partners[from as usize];
        first == to || (self.symmetric && second == to)
    }

    pub(super) fn can_leave(&self, city: u32) -> bool {
        self.free_side(city, 0).is_some()
    }

    pub(super) fn can_enter(&self, city: u32) -> bool {
        self.free_side(city, 1).is_some()
    }

    /// The wanted side if it is free, or else the other if that is free and direction does not matter.
    fn free_side(&self, city: u32, wanted: usize) -> Option<usize> {
        let is_free = |side: usize| self.partners[city as usize][side] == NOBODY;
        if is_free(wanted) {
            return Some(wanted);
        }
        (self.symmetric && is_free(1 - wanted)).then_some(1 - wanted)
    }

    /// Adds an edge, unless it would make a fork, or a loop that leaves cities out. Returns whether
    /// it was added.
    pub(super) fn join(&mut self, from: u32, to: u32) -> bool {
        let (Some(exit), Some(entry)) = (self.free_side(from, 0), self.free_side(to, 1)) else {
            return false;
        };
        let first = self.far_ends[from as usize];
        let last = self.far_ends[to as usize];
        let is_last_edge = self.edges + 1 == self.partners.len();
        if from == to || (first == to && !is_last_edge) {
            return false;
        }
        self.partners[from as usize][exit] = to;
        self.partners[to as usize][entry] = from;
        self.far_ends[first as usize] = last;
        self.far_ends[last as usize] = first;
        self.edges += 1;
        true
    }

    /// A round trip that runs through one path after another, in the order of their first cities.
    pub(super) fn strung_together(&self) -> Vec<u32> {
        let cities = self.partners.len();
        let is_one_loop = self.edges == cities;
        let mut order = Vec::with_capacity(cities);
        let mut visited = vec![false; cities];
        for first in (0..cities as u32).filter(|&city| is_one_loop || self.can_enter(city)) {
            let mut next = Some(first).filter(|&city| !visited[city as usize]);
            while let Some(city) = next {
                visited[city as usize] = true;
                order.push(city);
                let mut partners = self.partners[city as usize].into_iter();
                next = partners.find(|&partner| partner != NOBODY && !visited[partner as usize]);
            }
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forks_and_short_loops_are_refused_and_the_last_edge_closes_the_trip() {
        let mut fragments = Fragments::new(4, true);
        assert!(fragments.join(2, 0) && fragments.join(2, 3));
        assert!(!fragments.join(2, 1));
        assert!(!fragments.join(0, 3));
        assert_eq!(fragments.strung_together(), [0, 2, 3, 1]);
        assert!(fragments.join(1, 0) && fragments.join(1, 3));
        assert_eq!(fragments.strung_together().len(), 4);
    }

    #[test]
    fn directed_paths_keep_their_direction() {
        let mut fragments = Fragments::new(4, false);
        assert!(fragments.join(3, 0) && fragments.join(2, 1));
        assert!(!fragments.join(3, 2));
        assert!(fragments.has_edge(3, 0) && !fragments.has_edge(0, 3));
        assert_eq!(fragments.strung_together(), [2, 1, 3, 0]);
    }
}
