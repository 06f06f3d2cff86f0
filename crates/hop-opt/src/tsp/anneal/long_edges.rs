//! The dearest edges of a tour. They join its clusters, and cuts near one city would seldom reach them.

use std::cmp::Ordering;

use hop_core::Random;

use super::links::Links;
use super::problem::{Problem, edges_of};

/// One edge in this many counts as long. Picks favour the very longest, so the limit only saves sorting.
const EDGES_FOR_EACH_LONG_ONE: usize = 4;

/// Ranks below this are picked equally often. Past it, the chance falls about as 1 / rank.
const EVEN_RANKS: usize = 4;

struct Edge {
    cost: f32,
    from: u32,
}

impl Edge {
    fn dearest_first(&self, other: &Self) -> Ordering {
        other.cost.total_cmp(&self.cost).then(self.from.cmp(&other.from))
    }
}

/// The cities at which a tour had long edges at some recent time.
pub(super) struct LongEdges {
    /// From the dearest edge down.
    edges: Vec<Edge>,
}

impl LongEdges {
    pub(super) fn of(problem: &Problem<'_>, order: &[u32], links: &Links) -> Self {
        let edge = |edge: [u32; 2]| Edge {
            cost: Self::urgency(problem, edge, links.cost(edge)),
            from: edge[0],
        };
        let free = edges_of(order).filter(|&[from, to]| !problem.is_fixed(from, to));
        let mut edges: Vec<Edge> = free.map(edge).collect();

        let last_rank = edges.len() / EDGES_FOR_EACH_LONG_ONE;
        edges.select_nth_unstable_by(last_rank, Edge::dearest_first);
        edges.truncate(last_rank + 1);
        edges.sort_unstable_by(Edge::dearest_first);
        Self { edges }
    }

    /// An edge's cost, except that the free ends of an open path come first, since they can take
    /// the place of any edge, and that fixed edges come last.
    pub(super) fn urgency(problem: &Problem<'_>, [from, to]: [u32; 2], cost: f32) -> f32 {
        if problem.is_fixed(from, to) {
            f32::NEG_INFINITY
        } else if problem.is_depot(from) || problem.is_depot(to) {
            f32::INFINITY
        } else {
            cost
        }
    }

    /// A limit on the rank, which is uniform on a log scale.
    pub(super) fn draw_depth(&self, random: &mut Random) -> usize {
        let doublings = self.edges.len().div_ceil(EVEN_RANKS).ilog2() as usize;
        (EVEN_RANKS << random.below(doublings + 2)).min(self.edges.len())
    }

    /// A city at one of the `depth` dearest edges.
    pub(super) fn pick(&self, depth: usize, random: &mut Random) -> u32 {
        self.edges[random.below(depth)].from
    }
}
