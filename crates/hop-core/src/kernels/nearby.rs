//! Finding the points near each of many queries, in whole numbers.
//!
//! A squared distance is `|x|² + |q|² - 2 x·q`. The products are those of a matrix product, in which
//! one instruction multiplies and adds two coordinates in each lane.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;

/// The vectors of points that meet each query at a time.
const VECTORS: usize = 2;

/// The queries that meet them. More sums would leave AVX2 no registers for their operands.
pub(crate) const QUERIES: usize = 4;

/// The points in a panel: [`VECTORS`] of the widest vectors.
pub(crate) const PANEL: usize = 16 * VECTORS;

/// Two neighbouring coordinates of each point of a panel. The first is in the low half.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(crate) struct PanelRow(pub(crate) [i32; PANEL]);

/// Two coordinates as one lane.
#[inline]
pub(crate) fn pair(first: i16, second: i16) -> i32 {
    i32::from(first as u16) | i32::from(second) << 16
}

/// For each point of a panel, its squared length over the coordinates whose bits are set in `kept`.
pub(crate) fn squared_lengths(level: Level, panel: &[PanelRow], kept: &[i32]) -> [i32; PANEL] {
    #[simd]
    fn run<S: Simd>(simd: S, panel: &[PanelRow], kept: &[i32]) -> [i32; PANEL] {
        let mut lengths = [0; PANEL];
        for (group, lengths) in lengths.chunks_exact_mut(S::i32s::LEN).enumerate() {
            let mut sum = S::i32s::splat(simd, 0);
            for (row, &kept) in panel.iter().zip(kept) {
                let points =
                    S::i32s::from_slice(simd, &row.0[group * S::i32s::LEN..][..S::i32s::LEN]);
                let points: S::i16s = (points & kept).bitcast();
                sum += points.pairwise_dot_product(points);
            }
            sum.store_slice(lengths);
        }
        lengths
    }
    dispatch!(level, simd => run(simd, panel, kept))
}

/// `|x|² - 2 x·q` for each query and each point of a panel, and the least of them for each query.
pub(crate) struct Scores {
    pub(crate) all: [[i32; PANEL]; QUERIES],
    pub(crate) least: [i32; QUERIES],
}

/// Scores a panel, whose points have these squared lengths, against each block of queries in turn.
///
/// A block has a row for each row of the panel, with a pair of coordinates of each of its queries.
pub(crate) fn score_panel(
    level: Level,
    panel: &[PanelRow],
    lengths: &[i32; PANEL],
    blocks: &[[i32; QUERIES]],
    visit: &mut dyn FnMut(usize, &Scores),
) {
    #[simd]
    fn run<S: Simd>(
        simd: S,
        panel: &[PanelRow],
        lengths: &[i32; PANEL],
        blocks: &[[i32; QUERIES]],
        visit: &mut dyn FnMut(usize, &Scores),
    ) {
        let lanes = S::i32s::LEN;
        let mut scores = Scores { all: [[0; PANEL]; QUERIES], least: [0; QUERIES] };
        for (index, block) in blocks.chunks_exact(panel.len()).enumerate() {
            let mut least = [S::i32s::splat(simd, i32::MAX); QUERIES];
            for start in (0..PANEL).step_by(VECTORS * lanes) {
                let mut sums = [[S::i32s::splat(simd, 0); VECTORS]; QUERIES];
                for (row, queries) in panel.iter().zip(block) {
                    let points = &row.0[start..start + VECTORS * lanes];
                    for vector in 0..VECTORS {
                        let points = S::i32s::from_slice(simd, &points[vector * lanes..][..lanes]);
                        let points: S::i16s = points.bitcast();
                        for query in 0..QUERIES {
                            let coordinates: S::i16s =
                                S::i32s::splat(simd, queries[query]).bitcast();
                            sums[query][vector] += points.pairwise_dot_product(coordinates);
                        }
                    }
                }
                for (query, sums) in sums.into_iter().enumerate() {
                    for (vector, sum) in sums.into_iter().enumerate() {
                        let points = start + vector * lanes..start + (vector + 1) * lanes;
                        let score = S::i32s::from_slice(simd, &lengths[points.clone()]) - sum - sum;
                        score.store_slice(&mut scores.all[query][points]);
                        least[query] = least[query].min(score);
                    }
                }
            }
            for (score, least) in scores.least.iter_mut().zip(least) {
                *score = least.reduce_min();
            }
            visit(index, &scores);
        }
    }
    dispatch!(level, simd => run(simd, panel, lengths, blocks, visit));
}

/// Rounds `(values - centre) · scale` to whole numbers, and returns the sum of their squares.
///
/// NaN becomes 0. A number past the range of `i16` stops at its end, and the sum then shows that.
pub(crate) fn round_to_grid(
    level: Level,
    values: &[f32],
    centre: &[f32],
    scale: f32,
    out: &mut [i16],
) -> u64 {
    /// Adding this leaves a small number, rounded, in the low bits of the float.
    const ROUNDER: f32 = 12_582_912.0;

    #[simd]
    fn run<S: Simd>(_simd: S, values: &[f32], centre: &[f32], scale: f32, out: &mut [i16]) -> u64 {
        let limit = f32::from(i16::MAX);
        let mut sum = 0;
        for ((out, &value), &centre) in out.iter_mut().zip(values).zip(centre) {
            let scaled = if value.is_nan() { 0.0 } else { (value - centre) * scale };
            *out = (scaled.clamp(-limit, limit) + ROUNDER).to_bits() as i16;
            sum += u64::from(i32::from(*out).pow(2) as u32);
        }
        sum
    }
    dispatch!(level, simd => run(simd, values, centre, scale, out))
}
