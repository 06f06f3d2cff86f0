//! Sweeps in which each neuron sees the updates before it. Those that are surely at rest are skipped.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{Network, Random};

use super::Sweeper;

/// The fewest neurons surveyed at a time in a cyclic sweep. Flips make a survey stale, so blocks
/// are this short while many neurons flip.
const SHORTEST_BLOCK: usize = 384;

/// A block with fewer flips than this leaves its survey fresh enough for the next to be longer.
const FEW_FLIPS: u64 = 8;

/// The factor by which a block grows or shrinks, so that a few blocks cover a network at rest.
const BLOCK_GROWTH: usize = 4;

/// After this many flips, the estimates of a block are too stale to go on with.
const MANY_FLIPS: u64 = 64;

/// Neurons in doubt are picked out with this much more than the present error, so that the choice
/// outlasts a few flips.
const ERROR_HEADROOM: f32 = 1.25;

impl<N: Network> Sweeper<'_, N> {
    pub(super) fn sweep_randomly(&mut self, layer: Range<usize>) {
        // Each sweep has its own stream, so that skipping a shuffle changes no later one.
        let mut random = Random::new(self.random.bits());
        // A first sweep flips many neurons and reads many fields, so it is worth exact estimates.
        if self.flips == 0 {
            self.estimate(layer.clone());
        }
        if !self.may_change(layer.clone()) {
            return;
        }
        if self.estimates_of(&layer).is_none() {
            self.estimate(layer.clone());
        }
        let mut permutation = std::mem::take(&mut self.permutation);
        permutation.clear();
        permutation.extend(layer.start as u32..layer.end as u32);
        random.shuffle(&mut permutation);
        dispatch!(Level::new(), simd => update_each(simd, self, &permutation));
        self.permutation = permutation;
    }

    pub(super) fn sweep_cyclically(&mut self, layer: Range<usize>) {
        let flips_before = self.flips;
        let mut rest = layer.clone();
        if self.flips > 0 && !self.is_thermal() {
            if self.network.estimates(&self.cache, layer.start).is_some() {
                // After the first sweep few neurons flip, and estimates of them all last a long way.
                if !self.may_change(layer.clone()) {
                    return;
                }
                rest.start = self.update_in_turn(layer.clone());
            } else if self.at_rest.end == layer.end && layer.contains(&self.at_rest.start) {
                // The end of the last sweep needs no new visit, unless a neuron flips before it.
                rest.start = self.at_rest.start;
                self.update_in_blocks(layer.start..rest.start);
                if self.flips == flips_before {
                    return;
                }
            }
        }
        self.update_in_blocks(rest);
        if !self.is_thermal() && self.flips > flips_before {
            self.at_rest = self.last_flipped + 1..layer.end;
        }
    }

    fn update_in_blocks(&mut self, range: Range<usize>) {
        let mut start = range.start;
        let mut length = SHORTEST_BLOCK;
        while start < range.end {
            let block = start..range.end.min(start + length);
            let flips_before = self.flips;
            let may_change = self.estimate(block.clone()) || self.may_change(block.clone());
            start = if may_change { self.update_in_turn(block) } else { block.end };
            if self.flips - flips_before < FEW_FLIPS {
                length *= BLOCK_GROWTH;
            } else {
                length = SHORTEST_BLOCK.max(length / BLOCK_GROWTH);
            }
        }
    }

    /// False only if a survey proves that these neurons are all at rest.
    fn may_change(&mut self, range: Range<usize>) -> bool {
        if self.is_thermal() {
            self.prepare_fields(range);
            return true;
        }
        self.network.survey(&mut self.cache, &self.spins, range.clone()).is_none_or(|signs| {
            let changes = self.changes(range, signs);
            changes.rising.any() || changes.falling.any()
        })
    }

    /// Updates the neurons of a block in order, and returns where it stopped.
    fn update_in_turn(&mut self, block: Range<usize>) -> usize {
        if self.estimates_of(&block).is_some() {
            return dispatch!(Level::new(), simd => update_windows(simd, self, block));
        }
        dispatch!(Level::new(), simd => update_doubtful(simd, self, block.clone()));
        block.end
    }

    /// Updates up to 64 neurons in order, but for those that their estimates show to be at rest.
    #[inline(always)]
    fn update_window(&mut self, window: Range<usize>) {
        let high = self.spins.state().window(window.start);
        let low = self.spins.known().window(window.start) & !high;
        let mut unvisited = u64::MAX >> (64 - window.len());
        let mut in_doubt = 0;
        let mut margin = f32::NEG_INFINITY;
        loop {
            let estimates = self
                .network
                .estimates(&self.cache, window.start)
                .expect("a flip keeps the estimates");
            if estimates.error() > margin {
                margin = estimates.error() * ERROR_HEADROOM;
                let thresholds = self.is_thermal().then(|| self.heat.window(window.start));
                let sides = estimates.sides(window.start, margin, thresholds);
                in_doubt = !((sides.above & high) | (sides.below & low));
            }
            if in_doubt & unvisited == 0 {
                return;
            }
            let offset = (in_doubt & unvisited).trailing_zeros();
            unvisited &= (u64::MAX << offset) << 1;
            self.update(window.start + offset as usize);
        }
    }

    /// At zero temperature, neurons that surely agree with their fields are skipped.
    #[inline(always)]
    fn next_to_update(&self, mut range: Range<usize>) -> Option<usize> {
        if self.is_thermal() {
            range.next()
        } else {
            self.network.first_in_doubt(&self.cache, &self.spins, range)
        }
    }

    #[inline(always)]
    fn update(&mut self, neuron: usize) {
        if self.any_clamped && self.clamped.get(neuron) {
            return;
        }
        let sign = if self.is_thermal() {
            self.thermal_sign(neuron)
        } else {
            self.network.sign(&self.cache, &self.spins, neuron)
        };
        let old = self.spins.get(neuron);
        // Nearly every neuron already agrees with its field, so that is tested first.
        if sign as i8 * old == 1 {
            return;
        }
        let new = self.settings.tie.next(sign, old);
        if new != old && !self.pinned().contains(&neuron) {
            self.set(neuron, new > 0, old);
        }
    }
}

/// This is compiled for each SIMD level, so that a network's kernels are inlined into the loop.
#[simd]
fn update_each<S: Simd, N: Network>(_: S, sweeper: &mut Sweeper<'_, N>, neurons: &[u32]) {
    for &neuron in neurons {
        sweeper.update(neuron as usize);
    }
}

/// Updates the neurons of a block that may change. It too is compiled for each SIMD level.
#[simd]
fn update_doubtful<S: Simd, N: Network>(
    _: S,
    sweeper: &mut Sweeper<'_, N>,
    mut block: Range<usize>,
) {
    while let Some(neuron) = sweeper.next_to_update(block.clone()) {
        sweeper.update(neuron);
        block.start = neuron + 1;
    }
}

/// Updates a block until its estimates are stale, and returns where it stopped. Like
/// [`update_each`], it is compiled for each SIMD level.
#[simd]
fn update_windows<S: Simd, N: Network>(
    _: S,
    sweeper: &mut Sweeper<'_, N>,
    block: Range<usize>,
) -> usize {
    let flips_before = sweeper.flips;
    for start in block.clone().step_by(64) {
        if sweeper.flips - flips_before > MANY_FLIPS {
            return start;
        }
        sweeper.update_window(start..block.end.min(start + 64));
    }
    block.end
}
