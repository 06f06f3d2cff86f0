//! How the ends of a part are numbered, and how its neurons lie in memory.
//!
//! The tour enters piece `p` by end `2p`, and leaves it by end `2p + 1`. There is a neuron for each
//! join: each two ends of different pieces that a new tour could connect.

use ndarray::Array2;

/// The networks in a batch. Sixteen `f32` fill the widest vector, and narrower ones take turns.
pub const LANES: usize = 16;

/// The most pieces in a part.
pub const MOST_PIECES: usize = 16;

/// For each join of two pieces, the end of the lower and the end of the higher. If pieces cannot
/// turn, only the first two are possible.
pub(super) const SIDES: [[usize; 2]; 4] = [[1, 0], [0, 1], [0, 0], [1, 1]];

/// A number for each join, in each lane.
pub struct Joins {
    /// By the higher piece, then the lower, then the sides.
    pub(super) values: Vec<[f32; LANES]>,
    pieces: usize,
    /// The joins between two pieces.
    pub(super) ways: usize,
}

impl Joins {
    pub fn zeros(pieces: usize, symmetric: bool) -> Self {
        let ways = if symmetric { SIDES.len() } else { 2 };
        Self { values: vec![[0.0; LANES]; ways * pieces * (pieces - 1) / 2], pieces, ways }
    }

    #[inline]
    pub fn pieces(&self) -> usize {
        self.pieces
    }

    /// Calls `set` with the two ends of each join, and its lanes. If pieces cannot turn, the end
    /// that is left comes first.
    #[inline(always)]
    pub fn fill(&mut self, mut set: impl FnMut([usize; 2], &mut [f32; LANES])) {
        let mut index = 0;
        for high in 1..self.pieces {
            for low in 0..high {
                for &[low_side, high_side] in &SIDES[..self.ways] {
                    let a = 2 * low + low_side;
                    let b = 2 * high + high_side;
                    set(if low_side == 1 { [a, b] } else { [b, a] }, &mut self.values[index]);
                    index += 1;
                }
            }
        }
    }

    /// The place of the join between the ends of two different pieces.
    #[inline]
    fn index(&self, [a, b]: [usize; 2]) -> usize {
        /// The inverse of [`SIDES`].
        const WAYS: [[usize; 2]; 2] = [[2, 1], [0, 3]];
        let low = a.min(b);
        let high = a.max(b);
        let pair = (high / 2) * (high / 2 - 1) / 2 + low / 2;
        pair * self.ways + WAYS[low % 2][high % 2]
    }

    #[inline]
    pub fn get(&self, ends: [usize; 2], lane: usize) -> f32 {
        self.values[self.index(ends)][lane]
    }

    #[inline]
    pub fn add(&mut self, ends: [usize; 2], lane: usize, amount: f32) {
        let index = self.index(ends);
        self.values[index][lane] += amount;
    }

    /// The first lane's values between each two pieces, summed over their ends.
    pub(super) fn first_lane(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.pieces, self.pieces), |(a, b)| {
            let sides = SIDES[..self.ways].iter().filter(|_| a != b);
            let joins = sides.map(|[side_a, side_b]| self.get([2 * a + side_a, 2 * b + side_b], 0));
            f64::from(joins.sum::<f32>().min(1.0))
        })
    }
}
