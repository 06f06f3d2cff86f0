//! The reaction term, which keeps the joins from closing short loops.
//!
//! Think of each pair of pieces as a wire, whose conductance is the activity of its neurons. If a
//! spanning tree is drawn with a chance in proportion to the product of its conductances, Kirchhoff's
//! theorem says that it holds a wire with a chance of that wire's conductance times the effective
//! resistance between its ends. So a join is inhibited as far as its pieces are connected already.

#![expect(clippy::needless_range_loop, reason = "the indices are those of the equations")]

use fearless_simd::{Simd, prelude::*};

/// The least share of a piece's conductance that one wire is taken to have. It keeps products clear
/// of subnormal numbers, which are slow.
const LEAST_SHARE: f32 = 1e-21;

/// The wires between the pieces, in each lane. Entry `high · pieces + low` is that of two pieces.
pub(super) struct Circuit<S: Simd> {
    pieces: usize,
    pub(super) conductances: Vec<S::f32s>,
    pub(super) resistances: Vec<S::f32s>,
}

impl<S: Simd> Circuit<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, pieces: usize) -> Self {
        let zeros = vec![S::f32s::splat(simd, 0.0); pieces * pieces];
        Self { pieces, conductances: zeros.clone(), resistances: zeros }
    }

    /// Finds the resistances, and uses up the conductances.
    ///
    /// A tour is a tree on all pieces but the first, and two joins to that one. Those two are
    /// shared out in proportion to the conductances.
    #[inline(always)]
    pub(super) fn solve(&mut self, simd: S) {
        let pieces = self.pieces;
        let zero = S::f32s::splat(simd, 0.0);
        for piece in (2..pieces).rev() {
            self.eliminate(zero, piece);
        }
        for piece in 2..pieces {
            self.restore(zero, piece);
        }
        let mut to_first = zero;
        for piece in 1..pieces {
            to_first += self.conductances[piece * pieces];
        }
        let resistance = S::f32s::splat(simd, 2.0) / to_first;
        for piece in 1..pieces {
            self.resistances[piece * pieces] = resistance;
        }
    }

    /// Replaces the star of wires from a piece to the lower ones by a mesh among those. Nothing is
    /// subtracted, so even very unequal wires lose no precision. The piece's row is left holding
    /// each wire's share, and its diagonal the star's resistance.
    #[inline(always)]
    fn eliminate(&mut self, zero: S::f32s, piece: usize) {
        let (lower_rows, row) = self.conductances.split_at_mut(piece * self.pieces);
        let star = &mut row[1..piece];
        let mut total = zero;
        for &wire in &*star {
            total += wire;
        }
        let resistance = total.recip();
        for high in (0..star.len()).rev() {
            let share = (star[high] * resistance).max(LEAST_SHARE);
            let mesh = &mut lower_rows[(high + 1) * self.pieces + 1..][..high];
            for (wire, &to_low) in mesh.iter_mut().zip(&star[..high]) {
                *wire += share * to_low;
            }
            star[high] = share;
        }
        row[piece] = resistance;
    }

    /// Finds the resistances from a piece to the lower ones, from those among them.
    #[inline(always)]
    fn restore(&mut self, zero: S::f32s, piece: usize) {
        let pieces = self.pieces;
        let shares = &self.conductances[piece * pieces..][1..piece];
        let (lower_rows, row) = self.resistances.split_at_mut(piece * pieces);
        let mut within_star = zero;
        for low in 1..piece {
            let mut mean = zero;
            for (&share, &resistance) in shares.iter().zip(&lower_rows[low * pieces..][1..piece]) {
                mean += share * resistance;
            }
            row[low] = mean;
            within_star += shares[low - 1] * mean;
        }
        let offset = self.conductances[piece * pieces + piece] - within_star * 0.5;
        for low in 1..piece {
            row[low] += offset;
            lower_rows[low * pieces + piece] = row[low];
        }
    }
}
