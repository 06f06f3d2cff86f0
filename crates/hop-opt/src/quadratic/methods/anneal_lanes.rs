//! Annealing with one replica in each SIMD lane, for sparse or small networks with larger weights.

use std::borrow::Cow;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use hop_core::{Random, Result, Sparse, State};

use super::anneal::{Annealing, Chains, Cooling, high_lanes, permute_lanes};
use super::engine::{Engine, Replicas, Tuning};
use crate::quadratic::layout::aligned::Aligned;
use crate::quadratic::layout::lane::{Lane, MOST_LANES, Mask};
use crate::quadratic::layout::scale::Scale;
use crate::quadratic::layout::wiring::{Fate, Link, Wiring};
use crate::quadratic::thermal::thresholds::Thresholds;

/// Up to this many neighbours, adding zeros to their fields is cheaper than a branch that cannot
/// be predicted.
const MOST_LINKS_WITHOUT_A_BRANCH: usize = 8;

/// A network shrinks once this share of its neurons is frozen. Shrinking costs about a sweep.
const LEAST_FROZEN_SHARE: f64 = 0.2;

/// Each batch keeps its own copy of a network that has shrunk, so one with more links than this,
/// some 10 MB of them, never does.
const MOST_LINKS_TO_SHRINK: usize = 1 << 20;

pub(super) struct LaneAnnealer<T> {
    wiring: Wiring<T>,
    /// The energy when every neuron is low.
    energy_when_low: f64,
    unit: f64,
    tuning: Tuning,
    cooling: Cooling,
    level: Level,
}

impl<T: Lane> LaneAnnealer<T> {
    pub(super) fn new(network: &Sparse, scale: Scale, cooling: Cooling, level: Level) -> Self {
        let wiring = Wiring::<T>::new(network, scale);
        let fields: f64 = wiring.fields_when_low.iter().map(|&field| field.into()).sum();
        Self {
            wiring,
            energy_when_low: (scale.unit * fields + network.biases().sum()) / 2.0,
            unit: scale.unit,
            tuning: Tuning::for_lanes(network),
            cooling,
            level,
        }
    }

    /// A chain in each lane, from the given states or else from random ones.
    pub(super) fn chains(&self, starts: &[State], random: &mut Random) -> LaneChains<'_, T> {
        let neurons = self.wiring.neurons();
        let mut chains = LaneChains {
            engine: self,
            wiring: Cow::Borrowed(&self.wiring),
            energy_when_low: self.energy_when_low,
            held_high: State::low(neurons),
            is_free: State::low(neurons).inverse(),
            spins: Aligned::zeros(neurons * T::COUNT),
            fields: Aligned::zeros(neurons * T::COUNT),
        };
        dispatch!(self.level, simd => set_spins(simd, &mut chains, starts, random));
        chains
    }
}

impl<T: Lane> Engine for LaneAnnealer<T> {
    fn replicas(&self) -> usize {
        T::COUNT
    }

    fn start(&self, starts: &[State], random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let chains = self.chains(starts, random);
        Ok(Box::new(Annealing::new(chains, &self.cooling, random)))
    }

    fn tuning(&self) -> Tuning {
        self.tuning
    }
}

/// A vector of spins and one of fields for each free neuron. A chain is one lane of them all.
pub(super) struct LaneChains<'a, T: Lane> {
    engine: &'a LaneAnnealer<T>,
    /// The network of the neurons that are still free.
    wiring: Cow<'a, Wiring<T>>,
    /// The energy when every free neuron is low.
    energy_when_low: f64,
    /// These two have a bit for each neuron of the whole network.
    is_free: State,
    held_high: State,
    spins: Aligned<T>,
    fields: Aligned<T>,
}

impl<T: Lane> Chains<T> for LaneChains<'_, T> {
    /// A cold sweep of the lanes costs nearly as much as a hot one, so there are few.
    const QUENCH_SWEEPS: usize = 2;

    fn sweep(&mut self, thresholds: &mut impl Thresholds<T>) {
        dispatch!(self.engine.level, simd => sweep(simd, self, thresholds));
    }

    fn energies(&self) -> Vec<f64> {
        dispatch!(self.engine.level, simd => energies(simd, self))
    }

    fn state(&self, chain: usize) -> State {
        let spins = self.spins[chain..].iter().step_by(T::COUNT);
        let mut state = self.held_high.clone();
        for (neuron, &spin) in self.is_free.ones().zip(spins) {
            state.set(neuron, spin > T::default());
        }
        state
    }

    fn copy_chains(&mut self, parents: &[usize]) {
        let length = self.wiring.neurons() * T::COUNT;
        for vectors in [&mut self.spins, &mut self.fields] {
            dispatch!(self.engine.level, simd => permute_lanes(simd, &mut vectors[..length], parents));
        }
    }

    fn hold_frozen(&mut self, least_field: f64) {
        if self.wiring.link_count() > MOST_LINKS_TO_SHRINK {
            return;
        }
        let least_field = T::at_most(least_field as f32);
        let fates = dispatch!(self.engine.level, simd => fates(simd, self, least_field));
        let frozen = fates.iter().filter(|&&fate| fate != Fate::Free).count();
        if frozen as f64 <= LEAST_FROZEN_SHARE * fates.len() as f64 {
            return;
        }
        let energy = self.energies()[0];
        let mut free = 0;
        for (place, neuron) in self.is_free.clone().ones().enumerate() {
            if fates[place] == Fate::Free {
                let vector = place * T::COUNT..(place + 1) * T::COUNT;
                self.spins.copy_within(vector.clone(), free * T::COUNT);
                self.fields.copy_within(vector, free * T::COUNT);
                free += 1;
            } else {
                self.is_free.set(neuron, false);
                self.held_high.set(neuron, fates[place] == Fate::HeldHigh);
            }
        }
        self.wiring = Cow::Owned(self.wiring.shrunk(&fates));
        self.energy_when_low += energy - self.energies()[0];
    }
}

/// A neuron is held if its field is past `least_field`, on the side of its spin, in every chain.
#[simd]
fn fates<S: Simd, T: Lane>(simd: S, chains: &LaneChains<'_, T>, least_field: T) -> Vec<Fate> {
    let zero = T::Vector::<S>::splat(simd, T::default());
    let least_field = T::Vector::<S>::splat(simd, least_field);
    let neurons = chains.spins.chunks_exact(T::COUNT).zip(chains.fields.chunks_exact(T::COUNT));
    let mut fates = vec![Fate::Free; chains.wiring.neurons()];
    for ((spins, fields), fate) in neurons.zip(&mut fates) {
        let spins = T::load(simd, spins);
        let is_firm = (T::load(simd, fields) * spins).simd_gt(least_field);
        let is_high = spins.simd_gt(zero);
        if (is_firm & is_high).all_true() {
            *fate = Fate::HeldHigh;
        } else if (is_firm & !is_high).all_true() {
            *fate = Fate::HeldLow;
        }
    }
    fates
}

/// Starts with every neuron low, and raises each in the lanes where it starts high.
#[simd]
fn set_spins<S: Simd, T: Lane>(
    simd: S,
    chains: &mut LaneChains<'_, T>,
    starts: &[State],
    random: &mut Random,
) {
    let wiring = &*chains.wiring;
    let fields = &mut *chains.fields;
    for (vector, &field) in fields.chunks_exact_mut(T::COUNT).zip(&wiring.fields_when_low) {
        vector.fill(field);
    }

    let one = T::Vector::<S>::splat(simd, T::from(1));
    let zero = T::Vector::<S>::splat(simd, T::default());
    let neurons = chains.spins.chunks_exact_mut(T::COUNT).zip(wiring.links_by_neuron());
    for (neuron, (spins, links)) in neurons.enumerate() {
        let high_lanes = high_lanes(starts, neuron, random);
        let is_high = Mask::<T, S>::from_bitmask(simd, high_lanes);
        is_high.select(one, zero - one).store_slice(spins);
        update_fields::<S, T>(simd, fields, links, is_high.select(one, zero));
    }
}

#[simd]
fn sweep<S: Simd, T: Lane>(
    simd: S,
    chains: &mut LaneChains<'_, T>,
    thresholds: &mut impl Thresholds<T>,
) {
    let fields = &mut *chains.fields;
    let zero = T::Vector::<S>::splat(simd, T::default());
    let neurons = chains.spins.chunks_exact_mut(T::COUNT).zip(chains.wiring.links_by_neuron());
    for (neuron, (spins, links)) in neurons.enumerate() {
        let old_spins = T::load(simd, spins);
        let field = T::load(simd, &fields[neuron * T::COUNT..]);
        let flips = (field * old_spins).simd_le(thresholds.draw(simd));
        // `|` tests both sides with one branch.
        if (links.len() <= MOST_LINKS_WITHOUT_A_BRANCH) | flips.any_true() {
            let directions = flips.select(zero - old_spins, zero);
            (old_spins + directions + directions).store_slice(spins);
            update_fields::<S, T>(simd, fields, links, directions);
        }
    }
}

/// Tells a neuron's neighbours of its move in each lane: 1 for a rise, -1 for a fall, or 0.
#[inline(always)]
fn update_fields<S: Simd, T: Lane>(
    simd: S,
    fields: &mut [T],
    links: &[Link<T>],
    directions: T::Vector<S>,
) {
    for link in links {
        let start = link.neighbour as usize * T::COUNT;
        let field = &mut fields[start..start + T::COUNT];
        let change = T::Vector::<S>::splat(simd, link.doubled_weight) * directions;
        (T::load(simd, field) + change).store_slice(field);
    }
}

/// Raising neurons from low lowers the energy by the sum of their fields before and after.
#[simd]
fn energies<S: Simd, T: Lane>(_: S, chains: &LaneChains<'_, T>) -> Vec<f64> {
    let neurons = chains.spins.chunks_exact(T::COUNT).zip(chains.fields.chunks_exact(T::COUNT));
    let mut sums = [0.0; MOST_LANES];
    for ((spins, fields), &field_when_low) in neurons.zip(&chains.wiring.fields_when_low) {
        for lane in 0..T::COUNT {
            let both_fields = fields[lane].into() + field_when_low.into();
            sums[lane] += (spins[lane].into() + 1.0) * both_fields;
        }
    }
    let energy = |sum: &f64| chains.energy_when_low - sum * chains.engine.unit / 2.0;
    sums[..T::COUNT].iter().map(energy).collect()
}
