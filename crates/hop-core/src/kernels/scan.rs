//! Finding the patterns that are near a few states, without counting all bits of the far ones.

use std::cmp::Reverse;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64, u16x32};
use fearless_simd_macros::simd;

use super::differences::{ROWS_TOGETHER, StripTables, count_differences};
use super::layout::Strip;
use crate::cue::Spins;

/// The strips that are counted between tests of whether to go on: 128 neurons. A test costs about
/// as much as one strip.
const STRIPS_PER_PASS: usize = 16;

/// Up to [`ROWS_TOGETHER`] states, ready to be compared with tiles of 64 patterns.
pub(crate) struct Scan {
    tables: Vec<StripTables>,
    /// The first strip of each pass. The passes with the most known neurons come first.
    passes: Vec<usize>,
}

/// A pattern that is nearer to a state than that state's limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Hit {
    pub(crate) state: usize,
    pub(crate) pattern: usize,
    pub(crate) distance: u16,
}

impl Scan {
    /// The states are equally long, and shorter than `u16::MAX`.
    pub(crate) fn new(states: &[&Spins]) -> Self {
        let strips = states[0].state().len().div_ceil(8);
        let mut tables = Vec::with_capacity(strips.next_multiple_of(8));
        let mut known_in_pass = vec![0; strips.div_ceil(STRIPS_PER_PASS)];
        for word in 0..strips.div_ceil(8) {
            let mut high = [[0; 8]; ROWS_TOGETHER];
            let mut known = high;
            for (row, spins) in states.iter().enumerate() {
                let known_word = spins.known().words()[word];
                high[row] = spins.state().words()[word].to_le_bytes();
                known[row] = known_word.to_le_bytes();
                known_in_pass[8 * word / STRIPS_PER_PASS] += known_word.count_ones();
            }
            for byte in 0..8 {
                tables
                    .push(StripTables::new(high.map(|row| row[byte]), known.map(|row| row[byte])));
            }
        }
        tables.truncate(strips);
        let mut passes: Vec<usize> = (0..strips).step_by(STRIPS_PER_PASS).collect();
        passes.sort_by_key(|first| Reverse(known_in_pass[first / STRIPS_PER_PASS]));
        Self { tables, passes }
    }

    /// The number of passes that count every neuron.
    pub(crate) fn passes(&self) -> usize {
        self.passes.len()
    }

    /// Reports each pattern whose distance over the first `passes` is below its state's limit.
    ///
    /// `report` answers with the state's new limit. A tile is abandoned as soon as part of its
    /// distances rules out all its patterns.
    pub(crate) fn run(
        &self,
        level: Level,
        strips: &[Strip],
        passes: usize,
        limits: [u16; ROWS_TOGETHER],
        report: &mut dyn FnMut(Hit) -> u16,
    ) {
        let passes = &self.passes[..passes];
        dispatch!(level, simd => scan_tiles(simd, strips, &self.tables, passes, limits, report));
    }
}

#[simd]
fn scan_tiles<S: Simd>(
    simd: S,
    strips: &[Strip],
    tables: &[StripTables],
    passes: &[usize],
    mut limits: [u16; ROWS_TOGETHER],
    report: &mut dyn FnMut(Hit) -> u16,
) {
    'tiles: for (tile, strips) in strips.chunks_exact(tables.len()).enumerate() {
        let mut distances = [[u16x32::splat(simd, 0); 2]; ROWS_TOGETHER];
        for &first in passes {
            let pass = first..tables.len().min(first + STRIPS_PER_PASS);
            let differences = count_differences(simd, &strips[pass.clone()], &tables[pass]);
            // Each lane is above 0 if a pattern there is still below a limit.
            let mut room = u16x32::splat(simd, 0);
            for row in 0..ROWS_TOGETHER {
                let (low, high) = u8x64::load_array_ref(simd, &differences[row]).widen();
                distances[row][0] += low;
                distances[row][1] += high;
                let nearer = distances[row][0].min(distances[row][1]);
                room |= u16x32::splat(simd, limits[row]).saturating_sub(nearer);
            }
            if room.simd_eq(0).all_true() {
                continue 'tiles;
            }
        }
        for (state, limit) in limits.iter_mut().enumerate() {
            for (half, distances) in distances[state].iter().enumerate() {
                for lane in crate::state::set_bits(distances.simd_lt(*limit).to_bitmask()) {
                    let pattern = 64 * tile + 32 * half + lane;
                    *limit = report(Hit { state, pattern, distance: distances[lane] });
                }
            }
        }
    }
}
