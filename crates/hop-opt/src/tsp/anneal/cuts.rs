//! Choosing the edges to cut.
//!
//! Most cuts are beside a neighbour of an end that is already loose, so that the ends have cheap
//! joins to choose from. Dear edges are preferred. Nothing here tries out a new tour: which joins
//! are made is left to the network.

use hop_core::Random;

use super::costs::Direction;
use super::links::{Link, Links};
use super::long_edges::LongEdges;
use super::network::MOST_PIECES;
use super::problem::Problem;
use super::survey::Survey;

/// The share of rounds that start at one long edge, where there is most to gain.
const ONE_LONG_EDGE: f64 = 0.1;

/// The share of rounds that start at several long edges. They put clusters in a new order.
const SEVERAL_LONG_EDGES: f64 = 0.15;

/// The chance, in 256, that a cut is sought from the newest loose end, rather than from any. Chains
/// reach further along the tour, and bushes give each end more choice.
const CHAINED: u8 = 180;

/// How far a join's cost may exceed its end's credit, in that city's spread.
const SLACK: f32 = 0.8;

/// What each attempt adds to the slack, so that an end whose cheap neighbours are used up looks further.
const SLACK_AN_ATTEMPT: f32 = 0.02;

/// The cheapest neighbours that an end may always turn to, whatever its credit.
const FEWEST_CHOICES: usize = 3;

/// The edges that are drawn for each cut. The one that leaves the most credit is taken.
const DRAWS_A_CUT: usize = 4;

/// The attempts for each cut, after which any edge will do. The neighbours in a small, distant
/// cluster can run out.
const ATTEMPTS_A_CUT: usize = 4;

/// Chooses cuts in one tour.
#[derive(Clone, Copy)]
pub(super) struct Cutter<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) survey: &'a Survey,
    pub(super) links: &'a Links,
    pub(super) long_edges: &'a LongEdges,
    /// The cities that have an edge that may be cut.
    pub(super) free_cities: &'a [u32],
}

/// One end of a cut edge.
#[derive(Clone, Copy, Default)]
struct End {
    city: u32,
    /// Outward for the city that the edge leaves, which then needs a city to go to.
    direction: Direction,
    /// The cost of the edges that were cut on the way here, less that of the joins between them.
    credit: f32,
}

/// An edge that could be cut.
#[derive(Clone, Copy)]
struct Candidate {
    city: u32,
    /// Which way the edge runs from that city.
    direction: Direction,
    link: Link,
    /// What its far end would have.
    credit: f32,
}

/// The cuts of a round so far.
#[derive(Default)]
pub(super) struct Cuts {
    edges: [[u32; 2]; MOST_PIECES],
    /// A number for each edge that is never 0, by which a repeat is seen in a few instructions.
    keys: [u32; MOST_PIECES],
    /// For each edge, the end at which it was found, and then its far end.
    ends: [[End; 2]; MOST_PIECES],
    count: usize,
}

impl Cuts {
    pub(super) fn edges(&self) -> &[[u32; 2]] {
        &self.edges[..self.count]
    }
}

impl Cutter<'_> {
    /// `count` different edges that may be cut, of which there must be so many. Most rounds start at `home`.
    pub(super) fn choose(&self, count: usize, home: u32, random: &mut Random) -> Cuts {
        let mut cuts = Cuts::default();
        let kind = random.unit();
        if kind < SEVERAL_LONG_EDGES + ONE_LONG_EDGE {
            let long_cuts = if kind < ONE_LONG_EDGE { 1 } else { 2 + random.below(count / 2) };
            let depth = self.long_edges.draw_depth(random);
            for _ in 0..long_cuts {
                self.cut(self.dearer_edge(self.long_edges.pick(depth, random)), &mut cuts);
            }
        } else {
            self.cut(self.either_edge(home, random), &mut cuts);
        }

        let mut attempts = 0;
        while cuts.count < count {
            attempts += 1;
            if cuts.count == 0 || attempts > ATTEMPTS_A_CUT * count {
                let city = self.free_cities[random.below(self.free_cities.len())];
                self.cut(self.either_edge(city, random), &mut cuts);
            } else if let Some(candidate) = self.near_a_loose_end(&cuts, attempts, random) {
                self.add(candidate, &mut cuts);
            }
        }
        cuts
    }

    /// An edge of one of a loose end's neighbours, whose cut would let the two be joined.
    #[inline]
    fn near_a_loose_end(
        &self,
        cuts: &Cuts,
        attempts: usize,
        random: &mut Random,
    ) -> Option<Candidate> {
        // One random word serves every choice, since this is the busiest scalar code.
        let [chain_byte, end_byte, draws @ ..] = random.bits().to_le_bytes();
        let below = |byte: u8, bound: usize| (usize::from(byte) * bound) >> u8::BITS;
        let loose_ends = cuts.ends[..cuts.count].as_flattened();
        let newest = loose_ends.len() - 1;
        let end =
            loose_ends[if chain_byte < CHAINED { newest } else { below(end_byte, newest + 1) }];

        let neighbours = self.survey.neighbours.at(end.city, end.direction);
        let slack = SLACK + SLACK_AN_ATTEMPT * attempts as f32;
        let limit = end.credit + slack * self.survey.spreads[end.city as usize];
        let choices =
            neighbours.iter().filter(|other| other.cost <= limit).count().max(FEWEST_CHOICES);

        let symmetric = self.problem.is_symmetric();
        let mut best: Option<Candidate> = None;
        for &byte in &draws[..DRAWS_A_CUT] {
            let neighbour = neighbours[below(byte, choices)];
            let direction = end.direction.opposite();
            // Where pieces cannot turn, only one of the neighbour's two edges makes room for the join.
            let side = if symmetric { usize::from(byte & 1) } else { direction.side() };
            let link = self.links.of(neighbour.city)[side];
            let credit = end.credit - neighbour.cost + link.cost;
            let candidate = Candidate { city: neighbour.city, direction, link, credit };
            if best.is_none_or(|best| credit > best.credit)
                && !(symmetric && self.links.has([end.city, neighbour.city]))
                && self.may_cut(candidate, cuts)
            {
                best = Some(candidate);
            }
        }
        best
    }

    fn edge_of(&self, city: u32, direction: Direction) -> Candidate {
        let link = self.links.of(city)[direction.side()];
        Candidate { city, direction, link, credit: link.cost }
    }

    fn either_edge(&self, city: u32, random: &mut Random) -> Candidate {
        self.edge_of(
            city,
            if random.bits() & 1 == 0 { Direction::Outward } else { Direction::Inward },
        )
    }

    fn dearer_edge(&self, city: u32) -> Candidate {
        let urgency = |direction: Direction| {
            let link = self.links.of(city)[direction.side()];
            LongEdges::urgency(self.problem, direction.edge(city, link.city), link.cost)
        };
        let is_outward = urgency(Direction::Outward) >= urgency(Direction::Inward);
        self.edge_of(city, if is_outward { Direction::Outward } else { Direction::Inward })
    }

    fn cut(&self, candidate: Candidate, cuts: &mut Cuts) {
        if self.may_cut(candidate, cuts) {
            self.add(candidate, cuts);
        }
    }

    #[inline]
    fn may_cut(&self, candidate: Candidate, cuts: &Cuts) -> bool {
        let [from, to] = candidate.direction.edge(candidate.city, candidate.link.city);
        let key = self.key(candidate);
        let is_cut = cuts.keys.iter().fold(false, |found, &other| found | (other == key));
        !is_cut && !self.problem.is_fixed(from, to)
    }

    #[inline]
    fn add(&self, candidate: Candidate, cuts: &mut Cuts) {
        let Candidate { city, direction, link, credit } = candidate;
        let near = End { city, direction, credit: link.cost };
        let far = End { city: link.city, direction: direction.opposite(), credit };
        cuts.edges[cuts.count] = direction.edge(city, link.city);
        cuts.keys[cuts.count] = self.key(candidate);
        cuts.ends[cuts.count] = [near, far];
        cuts.count += 1;
    }

    /// Numbers an edge by its lower city, and by which of that city's links it is.
    #[inline]
    fn key(&self, Candidate { city, link, .. }: Candidate) -> u32 {
        let low = city.min(link.city);
        let high = city.max(link.city);
        1 + 2 * low + u32::from(self.links.of(low)[0].city != high)
    }
}
