//! The longest edges of a tour. They join its clusters, and cuts near one city would seldom reach them.

use std::cmp::Ordering;

use hop_core::Random;

use super::level::Level;
use super::ring::Ring;

/// One edge in this many counts as long. Picks favour the very longest, so the limit only saves sorting.
const EDGES_FOR_EACH_LONG_ONE: usize = 4;

/// The number of longest edges whose share of the length says how clustered the tour is. It is a
/// little more than one part can cut.
const DOMINANT_EDGES: usize = 16;

/// The largest share of rounds that cut several long edges, so that most work stays local.
const LARGEST_JOINT_SHARE: f64 = 0.3;

/// Ranks below this are picked about equally often. Past it, the chance falls as 1 / rank.
const EVEN_RANKS: f64 = 3.0;

struct Edge {
    length: f64,
    from: u32,
    to: u32,
}

impl Edge {
    fn longest_first(&self, other: &Self) -> Ordering {
        other.length.total_cmp(&self.length).then(self.from.cmp(&other.from))
    }
}

/// The long edges that a tour had at some recent time.
pub(super) struct LongEdges {
    /// From the longest down.
    edges: Vec<Edge>,
    /// The share of rounds that cut several of them. It is larger where they make up more of the length.
    pub(super) joint_share: f64,
}

impl LongEdges {
    pub(super) fn of(level: &Level<'_>, ring: &Ring) -> Self {
        let mut edges = Vec::with_capacity(ring.len());
        for &from in ring.order() {
            let to = ring.next(from);
            if !level.is_fixed(from, to) {
                edges.push(Edge { length: level.estimate(from, to), from, to });
            }
        }
        let total: f64 = edges.iter().map(|edge| edge.length).sum();

        let last_rank = ring.len() / EDGES_FOR_EACH_LONG_ONE;
        edges.select_nth_unstable_by(last_rank, Edge::longest_first);
        edges.truncate(last_rank + 1);
        edges.sort_unstable_by(Edge::longest_first);

        let dominant: f64 = edges.iter().take(DOMINANT_EDGES).map(|edge| edge.length).sum();
        Self { edges, joint_share: (dominant / total).min(LARGEST_JOINT_SHARE) }
    }

    /// An edge whose rank is uniform on a log scale, named by the city that it leaves.
    pub(super) fn pick(&self, ring: &Ring, random: &mut Random) -> u32 {
        let range = 1.0 + self.edges.len() as f64 / EVEN_RANKS;
        let rank = EVEN_RANKS * (range.powf(random.unit()) - 1.0);
        let edge = &self.edges[(rank as usize).min(self.edges.len() - 1)];
        let has_turned = ring.next(edge.to) == edge.from;
        if has_turned { edge.to } else { edge.from }
    }
}
