//! Choosing the edges to cut.

use hop_core::Random;

use super::costs::Direction;
use super::links::{Link, Links};
use super::long_edges::LongEdges;
use super::network::MOST_PIECES;
use super::problem::Problem;
use super::survey::{NEIGHBOURS, Survey};

/// One end of a cut edge.
#[derive(Clone, Copy)]
struct End {
    city: u32,
    /// Outward for the city that the edge leaves, which then needs a city to go to.
    direction: Direction,
    /// The cost of the edges that were cut on the way here, less that of the joins between them.
    credit: f32,
}

/// Chooses cuts in one tour.
pub(super) struct Cutter<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) survey: &'a Survey,
    pub(super) links: &'a Links,
    pub(super) long_edges: &'a LongEdges,
    /// The cities that have an edge that may be cut.
    pub(super) free_cities: &'a [u32],
}

/// The cuts of a round so far.
pub(super) struct Cuts {
    edges: [[u32; 2]; MOST_PIECES],
    keys: [u64; MOST_PIECES],
    count: usize,
    ends: [End; 2 * MOST_PIECES],
    loose: usize,
}

impl Cuts {
    pub(super) fn edges(&self) -> &[[u32; 2]] {
        &self.edges[..self.count]
    }

    #[inline]
    fn key([a, b]: [u32; 2]) -> u64 {
        u64::from(a.min(b)) << 32 | u64::from(a.max(b))
    }

    #[inline]
    fn has(&self, edge: [u32; 2]) -> bool {
        let key = Self::key(edge);
        self.keys.iter().fold(false, |found, &other| found | (other == key))
    }

    #[inline]
    fn add(&mut self, edge: [u32; 2]) {
        self.edges[self.count] = edge;
        self.keys[self.count] = Self::key(edge);
        self.count += 1;
    }

    #[inline]
    fn add_end(&mut self, end: End) {
        self.ends[self.loose] = end;
        self.loose += 1;
    }
}

impl Cutter<'_> {
    pub(super) fn choose(&self, count: usize, home: u32, random: &mut Random) -> Cuts {
        let nobody = End { city: 0, direction: Direction::Outward, credit: 0.0 };
        let mut cuts = Cuts {
            edges: [[0; 2]; MOST_PIECES],
            keys: [0; MOST_PIECES],
            count: 0,
            ends: [nobody; 2 * MOST_PIECES],
            loose: 0,
        };
        let kind = random.unit();
        if kind < 0.05_f64 {
            let depth = self.long_edges.draw_depth(random);
            for _ in 0..2 + random.below(count / 2) {
                if cuts.count < count {
                    self.cut_dearer(self.long_edges.pick(depth, random), &mut cuts);
                }
            }
        } else if kind < 0.05_f64 + 0.1_f64 {
            let depth = self.long_edges.draw_depth(random);
            self.cut_dearer(self.long_edges.pick(depth, random), &mut cuts);
        } else {
            self.cut_at(home, (random.bits() & 1) as usize, &mut cuts);
        }
        let mut attempts = 0;
        let chained = (0.5_f64 * 256.0) as u8;
        let slack = 0.5_f64 as f32;
        let widen = 0.02_f64 as f32;
        let tries = 4.0_f64 as usize;
        let both = 1.0_f64;
        while cuts.count < count {
            attempts += 1;
            if cuts.count == 0 || attempts > 6 * count {
                let city = self.free_cities[random.below(self.free_cities.len())];
                self.cut_at(city, (random.bits() & 1) as usize, &mut cuts);
                continue;
            }
            let bytes = random.bits().to_le_bytes();
            let scaled = |byte: u8, bound: usize| usize::from(byte) * bound >> 8;
            let index =
                if bytes[0] < chained { cuts.loose - 1 } else { scaled(bytes[1], cuts.loose) };
            let end = cuts.ends[index];
            let neighbours = self.survey.neighbours.at(end.city, end.direction);
            let limit = end.credit
                + (slack + widen * attempts as f32) * self.survey.spreads[end.city as usize];
            let affordable = neighbours
                .iter()
                .filter(|other| other.cost <= limit)
                .count()
                .max(3.0_f64 as usize)
                .min(NEIGHBOURS);
            let mut best: Option<(u32, Link, f32, f32)> = None;
            for &byte in &bytes[2..2 + tries] {
                let other = neighbours[scaled(byte, affordable)];
                let side = if self.problem.is_symmetric() {
                    usize::from(byte & 1)
                } else {
                    usize::from(end.direction == Direction::Outward)
                };
                let link = self.links.of(other.city)[side];
                let credit = end.credit - other.cost + link.cost;
                if best.is_none_or(|best| credit > best.2)
                    && !self.is_joined(end, other.city)
                    && self.may_cut(end.direction.opposite().edge(other.city, link.city), &cuts)
                {
                    best = Some((other.city, link, credit, other.cost));
                }
            }
            if let Some((other, link, credit, _)) = best {
                cuts.add(end.direction.opposite().edge(other, link.city));
                if both > 0.0 {
                    cuts.add_end(End {
                        city: other,
                        direction: end.direction.opposite(),
                        credit: link.cost,
                    });
                }
                let credit = if both > 1.0 { credit.max(link.cost) } else { credit };
                cuts.add_end(End { city: link.city, direction: end.direction, credit });
            }
        }
        cuts
    }

    #[inline]
    fn is_joined(&self, end: End, other: u32) -> bool {
        if 1.0_f64 == 0.0 {
            return false;
        }
        if self.problem.is_symmetric() { self.links.has([end.city, other]) } else { false }
    }

    fn cut_dearer(&self, city: u32, cuts: &mut Cuts) {
        let [first, second] = self.links.of(city);
        let side = usize::from(
            second.cost > first.cost && !self.problem.is_depot(first.city)
                || self.problem.is_depot(second.city),
        );
        if !self.cut_at(city, side, cuts) {
            self.cut_at(city, 1 - side, cuts);
        }
    }

    fn cut_at(&self, city: u32, side: usize, cuts: &mut Cuts) -> bool {
        let link = self.links.of(city)[side];
        let direction = if side == 0 { Direction::Outward } else { Direction::Inward };
        let edge = direction.edge(city, link.city);
        if !self.may_cut(edge, cuts) {
            return false;
        }
        cuts.add(edge);
        cuts.add_end(End { city: link.city, direction: direction.opposite(), credit: link.cost });
        cuts.add_end(End { city, direction, credit: link.cost });
        true
    }

    #[inline]
    fn may_cut(&self, [from, to]: [u32; 2], cuts: &Cuts) -> bool {
        !cuts.has([from, to]) && !self.problem.is_fixed(from, to)
    }
}
