//! Sums `Σ_μ ξ_iμ m_μ` for many neurons at once, by byte shuffles.
//!
//! A neuron's bits in four patterns, a nibble, pick one of 16 partial sums. One shuffle looks those
//! up for as many neurons as a vector has bytes. The sums are made non-negative and split into base-256 digits, with a table
//! for each digit that is not all zero. Nothing can overflow, and the usual small overlaps need
//! only one table. The result is exact as long as an `f32` can count to it.

use fearless_simd::{
    Level, Simd, dispatch, f32x16, i32x16, prelude::*, u8x16, u8x64, u16x16, u16x32, u32x16,
};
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

/// The terms of one digit.
#[derive(Default)]
struct Digit {
    /// The first `narrow` of these have two entries that always sum to less than 256.
    terms: Vec<Term>,
    narrow: usize,
}

/// The look-up tables for one vector of coefficients.
///
/// A neuron's sum is `unit` times the sum of its entries in the tables, less `total`.
pub(crate) struct Tables {
    digits: [Digit; DIGITS],
    unit: f32,
    /// The sum of the sizes of the coefficients.
    total: i64,
}

impl Tables {
    /// Coefficients must be at most 2^28 in size.
    pub(crate) fn new(level: Level, coefficients: &[i32]) -> Self {
        dispatch!(level, simd => tabulate(simd, coefficients))
    }

    /// The most that a sum is off by, after a term up to `extra` in size has been added to it.
    pub(crate) fn rounding(&self, extra: usize) -> f32 {
        let largest = self.total + extra as i64;
        if largest <= 1 << f32::MANTISSA_DIGITS {
            return 0.0;
        }
        let sums = self.digits.iter().map(|digit| digit.terms.len().div_ceil(TERMS_PER_SUM));
        let roundings = sums.sum::<usize>() + 2;
        roundings as f32 * f32::EPSILON * largest as f32
    }

    /// Writes the sums of consecutive tiles of 64 neurons; each tile is an equal share of `strips`.
    pub(crate) fn sums(&self, level: Level, strips: &[Strip], out: &mut [[f32; 64]]) {
        dispatch!(level, simd => look_up(simd, self, strips, out));
    }
}

#[simd]
fn tabulate<S: Simd>(simd: S, coefficients: &[i32]) -> Tables {
    let mut all_bits = MAX_COMMON_FACTOR;
    let mut total = 0;
    for &coefficient in coefficients {
        all_bits |= coefficient;
        total += i64::from(coefficient.abs());
    }
    // Overlaps share their parity, and dropping a common factor saves digits.
    let shift = all_bits.trailing_zeros();
    let mut shifted: Vec<i32> = Vec::with_capacity(coefficients.len().next_multiple_of(8));
    shifted.extend(coefficients.iter().map(|coefficient| coefficient >> shift));
    shifted.resize(coefficients.len().next_multiple_of(8), 0);
    let fours = shifted.as_chunks::<4>().0;
    let mut largest_sums = vec![0; fours.len()];
    for (largest, four) in largest_sums.iter_mut().zip(fours) {
        *largest = four.iter().map(|value| value.unsigned_abs()).sum::<u32>();
    }

    // Each digit has a list of wide terms, and one of narrow ones.
    let mut lists: [[Vec<Term>; 2]; DIGITS] = Default::default();
    lists[0] = [Vec::with_capacity(fours.len() / 2), Vec::with_capacity(fours.len() / 2)];
    let strips = fours.as_chunks::<2>().0.iter().zip(largest_sums.as_chunks::<2>().0);
    for (strip, ([low, high], &[largest_low, largest_high])) in strips.enumerate() {
        let low = partial_sums(simd, low);
        let high = partial_sums(simd, high);
        let highest_digit = (largest_low | largest_high | 1).ilog2() / 8;
        for (digit, lists) in (0..highest_digit + 1).zip(&mut lists) {
            let (low_nibble, high_nibble) =
                digit_of(low, digit).narrow(digit_of(high, digit)).split();
            let is_narrow = (largest_low >> (8 * digit)) + (largest_high >> (8 * digit)) < 256;
            lists[usize::from(is_narrow)].push(Term {
                low_nibble: low_nibble.to_array(),
                high_nibble: high_nibble.to_array(),
                strip,
            });
        }
    }
    let digits = lists.map(|[wide, mut terms]| {
        let narrow = terms.len();
        terms.extend(wide);
        Digit { terms, narrow }
    });
    // The tables take a bit as 0 or 1, and a spin is twice that, less 1.
    Tables { digits, unit: (2_u32 << shift) as f32, total }
}

/// For each nibble, the sum of the coefficients whose bit is set, raised so that the least is 0.
#[inline(always)]
fn partial_sums<S: Simd>(simd: S, coefficients: &[i32; 4]) -> u32x16<S> {
    let mut sums = i32x16::splat(simd, 0);
    for (bit, &coefficient) in coefficients.iter().enumerate() {
        let is_clear = i32x16::from_fn(simd, |nibble| ((nibble as i32 >> bit) & 1) - 1);
        // A negative coefficient gives its size to the nibbles whose bit is clear.
        sums += ((is_clear ^ coefficient) - is_clear).max(0);
    }
    sums.bitcast()
}

/// The sums with this digit moved to the lowest byte.
#[inline(always)]
fn digit_of<S: Simd>(sums: u32x16<S>, digit: u32) -> u16x16<S> {
    let (first, second) = (sums >> (8 * digit)).split();
    first.narrow(second)
}

#[simd]
fn look_up<S: Simd>(simd: S, tables: &Tables, strips: &[Strip], out: &mut [[f32; 64]]) {
    for (tile, out) in strips.chunks_exact(strips.len() / out.len()).zip(out) {
        let mut fields = [f32x16::splat(simd, -tables.total as f32); 4];
        let mut unit = tables.unit;
        for digit in &tables.digits {
            for (sum, terms) in digit.terms.chunks(TERMS_PER_SUM).enumerate() {
                let narrow = digit.narrow.saturating_sub(sum * TERMS_PER_SUM).min(terms.len());
                let (narrow, wide) = terms.split_at(narrow);
                for (fields, sums) in fields.iter_mut().zip(sum_terms(simd, narrow, wide, tile)) {
                    *fields += sums.bitcast::<i32x16<S>>().to_float::<f32x16<S>>() * unit;
                }
            }
            unit *= 256.0;
        }
        for (fields, out) in fields.iter().zip(out.as_chunks_mut::<16>().0) {
            fields.store_array(out);
        }
    }
}

#[inline(always)]
fn sum_terms<S: Simd>(simd: S, narrow: &[Term], wide: &[Term], tile: &[Strip]) -> [u32x16<S>; 4] {
    // The bytes of an even and an odd neuron are added as one 16-bit number. The odd neuron's bytes
    // are also added alone, so that they can be taken out at the end.
    let mut pairs = u16x32::splat(simd, 0);
    let mut odd = pairs;
    for term in narrow {
        let [low, high] = entries(simd, term, tile);
        pairs += low + high;
        odd += (low + high) >> 8;
    }
    for term in wide {
        let [low, high] = entries(simd, term, tile);
        pairs += low + high;
        odd += (low >> 8) + (high >> 8);
    }
    let even = pairs - (odd << 8);
    let (first_half, second_half) = even.interleave(odd);
    let (first, second) = first_half.widen();
    let (third, fourth) = second_half.widen();
    [first, second, third, fourth]
}

/// Each neuron's entries for its low and its high nibble, with two neurons in each lane.
#[inline(always)]
fn entries<S: Simd>(simd: S, term: &Term, tile: &[Strip]) -> [u16x32<S>; 2] {
    let low_table = u8x64::block_splat(u8x16::load_array_ref(simd, &term.low_nibble));
    let high_table = u8x64::block_splat(u8x16::load_array_ref(simd, &term.high_nibble));
    let bytes = u8x64::load_array_ref(simd, &tile[term.strip].0);
    let low = low_table.swizzle_dyn_within_blocks(bytes & 15);
    let high = high_table.swizzle_dyn_within_blocks(bytes >> 4);
    [low.bitcast(), high.bitcast()]
}
