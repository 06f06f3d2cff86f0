//! Kernels on a matrix of 13-bit weights, in blocks of 32 neurons.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, i16x32, i32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;

use crate::cue::Spins;

/// The neurons in a block.
pub(crate) const BLOCK: usize = 32;

/// The largest size of a weight. Eight weights then add up within 16 bits.
pub(crate) const LARGEST_WEIGHT: i16 = 4095;

/// This is added to each sum of four weights, so that none is negative.
const TABLE_OFFSET: i16 = 4 * LARGEST_WEIGHT;

/// The weights from one neuron into a block. Word `k` holds those into neurons `k` and `k + 16`.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct WeightBlock([u32; BLOCK / 2]);

impl WeightBlock {
    #[inline]
    pub(crate) fn from_fn(weight: impl Fn(usize) -> i16) -> Self {
        let half = |neuron| u32::from(weight(neuron).cast_unsigned());
        Self(std::array::from_fn(|word| half(word) | (half(word + BLOCK / 2) << 16)))
    }

    /// The weight into one neuron of the block.
    #[inline(always)]
    pub(crate) fn get(&self, neuron: usize) -> i16 {
        (self.0[neuron % (BLOCK / 2)] >> (16 * (neuron / (BLOCK / 2)))) as i16
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        u32x16::load_array_ref(simd, &self.0).bitcast()
    }
}

/// A sum of weights for each neuron of a block.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct SumBlock(pub(crate) [i32; BLOCK]);

impl SumBlock {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> [i32x16<S>; 2] {
        [i32x16::from_slice(simd, &self.0[..16]), i32x16::from_slice(simd, &self.0[16..])]
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, [first, second]: [i32x16<S>; 2]) {
        first.store_slice(&mut self.0[..16]);
        second.store_slice(&mut self.0[16..]);
    }
}

/// Adds each row times its factor to the sums. Factors are at most 2 in size, and rows at most four.
#[inline(always)]
pub(crate) fn add_rows<const ROWS: usize>(
    level: Level,
    rows: [&[WeightBlock]; ROWS],
    factors: [i16; ROWS],
    sums: &mut [SumBlock],
) {
    #[simd]
    fn run<S: Simd, const ROWS: usize>(
        simd: S,
        rows: [&[WeightBlock]; ROWS],
        factors: [i16; ROWS],
        sums: &mut [SumBlock],
    ) {
        let rows = rows.map(|row| &row[..sums.len()]);
        for (block, sums) in sums.iter_mut().enumerate() {
            let mut change = i16x32::splat(simd, 0);
            for row in 0..ROWS {
                change += rows[row][block].load(simd) * factors[row];
            }
            let pairs: i32x16<S> = change.bitcast();
            let [first, second] = sums.load(simd);
            sums.store([first + ((pairs << 16) >> 16), second + (pairs >> 16)]);
        }
    }
    dispatch!(level, simd => run(simd, rows, factors, sums));
}

/// For each word, adds to its sums the rows whose bit is set.
///
/// This is the method of the Four Russians: each nibble looks up a sum of four rows.
pub(crate) fn add_subsets(
    level: Level,
    rows: &[WeightBlock; 64],
    words: &[u64],
    sums: &mut [SumBlock],
) {
    #[simd]
    fn run<S: Simd>(simd: S, rows: &[WeightBlock; 64], words: &[u64], sums: &mut [SumBlock]) {
        let mut tables = [[i16x32::splat(simd, TABLE_OFFSET); 16]; 16];
        for (table, rows) in tables.iter_mut().zip(rows.as_chunks::<4>().0) {
            for (bit, row) in rows.iter().enumerate() {
                for subset in 0..1 << bit {
                    table[subset + (1 << bit)] = table[subset] + row.load(simd);
                }
            }
        }
        for (&word, sums) in words.iter().zip(sums) {
            // Two neurons are added as one 32-bit number. The upper one is also added alone, so that
            // it can be taken out at the end.
            let mut pairs = u32x16::splat(simd, 0);
            let mut upper = pairs;
            for byte in 0..8 {
                let nibble = |table: usize| (word >> (4 * table)) as usize % 16;
                let low = tables[2 * byte][nibble(2 * byte)];
                let high = tables[2 * byte + 1][nibble(2 * byte + 1)];
                let eight_rows: u32x16<S> = (low + high).bitcast();
                pairs += eight_rows;
                upper += eight_rows >> 16;
            }
            let lower = pairs - (upper << 16);
            let offset = 16 * i32::from(TABLE_OFFSET);
            let [first, second] = sums.load(simd);
            sums.store([
                first + lower.cast_signed() - offset,
                second + upper.cast_signed() - offset,
            ]);
        }
    }
    dispatch!(level, simd => run(simd, rows, words, sums));
}

/// For each neuron of a block, the range of sums that leaves the sign of its field in doubt.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Doubt {
    pub(crate) least: SumBlock,
    pub(crate) most: SumBlock,
}

/// The neurons of a block whose sums are above their range of doubt, and those below it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Certain {
    pub(crate) above: u32,
    pub(crate) below: u32,
}

impl Doubt {
    #[inline(always)]
    pub(crate) fn compare(&self, level: Level, sums: &SumBlock) -> Certain {
        dispatch!(level, simd => compare(simd, self, sums, 0))
    }
}

/// Each sum may be off by `drift`.
#[inline(always)]
fn compare<S: Simd>(simd: S, doubt: &Doubt, sums: &SumBlock, drift: i32) -> Certain {
    let sums = sums.load(simd);
    let least = doubt.least.load(simd);
    let most = doubt.most.load(simd);
    let mut certain = Certain { above: 0, below: 0 };
    for half in 0..2 {
        certain.above |=
            ((sums[half] - drift).simd_gt(most[half]).to_bitmask() as u32) << (16 * half);
        certain.below |=
            ((sums[half] + drift).simd_lt(least[half]).to_bitmask() as u32) << (16 * half);
    }
    certain
}

/// The first neuron of a range whose sum, give or take `drift`, is not surely on the side of its spin.
#[inline(always)]
pub(crate) fn first_unsettled(
    level: Level,
    doubts: &[Doubt],
    sums: &[SumBlock],
    drift: i32,
    spins: &Spins,
    range: Range<usize>,
) -> Option<usize> {
    #[simd]
    fn run<S: Simd>(
        simd: S,
        doubts: &[Doubt],
        sums: &[SumBlock],
        drift: i32,
        spins: &Spins,
        range: Range<usize>,
    ) -> Option<usize> {
        let blocks = range.start / BLOCK..range.end.div_ceil(BLOCK);
        let highs = spins.state().words();
        let knowns = spins.known().words();
        let pairs = doubts[blocks.clone()].iter().zip(&sums[blocks.clone()]);
        let mut unvisited = u32::MAX << (range.start % BLOCK);
        for (block, (doubt, sums)) in blocks.zip(pairs) {
            let Certain { above, below } = compare(simd, doubt, sums, drift);
            let high = (highs[block / 2] >> (BLOCK * (block % 2))) as u32;
            let known = (knowns[block / 2] >> (BLOCK * (block % 2))) as u32;
            let unsettled = unvisited & !((above & high) | (below & known & !high));
            if unsettled != 0 {
                let neuron = BLOCK * block + unsettled.trailing_zeros() as usize;
                return (neuron < range.end).then_some(neuron);
            }
            unvisited = u32::MAX;
        }
        None
    }
    dispatch!(level, simd => run(simd, doubts, sums, drift, spins, range))
}
