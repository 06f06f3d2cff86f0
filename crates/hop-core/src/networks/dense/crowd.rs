//! The overlaps of all patterns, for when many of them matter.
//!
//! With slopes `G = F(m + 2) - F(m - 2)` and the curvature `C = Σ F(m + 2) - 2 F(m) + F(m - 2)`, a
//! known neuron's field has the sign of `Σ ξ G - s C`. That is one pass over its column, with slopes
//! rounded to 16 bits. Only a neuron that the rounding leaves in doubt gets exact sums.

use std::cmp::Ordering;
use std::f64::consts::LOG2_E;

use fearless_simd::Level;

use super::interaction::Interaction;
use super::terms::{FLIP, Sums, Terms};
use crate::kernels::{self, Curve, LANES, LaneBits, Lanes, NO_PATTERN};

/// Overlaps are 16-bit numbers, and must stay above the one that marks a spare lane.
pub(super) const MAX_CROWD_NEURONS: usize = i16::MAX as usize - 1;

/// The rounded slope of the nearest pattern, with room for error below `i16::MAX`.
const STEEPEST: f64 = 32_000.0;

/// The blocks of 16-bit numbers whose sum fits an `i32`.
const BLOCKS_PER_SUM: usize = (1 << 16) / LANES;

/// The sums of terms whose errors reach a field: four in the curvature, and two each in the slopes
/// and in what their rounding drops. None is larger than the sum of the raised terms.
const INEXACT_SUMS: f64 = 8.0;

/// The overlap of a state with every pattern.
#[derive(Debug, Clone)]
pub(super) struct Crowd {
    overlaps: Vec<Lanes>,
    count: usize,
    /// The largest overlap.
    pub(super) best: i32,
    slopes: Vec<Lanes>,
    /// In the unit of the slopes.
    curvature: f64,
    /// The most that a field is off by, in the unit of the slopes.
    error: f64,
    level: Level,
}

impl Crowd {
    pub(super) fn new(terms: &Terms, overlaps: &[i32]) -> Self {
        let mut lanes = vec![Lanes([NO_PATTERN; LANES]); overlaps.len().div_ceil(LANES)];
        for (lanes, overlaps) in lanes.iter_mut().zip(overlaps.chunks(LANES)) {
            for (lane, &overlap) in lanes.0.iter_mut().zip(overlaps) {
                *lane = overlap as i16;
            }
        }
        let mut crowd = Self {
            slopes: vec![Lanes::default(); lanes.len()],
            overlaps: lanes,
            count: overlaps.len(),
            best: 0,
            curvature: 0.0,
            error: 0.0,
            level: Level::new(),
        };
        crowd.refresh_slopes(terms);
        crowd
    }

    /// Follows a change of the spin that has this column.
    pub(super) fn shift(&mut self, terms: &Terms, column: &[LaneBits], change: i32) {
        let parts = self.overlaps.chunks_mut(BLOCKS_PER_SUM).zip(column.chunks(BLOCKS_PER_SUM));
        for (part, (overlaps, column)) in parts.enumerate() {
            let count = (self.count - part * BLOCKS_PER_SUM * LANES).min(BLOCKS_PER_SUM * LANES);
            kernels::add_column(self.level, column, change as i16, overlaps, count);
        }
        self.refresh_slopes(terms);
    }

    fn refresh_slopes(&mut self, terms: &Terms) {
        self.best = kernels::largest(self.level, &self.overlaps).into();
        let reference = self.best + FLIP;
        let curve = match terms.interaction {
            Interaction::Exponential { beta } => {
                Curve::Exponential { rate: (beta * LOG2_E) as f32, best: self.best as f32 }
            }
            Interaction::Power { degree } => {
                Curve::Power { scale: (reference.max(1) as f32).recip(), degree }
            }
        };
        // A slope below the precision of the terms is all rounding, and must not overflow.
        let steepest = (1.0 - terms.term(self.best - FLIP, reference)).max(curve.relative_error());
        let scale = (STEEPEST / steepest) as f32;
        let sums = kernels::slopes(self.level, curve, &self.overlaps, scale, &mut self.slopes);

        let scale = f64::from(scale);
        let dropped_by_rounding = scale * (sums.raised - sums.lowered) - sums.slopes;
        self.curvature = scale * (sums.raised - 2.0 * sums.present + sums.lowered);
        self.error =
            dropped_by_rounding + INEXACT_SUMS * curve.relative_error() * scale * sums.raised;
    }

    /// The sign of the field of the neuron with this column and spin, if rounding leaves no doubt.
    #[inline]
    pub(super) fn sure_sign(&self, column: &[LaneBits], spin: i32) -> Option<Ordering> {
        if spin == 0 {
            return None;
        }
        let mut field = -f64::from(spin) * self.curvature;
        for (column, slopes) in
            column.chunks(BLOCKS_PER_SUM).zip(self.slopes.chunks(BLOCKS_PER_SUM))
        {
            field += f64::from(kernels::dot_column(self.level, column, slopes));
        }
        (field.abs() > self.error).then(|| field.total_cmp(&0.0))
    }

    /// The exact sums for the neuron with this column and spin.
    pub(super) fn sums(&self, terms: &Terms, column: &[LaneBits], spin: i32) -> Sums {
        let reference = self.best + FLIP;
        let mut low = 0.0;
        let mut high = 0.0;
        for (overlap, counts) in self.tally(terms, column) {
            for (stored_spin, count) in [-1, 1].into_iter().zip(counts) {
                let term_for =
                    |new_spin| terms.term(overlap + stored_spin * (new_spin - spin), reference);
                low += f64::from(count) * term_for(-1);
                high += f64::from(count) * term_for(1);
            }
        }
        Sums::new(low, high)
    }

    /// The exact sum of the terms.
    pub(super) fn sum(&self, terms: &Terms) -> f64 {
        let all_low = vec![LaneBits::default(); self.overlaps.len()];
        let term = |overlap| terms.term(overlap, self.best + FLIP);
        let tally = self.tally(terms, &all_low);
        tally.fold(0.0, |sum, (overlap, [count, _])| sum + f64::from(count) * term(overlap))
    }

    /// Each overlap that matters, with the numbers of its patterns that are low and high in a column.
    fn tally(&self, terms: &Terms, column: &[LaneBits]) -> impl Iterator<Item = (i32, [u32; 2])> {
        // Overlaps share their parity. The last level takes all that do not matter.
        let deepest = self.best - terms.matters_from(self.best).max(i32::from(NO_PATTERN) + 1);
        let levels = (deepest.max(0) / FLIP + 1) as usize;
        let mut counts = vec![[0; 2]; levels + LANES];
        for (overlaps, &bits) in self.overlaps.iter().zip(column) {
            let bits = u32::from_le_bytes(bits);
            for (lane, &overlap) in overlaps.0.iter().enumerate() {
                let level = ((self.best - i32::from(overlap)) as usize).div_ceil(FLIP as usize);
                // Each lane has a last level of its own, so that no addition waits for another.
                counts[level.min(levels + lane)][(bits >> lane) as usize & 1] += 1;
            }
        }
        let best = self.best;
        let found = (0..levels as i32).zip(counts).filter(|(_, counts)| *counts != [0; 2]);
        found.map(move |(level, counts)| (best - FLIP * level, counts))
    }

    /// The indices of the patterns with this overlap.
    pub(super) fn with_overlap(&self, overlap: i32) -> Vec<usize> {
        let mut indices = Vec::new();
        for (block, overlaps) in self.overlaps.iter().enumerate() {
            if overlaps.0.contains(&(overlap as i16)) {
                let lanes = (0..LANES).filter(|&lane| i32::from(overlaps.0[lane]) == overlap);
                indices.extend(lanes.map(|lane| LANES * block + lane));
            }
        }
        indices.retain(|&index| index < self.count);
        indices
    }
}
