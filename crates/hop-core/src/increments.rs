//! Products that follow their outputs by small steps, in single precision, and the Hebbian one.
//!
//! The rounding error is a share of each change, not of the product. So it is far below an
//! integrator's usual tolerance, and vanishes as the outputs come to rest.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::bank::PatternBank;
use crate::kernels::singles::{Singles, Tile, into_lanes, out_of_lanes};
use crate::kernels::{Real, add_signed_sums};

/// The neurons that share the tables of the overlaps. Building those then takes a twentieth of the
/// time, and the sums stay in the cache.
const NEURONS_TOGETHER: usize = 1024;

/// The single-precision lanes of the widest SIMD register.
const WIDEST: usize = 16;

/// A product with the weights that is to be brought up to date.
#[derive(Debug)]
pub struct Increment<'a> {
    /// The outputs as they are now.
    pub outputs: &'a [f64],
    /// The outputs that the product is of. They become `outputs`.
    pub earlier_outputs: &'a mut [f64],
    /// The product.
    pub product: &'a mut [f64],
}

/// With fewer neurons than this, the circuit gains little from products in single precision.
pub(crate) const FEWEST_FOR_INCREMENTS: usize = 256;

/// Weights that can update a product more quickly than they can compute it anew.
pub trait Incremental {
    /// Updates each product, to within about 1e-7 of its change. No result depends on the others.
    fn update(&self, increments: &mut [Increment<'_>]);

    /// The number of products that are best updated together.
    fn runs_together(&self) -> usize {
        WIDEST
    }
}

/// The weights are `(Xᵀ X - P I) / N`.
impl Incremental for PatternBank {
    fn update(&self, increments: &mut [Increment<'_>]) {
        for group in increments.chunks_mut(WIDEST) {
            if group.len() > WIDEST / 2 {
                update_in_lanes::<WIDEST>(self, group);
            } else {
                update_in_lanes::<{ WIDEST / 2 }>(self, group);
            }
        }
    }
}

fn update_in_lanes<const LANES: usize>(bank: &PatternBank, increments: &mut [Increment<'_>])
where
    Singles<LANES>: Real,
{
    let level = Level::new();
    let overlaps = overlaps_of_changes::<LANES>(level, bank, increments);
    add_patterns(level, bank, &overlaps, increments);
}

/// The overlap of each pattern with the changes, which have a lane each.
fn overlaps_of_changes<const LANES: usize>(
    level: Level,
    bank: &PatternBank,
    increments: &mut [Increment<'_>],
) -> Vec<Singles<LANES>>
where
    Singles<LANES>: Real,
{
    let patterns = bank.patterns();
    let own_weight = -(bank.count() as f64) / patterns.neurons() as f64;
    let mut overlaps = vec![Singles::default(); bank.count()];
    let mut words = vec![0; bank.count()];
    let mut tile: Tile<LANES> = [[0.0; 64]; LANES];
    let mut lanes = [Singles::default(); 64];
    for index in 0..patterns.stride() {
        let start = 64 * index;
        dispatch!(level, simd => take_changes(simd, increments, start, own_weight, &mut tile));
        into_lanes(level, &tile, &mut lanes);
        for (word, pattern) in words.iter_mut().zip(patterns.rows()) {
            *word = pattern[index];
        }
        let changes = &lanes[..(patterns.neurons() - start).min(64)];
        add_signed_sums(level, changes, -1.0, &words, &mut overlaps);
    }
    overlaps
}

/// Writes the changes of 64 neurons to a tile, and adds each neuron's effect on itself.
#[simd]
fn take_changes<S: Simd>(
    _: S,
    increments: &mut [Increment<'_>],
    start: usize,
    own_weight: f64,
    tile: &mut [[f32; 64]],
) {
    for (increment, changes) in increments.iter_mut().zip(tile) {
        let outputs =
            increment.outputs[start..].iter().zip(&mut increment.earlier_outputs[start..]);
        let neurons = outputs.zip(&mut increment.product[start..]);
        for (change, ((&output, earlier), product)) in changes.iter_mut().zip(neurons) {
            *change = (output - *earlier) as f32;
            *product += own_weight * (output - *earlier);
            *earlier = output;
        }
    }
}

/// Adds each pattern times its overlap, over N, to the products.
fn add_patterns<const LANES: usize>(
    level: Level,
    bank: &PatternBank,
    overlaps: &[Singles<LANES>],
    increments: &mut [Increment<'_>],
) where
    Singles<LANES>: Real,
{
    let neurons = bank.patterns().neurons();
    let mut words = Vec::new();
    let mut sums = vec![Singles::default(); NEURONS_TOGETHER];
    let mut tile: Tile<LANES> = [[0.0; 64]; LANES];
    for first in (0..neurons).step_by(NEURONS_TOGETHER) {
        let range = first..neurons.min(first + NEURONS_TOGETHER);
        for (index, overlaps) in overlaps.chunks(64).enumerate() {
            words.clear();
            words.extend(range.clone().map(|neuron| bank.column_word(neuron, index)));
            add_signed_sums(level, overlaps, -1.0, &words, &mut sums);
        }
        for (start, lanes) in range.step_by(64).zip(sums.as_chunks_mut::<64>().0) {
            out_of_lanes(level, lanes, &mut tile);
            lanes.fill(Singles::default());
            dispatch!(level, simd => add_tile(simd, &tile, 1.0 / neurons as f64, start, increments));
        }
    }
}

#[simd]
fn add_tile<S: Simd>(
    _: S,
    tile: &[[f32; 64]],
    scale: f64,
    start: usize,
    increments: &mut [Increment<'_>],
) {
    for (increment, sums) in increments.iter_mut().zip(tile) {
        for (product, &sum) in increment.product[start..].iter_mut().zip(sums) {
            *product += scale * f64::from(sum);
        }
    }
}
