//! A tour cut into pieces, and the change that a new order of those pieces makes.

use hop_core::Random;

use super::change::Change;
use super::level::Level;
use super::network::Visit;
use super::ring::Ring;

/// The pieces of a tour between some cuts.
pub(super) struct Part {
    /// The city at each end, in tour order. Cut edge `k` ran from `ends[2k]` to `ends[2k + 1]`.
    ends: Vec<u32>,
}

impl Part {
    /// Cuts the edges that leave these cities. A random piece becomes the anchor, which stays in place.
    pub(super) fn new(ring: &Ring, cuts: &[u32], random: &mut Random) -> Self {
        let mut ends: Vec<u32> = cuts.iter().flat_map(|&city| [city, ring.next(city)]).collect();
        ends.rotate_left(2 * random.below(cuts.len()));
        Self { ends }
    }

    #[inline]
    pub(super) fn ends(&self) -> &[u32] {
        &self.ends
    }

    /// The pieces besides the anchor.
    #[inline]
    pub(super) fn free_pieces(&self) -> usize {
        self.ends.len() / 2 - 1
    }

    /// If this end's piece is a single city, its other end.
    #[inline]
    pub(super) fn twin(&self, end: usize) -> Option<usize> {
        let last = self.ends.len() - 1;
        let other = match end {
            0 => last,
            _ if end == last => 0,
            _ if end.is_multiple_of(2) => end - 1,
            _ => end + 1,
        };
        (self.ends[other] == self.ends[end]).then_some(other)
    }

    /// The square of the mean root of the cut edges' lengths. Unlike the mean, it is not ruled by
    /// one long edge.
    pub(super) fn typical_edge(&self, level: &Level<'_>) -> f64 {
        let (edges, _) = self.ends.as_chunks();
        let roots: f64 = edges.iter().map(|&[from, to]| level.estimate(from, to).sqrt()).sum();
        (roots / edges.len() as f64).powi(2)
    }

    /// What a route through the free pieces would change, if anything.
    pub(super) fn change(&self, level: &Level<'_>, route: &[Visit]) -> Option<Change> {
        let joins = self.new_joins(route);
        if joins.is_empty() {
            return None;
        }
        // The change holds only the ends that get a new partner. In order, they pair up as cut edges.
        let mut rejoined = joins.as_flattened().to_vec();
        rejoined.sort_unstable();
        let mut partners = vec![0; rejoined.len()];
        for join in &joins {
            let [exit, entry] = join.map(|end| rejoined.partition_point(|&other| other < end));
            partners[exit] = entry;
            partners[entry] = exit;
        }
        let (cut_edges, _) = rejoined.as_chunks();
        Some(Change {
            ends: rejoined.iter().map(|&end| self.ends[end]).collect(),
            partners,
            lengthening: self.length(level, &joins) - self.length(level, cut_edges),
        })
    }

    /// The pairs of ends that a route joins, except those that the tour joins already.
    fn new_joins(&self, route: &[Visit]) -> Vec<[usize; 2]> {
        let mut joins = Vec::new();
        let mut join = |exit: usize, entry: usize| {
            let is_one_cut_edge = exit / 2 == entry / 2;
            if !is_one_cut_edge {
                joins.push([exit, entry]);
            }
        };
        let mut exit = 0;
        for &visit in route {
            // Turning a single city changes nothing, and should not look like a change.
            let is_one_city = self.ends[visit.entry()] == self.ends[visit.exit()];
            let visit = if is_one_city { Visit { way: 0, ..visit } } else { visit };
            join(exit, visit.entry());
            exit = visit.exit();
        }
        join(exit, self.ends.len() - 1);
        joins
    }

    fn length(&self, level: &Level<'_>, edges: &[[usize; 2]]) -> f64 {
        edges.iter().map(|&[from, to]| level.distance(self.ends[from], self.ends[to])).sum()
    }
}
