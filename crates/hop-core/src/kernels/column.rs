//! Kernels on a column: one neuron's bit in every pattern, read as ±1.
//!
//! Callers keep the sum of the absolute lane values within `i32`.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::layout::{LANES, LaneBits, Lanes};

/// `Σ ξ_μ v_μ` over the lanes `v`.
#[inline(always)]
pub(crate) fn dot_column(level: Level, column: &[LaneBits], lanes: &[Lanes]) -> i32 {
    #[simd]
    fn run<S: Simd>(simd: S, column: &[LaneBits], lanes: &[Lanes]) -> i32 {
        let width = S::i16s::LEN;
        let mut sum = S::i32s::splat(simd, 0);
        for (bits, lanes) in column.iter().zip(lanes) {
            for part in 0..LANES / width {
                let values = S::i16s::from_slice(simd, &lanes.0[part * width..][..width]);
                // This is -1 for a set bit, which is one instruction cheaper than the reverse.
                let negated_spins = mask_of(simd, bits, part).to_vector() | 1;
                sum += negated_spins.pairwise_dot_product(values);
            }
        }
        -sum.reduce_sum()
    }
    dispatch!(level, simd => run(simd, column, lanes))
}

/// Adds `change · ξ_μ` to the first `count` lanes, and returns the sum of their absolute values.
#[inline(always)]
pub(crate) fn add_column(
    level: Level,
    column: &[LaneBits],
    change: i16,
    lanes: &mut [Lanes],
    count: usize,
) -> i32 {
    #[simd]
    fn run<S: Simd>(
        simd: S,
        column: &[LaneBits],
        change: i16,
        lanes: &mut [Lanes],
        count: usize,
    ) -> i32 {
        let width = S::i16s::LEN;
        let mut sum = S::i32s::splat(simd, 0);
        let if_high = S::i16s::splat(simd, change);
        let mut add = |bits: &LaneBits, lanes: &mut Lanes, used: &LaneBits| {
            for part in 0..LANES / width {
                let values = &mut lanes.0[part * width..][..width];
                let step = mask_of(simd, bits, part).select(if_high, -if_high);
                let step = step & mask_of(simd, used, part).to_vector();
                let updated = S::i16s::from_slice(simd, values) + step;
                updated.store_slice(values);
                sum += updated.abs().pairwise_dot_product(1);
            }
        };
        let (whole, last) = lanes.split_at_mut(count / LANES);
        for (bits, lanes) in column.iter().zip(whole) {
            add(bits, lanes, &[u8::MAX; LANES / 8]);
        }
        // Lanes past the last pattern must stay as they are.
        if let [lanes] = last {
            let used = (1_u32 << (count % LANES)) - 1;
            add(&column[count / LANES], lanes, &used.to_le_bytes());
        }
        sum.reduce_sum()
    }
    dispatch!(level, simd => run(simd, column, change, lanes, count))
}

/// The bits of one vector of a block of lanes.
#[inline(always)]
fn mask_of<S: Simd>(simd: S, bits: &LaneBits, part: usize) -> S::mask16s {
    let length = S::i16s::LEN / 8;
    let mut bytes = [0; 8];
    bytes[..length].copy_from_slice(&bits[part * length..][..length]);
    S::mask16s::from_bitmask(simd, u64::from_le_bytes(bytes))
}

/// [`dot_column`] for 32-bit values of any size. `bits` gives the spins of each block of lanes.
#[inline(always)]
pub(crate) fn dot_wide(level: Level, bits: impl Fn(usize) -> u32, values: &[i32]) -> i64 {
    #[simd]
    fn run<S: Simd>(_: S, bits: impl Fn(usize) -> u32, values: &[i32]) -> i64 {
        let mut sum = 0;
        for (block, values) in values.chunks(LANES).enumerate() {
            let bits = bits(block);
            for (lane, &value) in (0_u32..).zip(values) {
                sum += i64::from(if (bits >> lane) & 1 == 1 { value } else { -value });
            }
        }
        sum
    }
    dispatch!(level, simd => run(simd, bits, values))
}

/// [`add_column`] for 32-bit values.
pub(crate) fn add_wide(level: Level, column: &[LaneBits], change: i32, values: &mut [i32]) {
    #[simd]
    fn run<S: Simd>(_: S, column: &[LaneBits], change: i32, values: &mut [i32]) {
        for (&bits, values) in column.iter().zip(values.chunks_mut(LANES)) {
            let bits = u32::from_le_bytes(bits);
            for (lane, value) in (0_u32..).zip(values) {
                *value += if (bits >> lane) & 1 == 1 { change } else { -change };
            }
        }
    }
    dispatch!(level, simd => run(simd, column, change, values));
}

/// For each of some columns laid end to end, the patterns in which it differs from `column`.
pub(crate) fn column_distances(
    level: Level,
    columns: &[LaneBits],
    column: &[LaneBits],
) -> Vec<u32> {
    #[simd]
    fn run<S: Simd>(_: S, columns: &[LaneBits], column: &[LaneBits], distances: &mut [u32]) {
        for (other, distance) in columns.chunks_exact(column.len()).zip(distances) {
            for (&a, &b) in other.iter().zip(column) {
                *distance += (u32::from_le_bytes(a) ^ u32::from_le_bytes(b)).count_ones();
            }
        }
    }
    let mut distances = vec![0; columns.len() / column.len()];
    dispatch!(level, simd => run(simd, columns, column, &mut distances));
    distances
}
