//! Exact sums `Σ_μ ξ_iμ m_μ` for many neurons at once, by byte shuffles.
//!
//! Four patterns give a neuron one of 16 partial sums, so one shuffle looks up 32 neurons. The
//! sums are made non-negative and split into base-256 digits, with a table for each digit that is
//! not all zero. Nothing can overflow, and the usual small overlaps need only one table.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x16, u8x32, u16x16, u32x16};
use fearless_simd_macros::simd;

use super::Strip;

/// Each term adds two bytes to a 16-bit sum.
const TERMS_PER_SUM: usize = 128;

/// One digit of the partial sums for a strip's low and high nibbles.
#[derive(Clone, Copy)]
struct Term {
    tables: [[u8; 16]; 2],
    strip: usize,
}

/// The look-up tables for one vector of coefficients.
pub(crate) struct Tables {
    digits: [Vec<Term>; 4],
    unit: f64,
    offset: f64,
}

impl Tables {
    /// Coefficients must be at most 2^28 in size.
    pub(crate) fn new(level: Level, coefficients: &[i32]) -> Self {
        // Overlaps share their parity, and dropping a common factor saves digits.
        let shift = coefficients.iter().fold(1 << 30, |all, &m| all | m).trailing_zeros();
        let total: i64 = coefficients.iter().map(|m| i64::from(m.abs())).sum();
        let mut digits =
            [Vec::with_capacity(coefficients.len().div_ceil(8)), vec![], vec![], vec![]];
        dispatch!(level, simd => tabulate(simd, coefficients, shift, &mut digits));
        Self { digits, unit: f64::from(2_u32 << shift), offset: -total as f64 }
    }

    /// Writes the sums of consecutive tiles of 64 neurons; each tile is an equal share of `strips`.
    pub(crate) fn sums(&self, level: Level, strips: &[Strip], out: &mut [[f64; 64]]) {
        dispatch!(level, simd => look_up(simd, self, strips, out));
    }
}

#[simd]
fn tabulate<S: Simd>(simd: S, coefficients: &[i32], shift: u32, digits: &mut [Vec<Term>; 4]) {
    let (whole, rest) = coefficients.as_chunks::<8>();
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    for (strip, eight) in whole.iter().chain(rest.first().map(|_| &last)).enumerate() {
        let [a, b, c, d, e, f, g, h] = eight.map(|m| m >> shift);
        let ((low, low_most), (high, high_most)) =
            (partial_sums(simd, [a, b, c, d]), partial_sums(simd, [e, f, g, h]));
        let needed = (low_most | high_most | 1).ilog2() / 8;
        for digit in 0..=needed {
            let (low, high) = ((low >> (8 * digit)).split(), (high >> (8 * digit)).split());
            let (low, high) = low.0.narrow(low.1).narrow(high.0.narrow(high.1)).split();
            digits[digit as usize].push(Term { tables: [low.to_array(), high.to_array()], strip });
        }
    }
}

/// For each nibble, the sum of the coefficients whose bit is set, raised so that the least is 0;
/// and the largest of them.
#[inline(always)]
fn partial_sums<S: Simd>(simd: S, four: [i32; 4]) -> (u32x16<S>, u32) {
    let with_bit = |bit: usize| {
        u32x16::from_fn(simd, |nibble| 0_u32.wrapping_sub((nibble >> bit & 1) as u32))
            & four[bit] as u32
    };
    let least: i32 = four.iter().map(|&m| m.min(0)).sum();
    let sums = (with_bit(0) + with_bit(1)) + (with_bit(2) + with_bit(3)) + least.unsigned_abs();
    (sums, four.iter().map(|m| m.unsigned_abs()).sum())
}

#[simd]
fn look_up<S: Simd>(simd: S, tables: &Tables, strips: &[Strip], out: &mut [[f64; 64]]) {
    for (tile, out) in strips.chunks_exact(strips.len() / out.len()).zip(out) {
        out.fill(tables.offset);
        let mut unit = tables.unit;
        for digit in &tables.digits {
            for terms in digit.chunks(TERMS_PER_SUM) {
                let sums = sum_terms(simd, terms, tile);
                out.iter_mut().zip(sums).for_each(|(out, sum)| *out += unit * f64::from(sum));
            }
            unit *= 256.0;
        }
    }
}

#[inline(always)]
fn sum_terms<S: Simd>(simd: S, terms: &[Term], tile: &[Strip]) -> [u16; 64] {
    // Bytes are added in pairs as 16-bit numbers; the odd neurons' share is taken out at the end.
    let mut pairs = [u16x16::splat(simd, 0); 2];
    let mut odd = pairs;
    for term in terms {
        let low = u8x32::block_splat(u8x16::load_array_ref(simd, &term.tables[0]));
        let high = u8x32::block_splat(u8x16::load_array_ref(simd, &term.tables[1]));
        for (half, bytes) in tile[term.strip].0.as_chunks::<32>().0.iter().enumerate() {
            let bytes = u8x32::load_array_ref(simd, bytes);
            let low: u16x16<S> = low.swizzle_dyn_within_blocks(bytes & 15).bitcast();
            let high: u16x16<S> = high.swizzle_dyn_within_blocks(bytes >> 4).bitcast();
            pairs[half] += low + high;
            odd[half] += (low >> 8) + (high >> 8);
        }
    }
    let mut sums = [0; 64];
    for half in 0..2 {
        let (first, second) = (pairs[half] - (odd[half] << 8)).interleave(odd[half]);
        first.combine(second).store_slice(&mut sums[32 * half..][..32]);
    }
    sums
}
