//! How the ends of a part are numbered, and how its network lies in memory.
//!
//! Cut edge `k` ran from end `2k` to end `2k + 1`. The anchor is the piece that stays in place: it is
//! left by end 0 and entered by the last end. Free piece `p` lies between ends `2p + 1` and `2p + 2`.

use std::array;

use ndarray::Array2;

/// The networks that are cooled at once. Eight `f32` fill an AVX2 register.
pub const LANES: usize = 8;

/// The most ends in a part: two for each of the 13 cuts of an asymmetric tour.
pub const MOST_ENDS: usize = 26;

/// One number for each network.
pub type Lanes = [f32; LANES];

/// The distance from each end to each other, in each lane's part.
pub type EndDistances = [[Lanes; MOST_ENDS]; MOST_ENDS];

/// Something for each way of each piece.
pub type PerVisit<T, const PIECES: usize, const WAYS: usize> = [[T; WAYS]; PIECES];

/// A free piece, and the way in which it is run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Visit {
    pub piece: usize,
    /// 0 is forwards and 1 is backwards.
    pub way: usize,
}

impl Visit {
    /// The visit numbered `piece · ways + way`.
    #[inline]
    pub fn numbered(number: usize, ways: usize) -> Self {
        Self { piece: number / ways, way: number % ways }
    }

    /// The end by which the piece is entered.
    #[inline]
    pub fn entry(self) -> usize {
        2 * self.piece + 1 + self.way
    }

    /// The end by which the piece is left.
    #[inline]
    pub fn exit(self) -> usize {
        2 * self.piece + 2 - self.way
    }
}

/// The weights and outputs of one network in each lane, with room for `PIECES` free pieces.
#[repr(align(32))]
pub struct Networks<const PIECES: usize, const WAYS: usize> {
    /// The distance from the exit of one visit to the entry of the next.
    pub(super) legs: PerVisit<PerVisit<Lanes, PIECES, WAYS>, PIECES, WAYS>,
    pub(super) from_anchor: PerVisit<Lanes, PIECES, WAYS>,
    pub(super) to_anchor: PerVisit<Lanes, PIECES, WAYS>,
    /// Each visit's output at each stop. It is zero past the pieces in use.
    pub(super) outputs: PerVisit<[Lanes; PIECES], PIECES, WAYS>,
    /// The free pieces in use, which is also the number of stops.
    pub(super) pieces: usize,
}

impl<const PIECES: usize, const WAYS: usize> Networks<PIECES, WAYS> {
    #[inline]
    pub fn new(pieces: usize, distances: &EndDistances) -> Self {
        let last_end = 2 * pieces + 1;
        Self {
            legs: per_visit(|from| per_visit(|to| distances[from.exit()][to.entry()])),
            from_anchor: per_visit(|to| distances[0][to.entry()]),
            to_anchor: per_visit(|from| distances[from.exit()][last_end]),
            outputs: [[[[0.0; LANES]; PIECES]; WAYS]; PIECES],
            pieces,
        }
    }

    /// Each way of each piece in use.
    #[inline]
    pub(super) fn visits(&self) -> impl Iterator<Item = Visit> + use<PIECES, WAYS> {
        (0..self.pieces * WAYS).map(|number| Visit::numbered(number, WAYS))
    }

    /// The first lane's outputs, by piece and stop, summed over the ways.
    pub(super) fn first_lane(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.pieces, self.pieces), |(piece, stop)| {
            self.outputs[piece].iter().map(|way| f64::from(way[stop][0])).sum()
        })
    }
}

#[inline]
fn per_visit<T, const PIECES: usize, const WAYS: usize>(
    make: impl Fn(Visit) -> T,
) -> PerVisit<T, PIECES, WAYS> {
    array::from_fn(|piece| array::from_fn(|way| make(Visit { piece, way })))
}
