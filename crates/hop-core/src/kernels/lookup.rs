//! Exact sums `Σ_μ ξ_iμ m_μ` for many neurons at once, by byte shuffles.
//!
//! A neuron's bits in four patterns, a nibble, pick one of 16 partial sums. One shuffle looks those
//! up for 32 neurons. The sums are made non-negative and split into base-256 digits, with a table
//! for each digit that is not all zero. Nothing can overflow, and the usual small overlaps need
//! only one table.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x16, u8x32, u16x16, u32x16};
use fearless_simd_macros::simd;

use super::layout::Strip;

/// The terms that a 16-bit sum can take, since each adds two bytes.
const TERMS_PER_SUM: usize = 128;

/// The base-256 digits of a 32-bit partial sum.
const DIGITS: usize = 4;

/// The largest power of two that is divided out of the coefficients. Twice it still fits a `u32`.
const MAX_COMMON_FACTOR: i32 = 1 << 30;

/// One digit of the partial sums of a strip.
#[derive(Clone, Copy)]
struct Term {
    low_nibble: [u8; 16],
    high_nibble: [u8; 16],
    strip: usize,
}

/// The look-up tables for one vector of coefficients.
///
/// A neuron's sum is `offset`, plus `unit` times the sum of its entries in the tables.
pub(crate) struct Tables {
    digits: [Vec<Term>; DIGITS],
    unit: f64,
    offset: f64,
}

impl Tables {
    /// Coefficients must be at most 2^28 in size.
    pub(crate) fn new(level: Level, coefficients: &[i32]) -> Self {
        // Overlaps share their parity, and dropping a common factor saves digits.
        let all_bits = coefficients.iter().fold(MAX_COMMON_FACTOR, |bits, &value| bits | value);
        let shift = all_bits.trailing_zeros();
        let total: i64 = coefficients.iter().map(|value| i64::from(value.abs())).sum();
        let mut digits: [Vec<Term>; DIGITS] = Default::default();
        digits[0] = Vec::with_capacity(coefficients.len().div_ceil(8));
        dispatch!(level, simd => tabulate(simd, coefficients, shift, &mut digits));
        // The tables take a bit as 0 or 1, and a spin is twice that, less 1.
        Self { digits, unit: f64::from(2_u32 << shift), offset: -total as f64 }
    }

    /// Writes the sums of consecutive tiles of 64 neurons; each tile is an equal share of `strips`.
    pub(crate) fn sums(&self, level: Level, strips: &[Strip], out: &mut [[f64; 64]]) {
        dispatch!(level, simd => look_up(simd, self, strips, out));
    }
}

#[simd]
fn tabulate<S: Simd>(simd: S, coefficients: &[i32], shift: u32, digits: &mut [Vec<Term>; DIGITS]) {
    let (whole, rest) = coefficients.as_chunks::<8>();
    let mut padded = [0; 8];
    padded[..rest.len()].copy_from_slice(rest);
    let last = (!rest.is_empty()).then_some(&padded);
    for (strip, eight) in whole.iter().chain(last).enumerate() {
        let low = PartialSums::of(simd, std::array::from_fn(|bit| eight[bit] >> shift));
        let high = PartialSums::of(simd, std::array::from_fn(|bit| eight[4 + bit] >> shift));
        let highest_digit = (low.largest | high.largest | 1).ilog2() / 8;
        for digit in 0..=highest_digit {
            let (low_nibble, high_nibble) = low.shifted(digit).narrow(high.shifted(digit)).split();
            digits[digit as usize].push(Term {
                low_nibble: low_nibble.to_array(),
                high_nibble: high_nibble.to_array(),
                strip,
            });
        }
    }
}

/// For each nibble, the sum of the coefficients whose bit is set, raised so that the least is 0.
struct PartialSums<S: Simd> {
    sums: u32x16<S>,
    largest: u32,
}

impl<S: Simd> PartialSums<S> {
    #[inline(always)]
    fn of(simd: S, coefficients: [i32; 4]) -> Self {
        let term = |bit: usize| {
            let mask = |nibble: usize| if (nibble >> bit) & 1 == 1 { u32::MAX } else { 0 };
            u32x16::from_fn(simd, mask) & coefficients[bit] as u32
        };
        let least: i32 = coefficients.iter().map(|&value| value.min(0)).sum();
        Self {
            sums: (term(0) + term(1)) + (term(2) + term(3)) + least.unsigned_abs(),
            largest: coefficients.iter().map(|value| value.unsigned_abs()).sum(),
        }
    }

    /// The sums with this digit moved to the lowest byte.
    #[inline(always)]
    fn shifted(&self, digit: u32) -> u16x16<S> {
        let (first, second) = (self.sums >> (8 * digit)).split();
        first.narrow(second)
    }
}

#[simd]
fn look_up<S: Simd>(simd: S, tables: &Tables, strips: &[Strip], out: &mut [[f64; 64]]) {
    for (tile, out) in strips.chunks_exact(strips.len() / out.len()).zip(out) {
        out.fill(tables.offset);
        let mut unit = tables.unit;
        for digit in &tables.digits {
            for terms in digit.chunks(TERMS_PER_SUM) {
                for (out, sum) in out.iter_mut().zip(sum_terms(simd, terms, tile)) {
                    *out += unit * f64::from(sum);
                }
            }
            unit *= 256.0;
        }
    }
}

#[inline(always)]
fn sum_terms<S: Simd>(simd: S, terms: &[Term], tile: &[Strip]) -> [u16; 64] {
    // The bytes of an even and an odd neuron are added as one 16-bit number. The odd neuron's bytes
    // are also added alone, so that they can be taken out at the end.
    let mut pairs = [u16x16::splat(simd, 0); 2];
    let mut odd = pairs;
    for term in terms {
        let low_table = u8x32::block_splat(u8x16::load_array_ref(simd, &term.low_nibble));
        let high_table = u8x32::block_splat(u8x16::load_array_ref(simd, &term.high_nibble));
        for (half, bytes) in tile[term.strip].0.as_chunks::<32>().0.iter().enumerate() {
            let bytes = u8x32::load_array_ref(simd, bytes);
            let low: u16x16<S> = low_table.swizzle_dyn_within_blocks(bytes & 15).bitcast();
            let high: u16x16<S> = high_table.swizzle_dyn_within_blocks(bytes >> 4).bitcast();
            pairs[half] += low + high;
            odd[half] += (low >> 8) + (high >> 8);
        }
    }
    let mut sums = [0; 64];
    for half in 0..2 {
        let even = pairs[half] - (odd[half] << 8);
        let (first, second) = even.interleave(odd[half]);
        first.combine(second).store_slice(&mut sums[32 * half..][..32]);
    }
    sums
}
