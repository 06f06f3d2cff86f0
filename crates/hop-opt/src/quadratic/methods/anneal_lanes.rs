//! Annealing with one replica in each SIMD lane, for sparse or small networks with larger weights.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use hop_core::{Network, Random, Result, Sparse, State};

use super::anneal::{Annealing, Chains, Cooling, high_lanes, permute_lanes};
use super::engine::{Engine, Replicas, Tuning};
use crate::quadratic::layout::aligned::Aligned;
use crate::quadratic::layout::lane::{Lane, MOST_LANES, Mask};
use crate::quadratic::layout::scale::Scale;
use crate::quadratic::thermal::thresholds::Thresholds;

/// Up to this many neighbours, adding zeros to their fields is cheaper than a branch that cannot
/// be predicted.
const MOST_LINKS_WITHOUT_A_BRANCH: usize = 8;

/// A weight, seen from one of its ends.
#[derive(Clone, Copy)]
struct Link<T> {
    neighbour: u32,
    /// What a rise adds to the neighbour's field.
    doubled_weight: T,
}

pub(super) struct LaneAnnealer<T> {
    /// Where each neuron's links start, and then where the last neuron's end.
    link_starts: Vec<usize>,
    links: Vec<Link<T>>,
    /// In units.
    biases: Vec<f64>,
    fields_when_low: Vec<T>,
    unit: f64,
    tuning: Tuning,
    cooling: Cooling,
    level: Level,
}

impl<T: Lane> LaneAnnealer<T> {
    pub(super) fn new(network: &Sparse, scale: Scale, cooling: Cooling, level: Level) -> Self {
        let link = |(neighbour, weight): (usize, f64)| Link {
            neighbour: neighbour as u32,
            doubled_weight: T::nearest(2.0 * weight / scale.unit),
        };
        let mut link_starts = vec![0];
        let mut links = Vec::with_capacity(2 * network.pair_count());
        for neuron in 0..network.neurons() {
            links.extend(network.neighbours(neuron).map(link));
            link_starts.push(links.len());
        }
        Self {
            link_starts,
            links,
            biases: network.biases().iter().map(|bias| bias / scale.unit).collect(),
            fields_when_low: scale.fields_when_low(network),
            unit: scale.unit,
            tuning: Tuning::for_lanes(network),
            cooling,
            level,
        }
    }

    /// A chain in each lane, from the given states or else from random ones.
    pub(super) fn chains(&self, starts: &[State], random: &mut Random) -> LaneChains<'_, T> {
        let length = self.biases.len() * T::COUNT;
        let mut chains = LaneChains {
            engine: self,
            spins: Aligned::zeros(length),
            fields: Aligned::zeros(length),
        };
        dispatch!(self.level, simd => set_spins(simd, &mut chains, starts, random));
        chains
    }

    /// The links of each neuron in turn.
    #[inline(always)]
    fn links_by_neuron(&self) -> impl Iterator<Item = &[Link<T>]> {
        let links = self.links.as_slice();
        self.link_starts.windows(2).map(move |ends| &links[ends[0]..ends[1]])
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

/// A vector of spins and one of fields for each neuron. A chain is one lane of them all.
pub(super) struct LaneChains<'a, T> {
    engine: &'a LaneAnnealer<T>,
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
        spins.map(|&spin| spin > T::default()).collect()
    }

    fn copy_chains(&mut self, parents: &[usize]) {
        dispatch!(self.engine.level, simd => permute_lanes(simd, &mut self.spins, parents));
        dispatch!(self.engine.level, simd => permute_lanes(simd, &mut self.fields, parents));
    }
}

/// Starts with every neuron low, and raises each in the lanes where it starts high.
#[simd]
fn set_spins<S: Simd, T: Lane>(
    simd: S,
    chains: &mut LaneChains<'_, T>,
    starts: &[State],
    random: &mut Random,
) {
    let engine = chains.engine;
    let fields = &mut *chains.fields;
    for (vector, &field) in fields.chunks_exact_mut(T::COUNT).zip(&engine.fields_when_low) {
        vector.fill(field);
    }

    let one = T::Vector::<S>::splat(simd, T::from(1));
    let zero = T::Vector::<S>::splat(simd, T::default());
    let neurons = chains.spins.chunks_exact_mut(T::COUNT).zip(engine.links_by_neuron());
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
    let neurons = chains.spins.chunks_exact_mut(T::COUNT).zip(chains.engine.links_by_neuron());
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

#[simd]
fn energies<S: Simd, T: Lane>(_: S, chains: &LaneChains<'_, T>) -> Vec<f64> {
    let engine = chains.engine;
    let neurons = chains.spins.chunks_exact(T::COUNT).zip(chains.fields.chunks_exact(T::COUNT));
    let mut sums = [0.0; MOST_LANES];
    for ((spins, fields), &bias) in neurons.zip(&engine.biases) {
        for lane in 0..T::COUNT {
            sums[lane] += spins[lane].into() * (fields[lane].into() + bias);
        }
    }
    sums[..T::COUNT].iter().map(|sum| -sum * engine.unit / 2.0).collect()
}
