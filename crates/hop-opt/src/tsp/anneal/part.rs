//! A tour cut into pieces, and the change that a network's outputs make of it.

use super::change::Change;
use super::network::{Joins, MOST_PIECES};
use super::ring::{Cut, Ring};

/// The pieces of a tour between some cuts, with their ends numbered as the network has them.
pub(super) struct Part {
    /// The city at each end.
    ends: [u32; 2 * MOST_PIECES],
    pieces: usize,
}

impl Part {
    /// Cuts these edges of the ring. The piece that follows the first of them is piece 0.
    pub(super) fn new(ring: &Ring, edges: &[[u32; 2]]) -> Self {
        let pieces = edges.len();
        let mut cuts = [Cut::default(); MOST_PIECES];
        let mut places = [u32::MAX; MOST_PIECES];
        for (index, &edge) in edges.iter().enumerate() {
            cuts[index] = ring.cut(edge).expect("only edges of the tour are cut");
            // Places before the first cut wrap round, and so come last.
            places[index] = cuts[index].place.wrapping_sub(cuts[0].place);
        }
        let mut ends = [0; 2 * MOST_PIECES];
        for (cut, &place) in cuts[..pieces].iter().zip(&places) {
            // Counting has no branch to mispredict, and so beats sorting so few.
            let rank: u32 = places.iter().map(|&other| u32::from(other < place)).sum();
            let entry = 2 * rank as usize;
            ends[entry] = cut.after;
            ends[if entry == 0 { 2 * pieces } else { entry } - 1] = cut.before;
        }
        Self { ends, pieces }
    }

    #[inline]
    pub(super) fn ends(&self) -> &[u32] {
        &self.ends[..2 * self.pieces]
    }

    /// The two ends of the cut that follows a piece.
    #[inline]
    pub(super) fn cut_after(&self, piece: usize) -> [usize; 2] {
        let next = if piece + 1 == self.pieces { 0 } else { piece + 1 };
        [2 * piece + 1, 2 * next]
    }

    #[inline]
    pub(super) fn edge(&self, ends: [usize; 2]) -> [u32; 2] {
        ends.map(|end| self.ends[end])
    }

    #[inline]
    pub(super) fn is_one_city(&self, piece: usize) -> bool {
        self.ends[2 * piece] == self.ends[2 * piece + 1]
    }

    /// Reads a tour from one lane: from each piece it takes the strongest join to one that is not yet
    /// visited. Returns the change, and a bit for each piece whose following cut it removes.
    pub(super) fn read(
        &self,
        outputs: &Joins,
        lane: usize,
        symmetric: bool,
    ) -> Option<(Change, u64)> {
        let mut added = Vec::new();
        let mut removed_cuts: u64 = (1 << self.pieces) - 1;
        let mut unvisited: u64 = removed_cuts - 1;
        let mut exit = 1;
        for _ in 0..self.pieces {
            let entry = self.strongest(outputs, lane, exit, unvisited, symmetric);
            match self.cut_between(exit, entry, symmetric) {
                Some(cut) => removed_cuts &= !(1 << cut),
                None => added.push(self.edge([exit, entry])),
            }
            unvisited &= !(1 << (entry / 2));
            exit = entry ^ 1;
        }
        if added.is_empty() {
            return None;
        }
        let removed = ones(removed_cuts).map(|piece| self.edge(self.cut_after(piece))).collect();
        Some((Change { removed, added }, removed_cuts))
    }

    /// The end of an unvisited piece with the strongest join from `exit`, or else the way home.
    #[inline]
    fn strongest(
        &self,
        outputs: &Joins,
        lane: usize,
        exit: usize,
        unvisited: u64,
        symmetric: bool,
    ) -> usize {
        let next = exit / 2 + 1;
        if unvisited >> next & 1 == 1 {
            let mut output = outputs.get([exit, 2 * next], lane);
            if symmetric && self.is_one_city(next) {
                output += outputs.get([exit, 2 * next + 1], lane);
            }
            if output > 0.5 || (output > 0.4 && symmetric && self.is_one_city(exit / 2)) {
                return 2 * next;
            }
        }
        let mut strongest = 0;
        let mut strength = f32::NEG_INFINITY;
        for piece in ones(unvisited) {
            let forwards = outputs.get([exit, 2 * piece], lane);
            let backwards = if symmetric { outputs.get([exit, 2 * piece + 1], lane) } else { 0.0 };
            let output = if self.is_one_city(piece) {
                forwards + backwards
            } else {
                forwards.max(backwards)
            };
            if output > strength || strongest == 0 {
                strength = output;
                strongest = 2 * piece + usize::from(symmetric && backwards > forwards);
            }
        }
        strongest
    }

    /// If two ends' cities are joined in the present tour, the piece that their cut follows.
    #[inline]
    fn cut_between(&self, exit: usize, entry: usize, symmetric: bool) -> Option<usize> {
        let [from, to] = self.edge([exit, entry]);
        if self.edge(self.cut_after(exit / 2)) == [from, to] {
            return Some(exit / 2);
        }
        (symmetric && self.edge(self.cut_after(entry / 2)) == [to, from]).then_some(entry / 2)
    }
}

/// The indices of the bits that are set.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}
