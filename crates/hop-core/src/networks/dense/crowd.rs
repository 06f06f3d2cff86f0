//! The overlaps of all patterns, for when many of them matter.
//!
//! With slopes `G = F(m + 2) - F(m - 2)` and the curvature `C = Σ F(m + 2) - 2 F(m) + F(m - 2)`, a
//! known neuron's field has the sign of `Σ ξ G - s C`. That is one pass over its column, with slopes
//! rounded to 16 bits. Only a neuron that the rounding leaves in doubt gets exact sums.

use std::cmp::Ordering;

use fearless_simd::Level;

use super::shape::{NO_PATTERN, STEEPEST, Shape};
use super::terms::{FLIP, Sums, Terms};
use crate::kernels::{self, LANES, LaneBits, Lanes};

/// Overlaps are 16-bit numbers, and must stay above the one that marks a spare lane.
pub(super) const MAX_CROWD_NEURONS: usize = i16::MAX as usize - 1;

/// The blocks of 16-bit numbers whose sum fits an `i32`.
const BLOCKS_PER_SUM: usize = (1 << 16) / LANES;

/// The sums whose errors reach a field: the curvatures, the slopes, and the slopes again in what
/// their rounding drops. None is larger than the sum of the slopes.
const INEXACT_SUMS: f64 = 4.0;

/// The overlap of a state with every pattern.
#[derive(Debug, Clone)]
pub(super) struct Crowd {
    overlaps: Vec<Lanes>,
    count: usize,
    /// The largest overlap.
    pub(super) best: i32,
    slopes: Vec<Lanes>,
    /// What is known of the slopes, unless they have no [`Shape`].
    summary: Option<Summary>,
    level: Level,
}

/// All numbers are in the unit of the slopes.
#[derive(Debug, Clone, Copy)]
struct Summary {
    sum_of_slopes: f64,
    curvature: f64,
    /// The most that a field is off by.
    error: f64,
    /// The nearest pattern, if its slope outweighs all else, so that every field points to it.
    leader: Option<usize>,
}

impl Crowd {
    /// `best` is the largest of the overlaps.
    pub(super) fn new(terms: &Terms, overlaps: &[i32], best: i32) -> Self {
        let block = |overlaps: &[i32]| {
            let overlap = |pattern| overlaps.get(pattern).map_or(NO_PATTERN, |&value| value as i16);
            Lanes::from_patterns(std::array::from_fn(overlap))
        };
        let mut crowd = Self {
            overlaps: overlaps.chunks(LANES).map(block).collect(),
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
        let shape = Shape::new(terms.interaction, self.best)?;
        let sums = kernels::slopes(
            self.level,
            &shape.curve,
            &shape.floors,
            &self.overlaps,
            &mut self.slopes,
        );
        let totals = shape.totals(&sums);
        let dropped_by_rounding = totals.slope - sums.written;
        let inexact = INEXACT_SUMS * shape.relative_error * sums.slopes.max(sums.curvatures);
        let lead = STEEPEST - (totals.slope - STEEPEST) - totals.curvature;
        Some(Summary {
            sum_of_slopes: sums.written,
            curvature: totals.curvature,
            error: dropped_by_rounding + inexact,
            leader: (lead > inexact).then(|| self.nearest()),
        })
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
        let mut field = -summary.sum_of_slopes - f64::from(spin) * summary.curvature;
        for (column, slopes) in
            column.chunks(BLOCKS_PER_SUM).zip(self.slopes.chunks(BLOCKS_PER_SUM))
        {
            field += 2.0 * f64::from(kernels::sum_where_high(self.level, column, slopes));
        }
        (field.abs() > summary.error).then(|| field.total_cmp(&0.0))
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
            for (lane, overlap) in overlaps.by_pattern().into_iter().enumerate() {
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
                let overlaps = overlaps.by_pattern();
                let lanes = (0..LANES).filter(|&lane| i32::from(overlaps[lane]) == overlap);
                indices.extend(lanes.map(|lane| LANES * block + lane));
            }
        }
        indices.retain(|&index| index < self.count);
        indices
    }
}
