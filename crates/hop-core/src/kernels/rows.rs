//! Kernels on the rows of a real matrix. Their results do not depend on the SIMD level.

use fearless_simd::{Level, Simd, dispatch, f64x8, i16x32, mask64x8, prelude::*};
use fearless_simd_macros::simd;

use super::layout::Lanes;
use super::octet::Real;
use super::sums::sum_of_terms;
use crate::cue::Spins;

/// The rows that [`multiply`] takes together. Their sums fill half the registers of AVX2.
const ROWS_TOGETHER: usize = 4;

/// The dot product of two equally long vectors.
#[inline]
pub(crate) fn dot(level: Level, a: &[f64], b: &[f64]) -> f64 {
    #[simd]
    fn run<S: Simd>(simd: S, a: &[f64], b: &[f64]) -> f64 {
        let PartialDot { lanes, rest } = partial_dot(simd, a, b);
        lanes.reduce_sum() + rest
    }
    dispatch!(level, simd => run(simd, a, b))
}

/// The dot product of a row with as many spins, of which a low one is `low` and an unknown one 0.
pub(crate) fn dot_spins(level: Level, row: &[f64], spins: &Spins, low: f64) -> f64 {
    #[simd]
    fn run<S: Simd>(simd: S, row: &[f64], high: &[u64], known: &[u64], low: f64) -> f64 {
        let (tiles, rest) = row.as_chunks::<64>();
        let mut last = [0.0; 64];
        last[..rest.len()].copy_from_slice(rest);
        let zeros = f64x8::splat(simd, 0.0);
        let mut high_sums = zeros;
        let mut low_sums = zeros;
        for ((tile, &high), &known) in tiles.iter().chain([&last]).zip(high).zip(known) {
            for (byte, weights) in tile.as_chunks::<8>().0.iter().enumerate() {
                let weights = f64x8::load_array_ref(simd, weights);
                let is_high = mask64x8::from_bitmask(simd, high >> (8 * byte));
                let is_low = mask64x8::from_bitmask(simd, (known & !high) >> (8 * byte));
                high_sums += is_high.select(weights, zeros);
                low_sums += is_low.select(weights, zeros);
            }
        }
        (high_sums + low_sums * low).reduce_sum()
    }
    dispatch!(level, simd => run(simd, row, spins.state().words(), spins.known().words(), low))
}

/// `vectorᵀ · matrix · vector`, for a square matrix that is stored row by row.
pub(crate) fn quadratic_form(level: Level, matrix: &[f64], vector: &[f64]) -> f64 {
    #[simd]
    fn run<S: Simd>(simd: S, matrix: &[f64], vector: &[f64]) -> f64 {
        let mut all_lanes = f64x8::splat(simd, 0.0);
        let mut all_rests = 0.0;
        for (row, &value) in matrix.chunks_exact(vector.len()).zip(vector) {
            let PartialDot { lanes, rest } = partial_dot(simd, row, vector);
            all_lanes += lanes * value;
            all_rests += rest * value;
        }
        all_lanes.reduce_sum() + all_rests
    }
    dispatch!(level, simd => run(simd, matrix, vector))
}

/// A dot product whose lanes are still to be added up.
struct PartialDot<S: Simd> {
    lanes: f64x8<S>,
    /// The part of the entries that fill no vector.
    rest: f64,
}

#[inline(always)]
fn partial_dot<S: Simd>(simd: S, a: &[f64], b: &[f64]) -> PartialDot<S> {
    let (a_eights, a_rest) = a.as_chunks::<8>();
    let (b_eights, b_rest) = b.as_chunks::<8>();
    let mut lanes = f64x8::splat(simd, 0.0);
    for (a, b) in a_eights.iter().zip(b_eights) {
        lanes += f64x8::load_array_ref(simd, a) * f64x8::load_array_ref(simd, b);
    }
    PartialDot { lanes, rest: a_rest.iter().zip(b_rest).fold(0.0, |sum, (a, b)| sum + a * b) }
}

/// Writes `matrix · vector`, for a matrix that is stored row by row.
pub(crate) fn multiply<T: Real>(level: Level, matrix: &[f64], vector: &[T], out: &mut [T]) {
    #[simd]
    fn run<S: Simd, T: Real>(_: S, matrix: &[f64], vector: &[T], out: &mut [T]) {
        let length = vector.len();
        for (rows, out) in matrix.chunks(ROWS_TOGETHER * length).zip(out.chunks_mut(ROWS_TOGETHER))
        {
            // The last row stands in for any that are missing.
            let rows: [&[f64]; ROWS_TOGETHER] =
                std::array::from_fn(|row| &rows[row.min(out.len() - 1) * length..][..length]);
            let mut sums = [T::default(); ROWS_TOGETHER];
            for (column, &value) in vector.iter().enumerate() {
                for row in 0..ROWS_TOGETHER {
                    sums[row] = sums[row] + value * rows[row][column];
                }
            }
            out.copy_from_slice(&{ sums }[..out.len()]);
        }
    }
    dispatch!(level, simd => run(simd, matrix, vector, out));
}

/// How large the entries of a row are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Sizes {
    /// The sum of their sizes, which is not finite if one of them is not.
    pub(crate) total: f64,
    pub(crate) largest: f64,
    pub(crate) all_whole: bool,
}

impl Sizes {
    pub(crate) fn of(level: Level, row: &[f64]) -> Self {
        #[simd]
        fn run<S: Simd>(simd: S, row: &[f64]) -> Sizes {
            let mut total = f64x8::splat(simd, 0.0);
            let mut largest = total;
            let mut fractions = total;
            let (eights, rest) = row.as_chunks::<8>();
            for eight in eights.iter().chain([&padded(rest)]) {
                let sizes = f64x8::load_array_ref(simd, eight).abs();
                total += sizes;
                largest = largest.max(sizes);
                fractions += sizes - sizes.floor();
            }
            Sizes {
                total: total.reduce_sum(),
                largest: largest.reduce_max(),
                all_whole: fractions.reduce_sum() == 0.0,
            }
        }
        dispatch!(level, simd => run(simd, row))
    }
}

/// Rounds a row to multiples of `unit`, which must fit 16 bits, and returns the sum of the sizes of
/// the errors. `out` is at least as long as the row, rounded up to a multiple of 8.
pub(crate) fn round_row(level: Level, row: &[f64], unit: f64, out: &mut [i16]) -> f64 {
    /// Floats this large have no fraction, and hold a small whole addend in their lowest bits.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

    #[simd]
    fn run<S: Simd>(simd: S, row: &[f64], unit: f64, out: &mut [i16]) -> f64 {
        let mut errors = f64x8::splat(simd, 0.0);
        let (eights, rest) = row.as_chunks::<8>();
        for (eight, out) in eights.iter().chain([&padded(rest)]).zip(out.as_chunks_mut::<8>().0) {
            let values = f64x8::load_array_ref(simd, eight);
            let shifted = values * unit.recip() + ROUNDER;
            errors += (values - (shifted - ROUNDER) * unit).abs();
            for (out, shifted) in out.iter_mut().zip(shifted.to_array()) {
                *out = shifted.to_bits() as i16;
            }
        }
        errors.reduce_sum()
    }
    dispatch!(level, simd => run(simd, row, unit, out))
}

/// A bit for each value, which is set if it equals `wanted`.
pub(crate) fn equal_bits(level: Level, values: &[f64], wanted: f64) -> Vec<u64> {
    #[simd]
    fn run<S: Simd>(simd: S, values: &[f64], wanted: f64, words: &mut [u64]) {
        for (values, word) in values.chunks(64).zip(words) {
            let (eights, rest) = values.as_chunks::<8>();
            let mut bits = 0;
            for &value in rest.iter().rev() {
                bits = (bits << 1) | u64::from(value == wanted);
            }
            for eight in eights.iter().rev() {
                bits =
                    (bits << 8) | f64x8::load_array_ref(simd, eight).simd_eq(wanted).to_bitmask();
            }
            *word = bits;
        }
    }
    let mut words = vec![0; values.len().div_ceil(64)];
    dispatch!(level, simd => run(simd, values, wanted, &mut words));
    words
}

/// The dot product of two rows of 16-bit numbers, modulo 2³².
#[inline(always)]
pub(crate) fn dot_short(level: Level, a: &[Lanes], b: &[Lanes]) -> i32 {
    #[simd]
    fn run<S: Simd>(simd: S, a: &[Lanes], b: &[Lanes]) -> i32 {
        sum_of_terms(
            simd,
            a,
            b,
            #[inline(always)]
            |a, b| i16x32::load_array_ref(simd, &a.0).pairwise_dot_product(b.0),
        )
    }
    dispatch!(level, simd => run(simd, a, b))
}

#[inline(always)]
fn padded(rest: &[f64]) -> [f64; 8] {
    let mut eight = [0.0; 8];
    eight[..rest.len()].copy_from_slice(rest);
    eight
}
