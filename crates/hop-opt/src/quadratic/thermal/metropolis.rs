//! Thresholds for Metropolis's rule at one temperature, read from a table.
//!
//! Drawing a fresh variate for each lane would cost more than the update that it decides. So a table
//! is scaled once a sweep, and each update reads a window of it at a random offset. Each batch
//! shuffles its own table, so what one lane reads says nothing of what another does. That serves an
//! anneal, but not exact statistics at a given temperature, since the tail is cut off.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::Random;

use super::thresholds::Thresholds;
use crate::quadratic::layout::lane::{Lane, MOST_LANES};

/// The bits in a window's offset. A table of 2¹⁰ entries stays in the first-level cache.
const OFFSET_BITS: u32 = 10;

/// The entries in the table, with room for the last window.
const TABLE_LENGTH: usize = (1 << OFFSET_BITS) + MOST_LANES;

/// The multiplier of Knuth's 64-bit linear congruential generator (MMIX), which picks the offsets.
const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

/// The increment of the same generator.
const INCREMENT: u64 = 1_442_695_040_888_963_407;

/// Evenly spaced quantiles of the exponential distribution.
#[derive(Clone)]
pub(crate) struct Variates(Vec<f32>);

impl Variates {
    pub(crate) fn new() -> Self {
        let quantile = |rank: usize| -((rank as f32 + 0.5) / TABLE_LENGTH as f32).ln();
        Self((0..TABLE_LENGTH).map(quantile).collect())
    }
}

/// The table of one batch of replicas.
pub(crate) struct Metropolis<T> {
    variates: Vec<f32>,
    table: [T; TABLE_LENGTH],
    generator: u64,
}

impl<T: Lane> Metropolis<T> {
    /// A table at zero temperature.
    pub(crate) fn new(variates: &Variates, random: &mut Random) -> Self {
        let mut variates = variates.0.clone();
        random.shuffle(&mut variates);
        Self { variates, table: [T::default(); TABLE_LENGTH], generator: random.bits() }
    }

    /// Scales the table to half a temperature, which is in the units of the lanes.
    pub(crate) fn set_half_temperature(&mut self, level: Level, half_temperature: f64) {
        dispatch!(level, simd => fill(simd, &mut self.table, &self.variates, half_temperature));
    }
}

#[simd]
fn fill<S: Simd, T: Lane>(_: S, table: &mut [T], variates: &[f32], half_temperature: f64) {
    for (threshold, &variate) in table.iter_mut().zip(variates) {
        *threshold = T::at_most_product(half_temperature, variate);
    }
}

impl<T: Lane> Thresholds<T> for Metropolis<T> {
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S) -> T::Vector<S> {
        self.generator = self.generator.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
        // The high bits of such a generator are its best.
        let offset = (self.generator >> (u64::BITS - OFFSET_BITS)) as usize;
        T::load(simd, &self.table[offset..])
    }
}
