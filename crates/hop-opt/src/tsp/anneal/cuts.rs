//! Choosing the edges to cut. An edge is named by the city that it leaves.
//!
//! Most cuts are beside a near neighbour of an end that is already loose, so that the ends have
//! short new edges to choose from.

use hop_core::Random;

use super::level::{Level, NEIGHBOURS};
use super::long_edges::LongEdges;
use super::nearest::Direction;
use super::ring::Ring;

/// The share of ordinary rounds that start at a long edge, where there is most to gain.
const LONG_START: f64 = 0.15;

/// The chance that a cut is sought near the last one, rather than near any. Chains reach further
/// along the tour, and clusters give each end more choice.
const CHAINED: f64 = 0.3;

/// The mean rank of the neighbour beside which a cut is made. Good tours mostly join a city to one
/// of its first few neighbours.
const MEAN_RANK: f64 = 3.0;

/// In a round that cuts several long edges, the least chance that a cut is one of them. The chance
/// is drawn from here to 1, since no one mix of long and near cuts suits every tour.
const LEAST_LONG_CHANCE: f64 = 0.3;

/// The attempts for each cut, after which any edge will do. The neighbours in a small, distant
/// cluster can run out.
const ATTEMPTS_A_CUT: usize = 6;

/// One end of a cut edge.
#[derive(Clone, Copy)]
struct End {
    cut: u32,
    /// Outward for the city that the edge leaves, which then needs a city to go to.
    direction: Direction,
}

/// Chooses cuts in one tour.
pub(super) struct Cutter<'a> {
    pub(super) level: &'a Level<'a>,
    pub(super) ring: &'a Ring,
    pub(super) long_edges: &'a LongEdges,
}

impl Cutter<'_> {
    /// `count` edges in tour order, or all the edges if there are no more than that.
    pub(super) fn choose(&self, count: usize, random: &mut Random) -> Vec<u32> {
        if self.ring.len() <= count {
            return self.ring.order().to_vec();
        }
        let several_long = random.unit() < self.long_edges.joint_share;
        let mut cuts = Vec::with_capacity(count);
        cuts.push(self.first_cut(several_long, random));
        let long_chance =
            several_long.then(|| LEAST_LONG_CHANCE + (1.0 - LEAST_LONG_CHANCE) * random.unit());

        // The loose end near which the next cut is sought.
        let mut loose = End { cut: cuts[0], direction: Direction::Outward };
        let mut attempts = 0;
        while cuts.len() < count {
            if attempts == 0 || random.unit() > CHAINED {
                let cut = cuts[random.below(cuts.len())];
                loose = End { cut, direction: random_direction(random) };
            }
            let candidate = if attempts > ATTEMPTS_A_CUT * count {
                End { cut: self.any_edge(random), direction: Direction::Outward }
            } else if long_chance.is_some_and(|chance| random.unit() < chance) {
                End { cut: self.long_edges.pick(self.ring, random), direction: Direction::Outward }
            } else {
                self.cut_near(loose, random)
            };
            if !cuts.contains(&candidate.cut) && self.may_cut(candidate.cut) {
                cuts.push(candidate.cut);
                loose = candidate;
            }
            attempts += 1;
        }
        cuts.sort_unstable_by_key(|&city| self.ring.place(city));
        cuts
    }

    fn first_cut(&self, must_be_long: bool, random: &mut Random) -> u32 {
        let cut = if must_be_long || random.unit() < LONG_START {
            self.long_edges.pick(self.ring, random)
        } else {
            self.any_edge(random)
        };
        if self.may_cut(cut) { cut } else { self.ring.next(cut) }
    }

    /// Cuts an edge of one of a loose end's neighbours, so that the two can be joined. Returns the
    /// other end of that edge, which would then be loose in its turn.
    fn cut_near(&self, loose: End, random: &mut Random) -> End {
        let city = match loose.direction {
            Direction::Outward => loose.cut,
            Direction::Inward => self.ring.next(loose.cut),
        };
        let rank = (random.exponential() * MEAN_RANK) as usize % NEIGHBOURS;
        let neighbour = self.level.neighbours(city, loose.direction)[rank];
        // Where pieces cannot turn, only one of the neighbour's two edges makes room for the join.
        let direction =
            if self.level.is_symmetric() { random_direction(random) } else { loose.direction };
        let cut = match direction {
            Direction::Outward => self.ring.previous(neighbour),
            Direction::Inward => neighbour,
        };
        End { cut, direction }
    }

    fn any_edge(&self, random: &mut Random) -> u32 {
        random.below(self.ring.len()) as u32
    }

    fn may_cut(&self, city: u32) -> bool {
        !self.level.is_fixed(city, self.ring.next(city))
    }
}

fn random_direction(random: &mut Random) -> Direction {
    if random.bits() & 1 == 0 { Direction::Outward } else { Direction::Inward }
}
