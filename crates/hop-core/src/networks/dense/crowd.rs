//! The overlaps of all patterns, for when many of them matter.
//!
//! With slopes `G = F(m + 2) - F(m - 2)` and the curvature `C = Σ F(m + 2) - 2 F(m) + F(m - 2)`, a
//! known neuron's field has the sign of `Σ ξ G - s C`. That is one pass over its column, with slopes
//! rounded to 16 bits. Only a neuron that the rounding leaves in doubt gets exact sums.

use std::cmp::Ordering;

use fearless_simd::Level;

use super::interaction::FLIP;
use super::shape::{NO_PATTERN, STEEPEST, Totals};
use super::terms::{Sums, Terms};
use crate::kernels::{self, LANES, LaneBits, Lanes};

/// Overlaps are 16-bit numbers, and must stay above the one that marks a spare lane.
pub(super) const MAX_CROWD_NEURONS: usize = i16::MAX as usize - 1;

/// The blocks of 16-bit numbers whose sum fits an `i32`.
const BLOCKS_PER_SUM: usize = (1 << 16) / LANES;

/// The overlap of a state with every pattern.
#[derive(Debug, Clone)]
pub(super) struct Crowd {
    overlaps: Vec<Lanes>,
    count: usize,
    /// The largest overlap.
    pub(super) best: i32,
    slopes: Vec<Lanes>,
    /// What is known of the slopes, unless they have no shape.
    summary: Option<Summary>,
    level: Level,
}

#[derive(Debug, Clone, Copy)]
struct Summary {
    totals: Totals,
    /// The nearest pattern, if its slope outweighs all else, so that every field points to it.
    leader: Option<usize>,
}

impl Crowd {
    /// `best` is the largest of the overlaps.
    pub(super) fn new(terms: &Terms, overlaps: &[i32], best: i32) -> Self {
        let block =
            |overlaps: &[i32; LANES]| Lanes::from_patterns(overlaps.map(|value| value as i16));
        let (whole, rest) = overlaps.as_chunks::<LANES>();
        let mut last = [NO_PATTERN.into(); LANES];
        last[..rest.len()].copy_from_slice(rest);
        let mut crowd = Self {
            overlaps: whole.iter().chain((!rest.is_empty()).then_some(&last)).map(block).collect(),
            count: overlaps.len(),
            best,
            slopes: vec![Lanes::default(); overlaps.len().div_ceil(LANES)],
            summary: None,
            level: Level::new(),
        };
        crowd.summary = crowd.refresh_slopes(terms);
        crowd
    }

    /// Follows a change of the spin that has this column.
    pub(super) fn shift(&mut self, terms: &Terms, column: &[LaneBits], change: i32) {
        let best = kernels::move_overlaps(
            self.level,
            column,
            change as i16,
            &mut self.overlaps,
            self.count,
        );
        self.best = best.into();
        self.summary = self.refresh_slopes(terms);
    }

    fn refresh_slopes(&mut self, terms: &Terms) -> Option<Summary> {
        let shape = terms.shape(self.best)?;
        let totals = shape.slopes(self.level, &self.overlaps, &mut self.slopes);
        let lead = STEEPEST - (totals.written - STEEPEST) - totals.curvature;
        Some(Summary { totals, leader: (lead > totals.error).then(|| self.nearest()) })
    }

    /// A pattern with the best overlap. The last leader usually still is one.
    fn nearest(&self) -> usize {
        let is_best = |&index: &usize| {
            i32::from(self.overlaps[index / LANES].by_pattern()[index % LANES]) == self.best
        };
        let last_leader = self.summary.and_then(|summary| summary.leader);
        last_leader.filter(is_best).unwrap_or_else(|| self.with_overlap(self.best)[0])
    }

    /// The sign of the field of the neuron with this column and spin, if rounding leaves no doubt.
    #[inline]
    pub(super) fn sure_sign(&self, column: &[LaneBits], spin: i32) -> Option<Ordering> {
        let summary = self.summary.as_ref().filter(|_| spin != 0)?;
        if let Some(leader) = summary.leader {
            let is_high = (u32::from_le_bytes(column[leader / LANES]) >> (leader % LANES)) & 1 == 1;
            return Some(if is_high { Ordering::Greater } else { Ordering::Less });
        }
        let Totals { written, curvature, error } = summary.totals;
        let mut field = -written - f64::from(spin) * curvature;
        for (column, slopes) in
            column.chunks(BLOCKS_PER_SUM).zip(self.slopes.chunks(BLOCKS_PER_SUM))
        {
            field += 2.0 * f64::from(kernels::sum_where_high(self.level, column, slopes));
        }
        (field.abs() > error).then(|| field.total_cmp(&0.0))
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
        // Overlaps share their parity, so each depth has one overlap.
        let deepest = self.best - terms.matters_from(self.best).max(i32::from(NO_PATTERN) + 1);
        let levels = (deepest.max(0) / FLIP + 1) as usize;
        let counts =
            kernels::count_by_depth(self.level, column, &self.overlaps, self.best as i16, levels);
        let best = self.best;
        let found = (0..levels as i32).zip(counts).filter(|(_, counts)| *counts != [0; 2]);
        found.map(move |(level, counts)| (best - FLIP * level, counts))
    }

    /// The indices of the patterns with this overlap.
    pub(super) fn with_overlap(&self, overlap: i32) -> Vec<usize> {
        let mut indices = Vec::new();
        for (block, overlaps) in self.overlaps.iter().enumerate() {
            if overlaps.0.contains(&(overlap as i16)) {
                let overlaps = overlaps.by_pattern();
                let lanes = (0..LANES).filter(|&lane| i32::from(overlaps[lane]) == overlap);
                indices.extend(lanes.map(|lane| LANES * block + lane));
            }
        }
        indices.retain(|&index| index < self.count);
        indices
    }
}
