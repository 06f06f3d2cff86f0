//! Patterns transposed, so that one neuron's bits in all of them lie together.

use fearless_simd::Level;

use crate::kernels::{self, LANES, LaneBits, Strip};
use crate::patterns::Patterns;

/// The three steps that transpose a square of 8 × 8 bits, by swapping corners of 1, 2 and 4 bits a
/// side. Each gives the distance between the corners, and the bits of the lower one.
const CORNER_SWAPS: [(u32, u64); 3] =
    [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];

/// For each neuron, its bit in every pattern. Spare bits are clear.
#[derive(Debug, Clone)]
pub(crate) struct Columns {
    bits: Vec<LaneBits>,
    blocks_per_column: usize,
    count: usize,
    /// The sum of the spins of each column.
    sums: Vec<i32>,
}

impl Columns {
    /// Transposes the patterns, on this thread alone.
    pub(crate) fn new(patterns: &Patterns) -> Self {
        let tiles = 0..patterns.stride();
        let strips: Vec<Strip> = tiles.flat_map(|tile| strips_of(patterns, tile)).collect();
        Self::from_strips(&strips, patterns)
    }

    /// Gathers the bytes of the patterns' strips, which come tile by tile.
    pub(crate) fn from_strips(strips: &[Strip], patterns: &Patterns) -> Self {
        let count = patterns.count();
        let blocks_per_column = count.div_ceil(LANES);
        let mut bits = vec![LaneBits::default(); patterns.neurons() * blocks_per_column];
        let tiles = strips.chunks(count.div_ceil(8)).zip(bits.chunks_mut(64 * blocks_per_column));
        for (strips, columns) in tiles {
            for (block, strips) in strips.chunks(LANES / 8).enumerate() {
                let strips: [Strip; LANES / 8] =
                    std::array::from_fn(|byte| strips.get(byte).copied().unwrap_or(Strip([0; 64])));
                for (neuron, column) in (0..64).zip(columns.chunks_exact_mut(blocks_per_column)) {
                    column[block] = std::array::from_fn(|byte| strips[byte].0[neuron]);
                }
            }
        }
        let mut columns = Self { bits, blocks_per_column, count, sums: Vec::new() };
        let all_low = vec![LaneBits::default(); blocks_per_column];
        columns.sums = columns.dots(&all_low).into_iter().map(|dot| -dot).collect();
        columns
    }

    #[inline]
    pub(crate) fn column(&self, neuron: usize) -> &[LaneBits] {
        &self.bits[neuron * self.blocks_per_column..][..self.blocks_per_column]
    }

    /// The sum of a neuron's spins in all patterns.
    #[inline]
    pub(crate) fn sum(&self, neuron: usize) -> i32 {
        self.sums[neuron]
    }

    /// Word `index` of a column. Its bits past the last pattern are arbitrary.
    #[inline]
    pub(crate) fn word(&self, neuron: usize, index: usize) -> u64 {
        let blocks = &self.bits[neuron * self.blocks_per_column + 2 * index..];
        match blocks.as_flattened().first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => u32::from_le_bytes(blocks[0]).into(),
        }
    }

    /// The dot product of every column with one more, of as many patterns.
    pub(crate) fn dots(&self, column: &[LaneBits]) -> Vec<i32> {
        let distances = kernels::column_distances(Level::new(), &self.bits, column);
        distances.into_iter().map(|distance| self.count as i32 - 2 * distance as i32).collect()
    }
}

/// For one tile of 64 neurons, a strip for every eight patterns.
pub(crate) fn strips_of(patterns: &Patterns, tile: usize) -> impl Iterator<Item = Strip> + '_ {
    let count = patterns.count();
    let word = move |pattern| if pattern < count { patterns.row(pattern)[tile] } else { 0 };
    (0..count).step_by(8).map(move |first| transpose(std::array::from_fn(|bit| word(first + bit))))
}

/// Turns eight patterns' words into a byte for each of 64 neurons.
fn transpose(words: [u64; 8]) -> Strip {
    let mut strip = [0; 64];
    for (byte, out) in strip.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let mut square = u64::from_le_bytes(words.map(|word| word.to_le_bytes()[byte]));
        for (distance, corner) in CORNER_SWAPS {
            let differing = (square ^ (square >> distance)) & corner;
            square ^= differing ^ (differing << distance);
        }
        *out = square.to_le_bytes();
    }
    Strip(strip)
}
