//! Kernels on a column: one neuron's bit in every pattern, read as ±1.
//!
//! Callers keep the sum of the absolute lane values within `i32`.

use fearless_simd::{Level, Simd, dispatch, i16x32, i32x16, mask16x32, prelude::*, u16x32, u32x16};
use fearless_simd_macros::simd;

use super::layout::{LANES, LaneBits, Lanes};
use super::sums::sum_of_terms;

/// The bits of a whole block of patterns.
const ALL_USED: LaneBits = [u8::MAX; LANES / 8];

/// The blocks whose 16-bit halves sum within an `i32`.
const BLOCKS_PER_WIDE_SUM: usize = (1 << 15) / LANES;

/// The blocks whose places are found before any is counted.
const BLOCKS_PER_COUNT: usize = 8;

/// The sum of the lanes whose patterns are high in the column.
#[inline(always)]
pub(crate) fn sum_where_high(level: Level, column: &[LaneBits], lanes: &[Lanes]) -> i32 {
    #[simd]
    fn run<S: Simd>(simd: S, column: &[LaneBits], lanes: &[Lanes]) -> i32 {
        // A mask is -1 where it is set.
        -sum_of_terms(
            simd,
            column,
            lanes,
            #[inline(always)]
            |&bits, lanes| mask_of(simd, bits).to_vector().pairwise_dot_product(lanes.0),
        )
    }
    dispatch!(level, simd => run(simd, column, lanes))
}

/// Adds `change · ξ_μ` to the first `count` lanes, and returns the sum of the sizes of all lanes.
///
/// Each lane must stay below 2¹⁴ in size.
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
        let mut sum = i32x16::splat(simd, 0);
        add_in_pairs(
            simd,
            column,
            change,
            lanes,
            count,
            0,
            #[inline(always)]
            |first, second| {
                sum += (first.abs() + second.abs()).pairwise_dot_product(1);
            },
        );
        sum.reduce_sum()
    }
    dispatch!(level, simd => run(simd, column, change, lanes, count))
}

/// [`add_column`], which returns the largest lane instead. The lanes may have any sum.
pub(crate) fn move_overlaps(
    level: Level,
    column: &[LaneBits],
    change: i16,
    lanes: &mut [Lanes],
    count: usize,
) -> i16 {
    #[simd]
    fn run<S: Simd>(
        simd: S,
        column: &[LaneBits],
        change: i16,
        lanes: &mut [Lanes],
        count: usize,
    ) -> i16 {
        let mut largest = i16x32::splat(simd, i16::MIN);
        add_in_pairs(
            simd,
            column,
            change,
            lanes,
            count,
            i16::MIN,
            #[inline(always)]
            |first, second| {
                largest = largest.max(first.max(second));
            },
        );
        largest.reduce_max()
    }
    dispatch!(level, simd => run(simd, column, change, lanes, count))
}

/// Counts the lanes at each depth `(top - lane) / 2`, by whether their pattern is low or high in
/// the column. No lane is above the top, and those deeper than `depths` are left out.
pub(crate) fn count_by_depth(
    level: Level,
    column: &[LaneBits],
    lanes: &[Lanes],
    top: i16,
    depths: usize,
) -> Vec<[u32; 2]> {
    #[simd]
    fn run<S: Simd>(simd: S, column: &[LaneBits], lanes: &[Lanes], top: i16, counts: &mut [u32]) {
        // Each lane has a spare count of its own, so that no addition there waits for another.
        let first_spare = u16x32::splat(simd, (counts.len() - LANES) as u16);
        let spares = u16x32::from_fn(simd, |lane| lane as u16).saturating_add(first_spare);
        let mut places = [[0; LANES]; BLOCKS_PER_COUNT];
        for (column, lanes) in column.chunks(BLOCKS_PER_COUNT).zip(lanes.chunks(BLOCKS_PER_COUNT)) {
            for ((&bits, lanes), places) in column.iter().zip(lanes).zip(&mut places) {
                let gaps = i16x32::splat(simd, top) - i16x32::load_array_ref(simd, &lanes.0);
                let twice_the_depth = (gaps + 1) & !1;
                let place: u16x32<S> =
                    (twice_the_depth - mask_of(simd, bits).to_vector()).bitcast();
                place.min(spares).store_array(places);
            }
            for &place in places[..lanes.len()].as_flattened() {
                counts[usize::from(place)] += 1;
            }
        }
    }
    let mut counts = vec![[0; 2]; depths + LANES / 2];
    dispatch!(level, simd => run(simd, column, lanes, top, counts.as_flattened_mut()));
    counts.truncate(depths);
    counts
}

/// Adds `change · ξ_μ` to the first `count` lanes, and shows the blocks to `visit`. They come in
/// pairs, since each turn of a running total must wait for the last. A lone block has `filler` beside it.
#[inline(always)]
fn add_in_pairs<S: Simd>(
    simd: S,
    column: &[LaneBits],
    change: i16,
    lanes: &mut [Lanes],
    count: usize,
    filler: i16,
    mut visit: impl FnMut(i16x32<S>, i16x32<S>),
) {
    let (whole, last) = lanes.split_at_mut(count / LANES);
    let (pairs, odd) = whole.as_chunks_mut::<2>();
    for (bits, [first, second]) in column.as_chunks::<2>().0.iter().zip(&mut *pairs) {
        let first = add_block(simd, bits[0], change, first, ALL_USED);
        visit(first, add_block(simd, bits[1], change, second, ALL_USED));
    }
    let mut rest = [i16x32::splat(simd, filler); 2];
    if let [lanes] = odd {
        rest[0] = add_block(simd, column[2 * pairs.len()], change, lanes, ALL_USED);
    }
    if let [lanes] = last {
        let used = ((1_u32 << (count % LANES)) - 1).to_le_bytes();
        rest[1] = add_block(simd, column[count / LANES], change, lanes, used);
    }
    visit(rest[0], rest[1]);
}

/// Adds `change · ξ_μ` to the lanes of the `used` patterns, and returns all lanes.
#[inline(always)]
fn add_block<S: Simd>(
    simd: S,
    bits: LaneBits,
    change: i16,
    lanes: &mut Lanes,
    used: LaneBits,
) -> i16x32<S> {
    let if_high = i16x32::splat(simd, change);
    let step = mask_of(simd, bits).select(if_high, -if_high) & mask_of(simd, used).to_vector();
    let updated = i16x32::load_array_ref(simd, &lanes.0) + step;
    updated.store_array(&mut lanes.0);
    updated
}

/// Each pattern's bit, in its lane.
#[inline(always)]
fn mask_of<S: Simd>(simd: S, bits: LaneBits) -> mask16x32<S> {
    let halves: i16x32<S> = u32x16::splat(simd, u32::from_ne_bytes(bits)).bitcast();
    let own_bit = i16x32::from_fn(simd, |lane| i16::from_le(1 << (lane / 2)));
    (halves & own_bit).simd_eq(own_bit)
}

/// `Σ ξ_μ v_μ` for 32-bit values of any size. `bits` gives the spins of each block of lanes.
#[inline(always)]
pub(crate) fn dot_wide(level: Level, bits: impl Fn(usize) -> u32, values: &[i32]) -> i64 {
    #[simd]
    fn run<S: Simd>(simd: S, bits: impl Fn(usize) -> u32, values: &[i32]) -> i64 {
        let (blocks, rest) = values.as_chunks::<LANES>();
        let width = S::i32s::LEN;
        let mut sum = 0;
        for (stretch, blocks) in blocks.chunks(BLOCKS_PER_WIDE_SUM).enumerate() {
            // The upper halves are summed exactly. The whole values wrap, but still show the lower bits.
            let mut wrapped = S::i32s::splat(simd, 0);
            let mut upper = wrapped;
            for (block, values) in (stretch * BLOCKS_PER_WIDE_SUM..).zip(blocks) {
                let bits = u64::from(bits(block));
                for part in 0..LANES / width {
                    let values = S::i32s::from_slice(simd, &values[part * width..][..width]);
                    let is_high = S::mask32s::from_bitmask(simd, bits >> (part * width));
                    let terms = is_high.select(values, -values);
                    wrapped += terms;
                    upper += terms >> 16;
                }
            }
            let upper = upper.reduce_sum();
            sum += (i64::from(upper) << 16)
                + i64::from(wrapped.reduce_sum().wrapping_sub(upper << 16));
        }
        let bits = if rest.is_empty() { 0 } else { bits(blocks.len()) };
        for (lane, &value) in (0_u32..).zip(rest) {
            sum += i64::from(if (bits >> lane) & 1 == 1 { value } else { -value });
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

/// Adds each lane to the value of its pattern, and clears it.
pub(crate) fn drain_lanes(level: Level, lanes: &mut [Lanes], values: &mut [i32]) {
    #[simd]
    fn run<S: Simd>(_: S, lanes: &mut [Lanes], values: &mut [i32]) {
        let add = |values: &mut [i32], lanes: &mut Lanes| {
            for (value, change) in values.iter_mut().zip(std::mem::take(lanes).by_pattern()) {
                *value += i32::from(change);
            }
        };
        let (whole, rest) = values.as_chunks_mut::<LANES>();
        if let Some(last) = lanes.get_mut(whole.len()) {
            add(rest, last);
        }
        for (values, lanes) in whole.iter_mut().zip(lanes) {
            add(values, lanes);
        }
    }
    dispatch!(level, simd => run(simd, lanes, values));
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
