//! Sums over the entries of many points and many queries, in single precision.
//!
//! It is a matrix product whose term need not be a product. Each lane sums its own point in order,
//! so the width of a vector changes no result.

use std::f32::consts::LOG2_E;

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::real::power_of_two;

/// The vectors of points that meet each query at a time.
const VECTORS: usize = 2;

/// The queries that meet them. With their operands, the sums fill the 16 registers of AVX2.
pub(crate) const QUERIES: usize = 6;

/// The points in a panel: [`VECTORS`] of the widest vectors.
pub(crate) const PANEL: usize = 16 * VECTORS;

/// The entries that are summed before a sum is put aside. Their rows fit the first-level cache.
pub(crate) const STRETCH: usize = 192;

/// One entry of each point of a panel.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Row(pub(crate) [f32; PANEL]);

/// What a point's entry `x` and a query's entry `q` add to their sum.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Term {
    /// `x q`.
    Product,
    /// `|x - q|`.
    Gap,
    /// `x² q`.
    Square,
    /// `|x| q`.
    Size,
}

/// Adds the sums of a panel with blocks of queries to the start of each query's row of `out`.
///
/// A block has a row for each row of the panel. The rows of `out` are `stride` apart.
pub(crate) fn add_sums(
    level: Level,
    term: Term,
    panel: &[Row],
    blocks: &[[f32; QUERIES]],
    out: &mut [f32],
    stride: usize,
) {
    // The term is a constant of each copy of the loop.
    macro_rules! run_for {
        ($($term:ident)*) => {
            match term {
                $(Term::$term => dispatch!(level, simd =>
                    sum_panel::<_, { Term::$term as u8 }>(simd, panel, blocks, out, stride)),)*
            }
        };
    }
    run_for!(Product Gap Square Size)
}

#[simd]
fn sum_panel<S: Simd, const TERM: u8>(
    simd: S,
    panel: &[Row],
    blocks: &[[f32; QUERIES]],
    out: &mut [f32],
    stride: usize,
) {
    let lanes = S::f32s::LEN;
    for (block, out) in blocks.chunks_exact(panel.len()).zip(out.chunks_mut(QUERIES * stride)) {
        for start in (0..PANEL).step_by(VECTORS * lanes) {
            let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; QUERIES];
            for (row, queries) in panel.iter().zip(block) {
                let row = &row.0[start..start + VECTORS * lanes];
                let first = S::f32s::from_slice(simd, &row[..lanes]);
                let second = S::f32s::from_slice(simd, &row[lanes..]);
                for query in 0..QUERIES {
                    let entry = S::f32s::splat(simd, queries[query]);
                    sums[query][0] = add_term::<S, TERM>(sums[query][0], first, entry);
                    sums[query][1] = add_term::<S, TERM>(sums[query][1], second, entry);
                }
            }
            for (query, sums) in sums.into_iter().enumerate() {
                for (vector, sum) in sums.into_iter().enumerate() {
                    let out = &mut out[query * stride + start + vector * lanes..][..lanes];
                    (S::f32s::from_slice(simd, out) + sum).store_slice(out);
                }
            }
        }
    }
}

#[inline(always)]
fn add_term<S: Simd, const TERM: u8>(sum: S::f32s, points: S::f32s, query: S::f32s) -> S::f32s {
    if TERM == Term::Product as u8 {
        points.mul_add(query, sum)
    } else if TERM == Term::Gap as u8 {
        sum + (points - query).abs()
    } else if TERM == Term::Square as u8 {
        (points * points).mul_add(query, sum)
    } else {
        points.abs().mul_add(query, sum)
    }
}

/// The largest score of each panel. None is NaN.
pub(crate) fn maxima(level: Level, scores: &[[f32; PANEL]]) -> Vec<f32> {
    #[simd]
    fn run<S: Simd>(simd: S, scores: &[[f32; PANEL]], maxima: &mut [f32]) {
        for (panel, maximum) in scores.iter().zip(maxima) {
            let first = f32x16::from_slice(simd, &panel[..16]);
            *maximum = first.max(f32x16::from_slice(simd, &panel[16..])).reduce_max();
        }
    }
    let mut maxima = vec![0.0; scores.len()];
    dispatch!(level, simd => run(simd, scores, &mut maxima));
    maxima
}

/// Replaces each score by `exp(rate · (score - best))`, or by 0 if that exponent is below `floor`.
///
/// The scores fill whole panels. None is above the best, and the floor is above -80.
pub(crate) fn exponentials(level: Level, scores: &mut [f32], best: f32, rate: f32, floor: f32) {
    #[simd]
    fn run<S: Simd>(simd: S, scores: &mut [f32], best: f32, rate: f32, floor: f32) {
        for scores in scores.chunks_exact_mut(S::f32s::LEN) {
            let exponent = (S::f32s::from_slice(simd, scores) - best) * rate;
            let weight = power_of_two(simd, exponent.max(floor) * LOG2_E);
            exponent.simd_lt(floor).select(S::f32s::splat(simd, 0.0), weight).store_slice(scores);
        }
    }
    dispatch!(level, simd => run(simd, scores, best, rate, floor));
}
