//! A tour cut into pieces, and the change that a network's outputs make of it.

use super::change::Change;
use super::network::{Joins, MOST_PIECES};
use super::ring::{Cut, Ring};

/// The share of an end's output past which a join is taken without a look at the others.
const MAJORITY: f32 = 0.5;

/// The same for a single city that can turn. Its output is divided between its two neighbours.
const MAJORITY_OF_HALF: f32 = 0.4;

/// The pieces of a tour between some cuts, with their ends numbered as the network has them.
pub(super) struct Part {
    /// The city at each end.
    ends: [u32; 2 * MOST_PIECES],
    pieces: usize,
    symmetric: bool,
}

/// Some of a part's pieces, as bits.
#[derive(Clone, Copy)]
struct Pieces(u32);

impl Pieces {
    fn first(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    fn has(self, piece: usize) -> bool {
        self.0 >> piece & 1 == 1
    }

    fn remove(&mut self, piece: usize) {
        self.0 &= !(1 << piece);
    }

    fn iter(mut self) -> impl Iterator<Item = usize> {
        (0..self.0.count_ones()).map(move |_| {
            let piece = self.0.trailing_zeros() as usize;
            self.remove(piece);
            piece
        })
    }
}

impl Part {
    /// Cuts these edges of the ring. The piece that follows the first of them is piece 0.
    pub(super) fn new(ring: &Ring, edges: &[[u32; 2]], symmetric: bool) -> Self {
        let pieces = edges.len();
        let mut cuts = [Cut::default(); MOST_PIECES];
        let mut places = [u32::MAX; MOST_PIECES];
        for (index, &edge) in edges.iter().enumerate() {
            cuts[index] = ring.find(edge, true).expect("only edges of the tour are cut");
            // Places before the first cut wrap round, and so come last.
            places[index] = cuts[index].place.wrapping_sub(cuts[0].place);
        }
        let mut ends = [0; 2 * MOST_PIECES];
        for (cut, &place) in cuts[..pieces].iter().zip(&places) {
            // Counting has no branch to mispredict, and so beats sorting so few.
            let rank: u32 = places.iter().map(|&other| u32::from(other < place)).sum();
            let entry = 2 * rank as usize;
            let exit = if entry == 0 { 2 * pieces - 1 } else { entry - 1 };
            ends[entry] = cut.after;
            ends[exit] = cut.before;
        }
        Self { ends, pieces, symmetric }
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

    /// The piece that a cut edge leaves.
    #[inline]
    pub(super) fn piece_before(&self, [from, _]: [u32; 2]) -> usize {
        let (pieces, _) = self.ends().as_chunks();
        pieces.iter().position(|&[_, last]| last == from).expect("the edge is one of the cuts")
    }

    #[inline]
    pub(super) fn edge(&self, [from, to]: [usize; 2]) -> [u32; 2] {
        [self.ends[from], self.ends[to]]
    }

    /// Whether a piece is a single city that can turn, so that its two ends are alike.
    #[inline]
    fn has_twin_ends(&self, piece: usize) -> bool {
        self.symmetric && self.ends[2 * piece] == self.ends[2 * piece + 1]
    }

    /// An end, and its piece's other end if that is just like it.
    #[inline]
    pub(super) fn with_twin(&self, end: usize) -> impl Iterator<Item = usize> + use<> {
        (0..1 + usize::from(self.has_twin_ends(end / 2))).map(move |side| end ^ side)
    }

    /// Reads a tour from one lane: from each piece it takes the strongest join to one that is not
    /// yet visited. Returns what that would change, if anything.
    pub(super) fn read(&self, outputs: &Joins, lane: usize) -> Option<Change> {
        let mut added = Vec::new();
        // Each cut is named by the piece before it.
        let mut open_cuts = Pieces::first(self.pieces);
        let mut unvisited = Pieces::first(self.pieces);
        unvisited.remove(0);
        let mut exit = 1;
        for _ in 0..self.pieces {
            let entry = self.strongest(exit, unvisited, |entry| outputs.get([exit, entry], lane));
            match self.cut_between(exit, entry) {
                Some(cut) => open_cuts.remove(cut),
                None => added.push(self.edge([exit, entry])),
            }
            unvisited.remove(entry / 2);
            exit = entry ^ 1;
        }
        let removed = open_cuts.iter().map(|piece| self.edge(self.cut_after(piece)));
        (!added.is_empty()).then(|| Change { removed: removed.collect(), added })
    }

    /// The end of an unvisited piece with the strongest join from `exit`, or else the way home.
    #[inline]
    fn strongest(&self, exit: usize, unvisited: Pieces, output: impl Fn(usize) -> f32) -> usize {
        // Most joins stay as they were.
        let next = exit / 2 + 1;
        let majority = if self.has_twin_ends(exit / 2) { MAJORITY_OF_HALF } else { MAJORITY };
        if unvisited.has(next) && self.with_twin(2 * next).map(&output).sum::<f32>() > majority {
            return 2 * next;
        }
        let mut strongest = 0;
        let mut most = f32::NEG_INFINITY;
        for piece in unvisited.iter() {
            let forwards = output(2 * piece);
            let backwards = if self.symmetric { output(2 * piece + 1) } else { f32::NEG_INFINITY };
            let strength = if self.has_twin_ends(piece) {
                forwards + backwards
            } else {
                forwards.max(backwards)
            };
            if strength > most || strongest == 0 {
                most = strength;
                strongest = 2 * piece + usize::from(backwards > forwards);
            }
        }
        strongest
    }

    /// If two ends' cities are joined in the present tour, the piece that their cut follows.
    #[inline]
    fn cut_between(&self, exit: usize, entry: usize) -> Option<usize> {
        let [from, to] = self.edge([exit, entry]);
        if self.edge(self.cut_after(exit / 2)) == [from, to] {
            return Some(exit / 2);
        }
        (self.symmetric && self.edge(self.cut_after(entry / 2)) == [to, from]).then_some(entry / 2)
    }
}
