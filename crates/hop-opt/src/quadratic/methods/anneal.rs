//! The stochastic network: what its layouts, in lanes and on rows, have in common.

use fearless_simd::{Level, Simd, prelude::*, u8x64};
use fearless_simd_macros::simd;
use hop_core::{Random, Result, Sparse, State};
use hop_dynamics::Stop;

use super::engine::{Replicas, Stage};
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::scale::Scale;
use crate::quadratic::thermal::heat_bath::HeatBath;
use crate::quadratic::thermal::metropolis::{Metropolis, Variates};
use crate::quadratic::thermal::population::Population;
use crate::quadratic::thermal::schedule::Schedule;
use crate::quadratic::thermal::thresholds::Thresholds;

/// However short the run, a neuron is frozen only by a field of this many half-temperatures. Weaker
/// ones still flip with a cluster of their neighbours.
const LEAST_FIRMNESS: f64 = 4.0;

/// The spins and fields of one or more Markov chains.
pub(super) trait Chains<T: Lane> {
    /// The sweeps at zero temperature that end an anneal.
    const QUENCH_SWEEPS: usize;

    /// Visits the neurons in order, and flips each whose spin times field is at most its threshold.
    fn sweep(&mut self, thresholds: &mut impl Thresholds<T>);

    fn energies(&self) -> Vec<f64>;

    fn state(&self, chain: usize) -> State;

    /// Makes each chain a copy of its parent. A lone chain is its own.
    fn copy_chains(&mut self, _parents: &[usize]) {}

    /// May stop visiting the neurons that every chain holds the same way, with a larger field than this.
    fn hold_frozen(&mut self, _least_field: f64) {}
}

/// What all the anneals of one network share.
#[derive(Clone)]
pub(super) struct Cooling {
    pub(super) schedule: Schedule,
    variates: Variates,
    level: Level,
}

impl Cooling {
    pub(super) fn new(network: &Sparse, scale: Scale, level: Level) -> Result<Self> {
        // The temperatures belong to the network, so they do not depend on the caller's seed.
        let mut random = Random::new(0);
        let schedule = Schedule::new(network, scale, &mut random)?;
        let variates = Variates::new();
        Ok(Self { schedule, variates, level })
    }
}

/// Chains with their sources of thresholds: the table for the method's own schedule, and the heat
/// bath for temperatures that are given.
pub(super) struct Annealing<'a, T, C> {
    chains: C,
    cooling: &'a Cooling,
    metropolis: Metropolis<T>,
    heat_bath: HeatBath,
    population: Population,
    sweeps: u64,
}

impl<'a, T: Lane, C: Chains<T>> Annealing<'a, T, C> {
    pub(super) fn new(chains: C, cooling: &'a Cooling, random: &mut Random) -> Self {
        let metropolis = Metropolis::new(&cooling.variates, random);
        let heat_bath = HeatBath::new(random);
        let population = Population::new(random.task(0));
        Self { chains, cooling, metropolis, heat_bath, population, sweeps: 0 }
    }

    fn select(&mut self, fraction: f64) {
        let temperature = self.cooling.schedule.temperature(fraction);
        if let Some(parents) =
            self.population.select(fraction, temperature, || self.chains.energies())
        {
            self.chains.copy_chains(&parents);
            self.hold_frozen(fraction);
        }
    }

    /// Sets aside the neurons that would hardly flip in the rest of the run. Under stiff penalties
    /// none is safe to, since one neighbour's flip frees the firmest.
    fn hold_frozen(&mut self, fraction: f64) {
        let schedule = &self.cooling.schedule;
        if schedule.is_stiff {
            return;
        }
        // A field of this many half-temperatures is overcome about once in the whole run.
        let firmness = (self.sweeps as f64 / fraction).ln().max(LEAST_FIRMNESS);
        self.chains.hold_frozen(firmness * schedule.half_temperature(fraction));
    }
}

impl<T: Lane, C: Chains<T>> Replicas for Annealing<'_, T, C> {
    fn sweep(&mut self, stage: Stage<'_>) -> Option<Stop> {
        self.sweeps += 1;
        if stage.selects {
            self.select(stage.fraction);
        }
        let schedule = &self.cooling.schedule;
        if let Some(temperatures) = stage.temperatures {
            self.heat_bath.set_temperatures(temperatures, schedule.unit);
            self.chains.sweep(&mut self.heat_bath);
        } else {
            let half_temperature = schedule.half_temperature(stage.fraction);
            self.metropolis.set_half_temperature(self.cooling.level, half_temperature);
            self.chains.sweep(&mut self.metropolis);
        }
        None
    }

    fn quench(&mut self) {
        self.metropolis.set_half_temperature(self.cooling.level, 0.0);
        for _ in 0..C::QUENCH_SWEEPS {
            self.chains.sweep(&mut self.metropolis);
        }
    }

    fn energies(&self) -> Vec<f64> {
        self.chains.energies()
    }

    fn state(&self, replica: usize) -> State {
        self.chains.state(replica)
    }
}

/// A bit for each lane, which is set if this neuron starts high there. With no starts, it is random.
#[inline(always)]
pub(super) fn high_lanes(starts: &[State], neuron: usize, random: &mut Random) -> u64 {
    if starts.is_empty() {
        return random.bits();
    }
    let mut bits = 0;
    for (lane, start) in starts.iter().enumerate() {
        bits |= u64::from(start.get(neuron)) << lane;
    }
    bits
}

/// Gives each lane of each vector the value of its parent lane.
#[simd]
pub(super) fn permute_lanes<S: Simd, T: Lane>(simd: S, vectors: &mut [T], parents: &[usize]) {
    let size = size_of::<T>();
    let sources = u8x64::from_fn(simd, |byte| (parents[byte / size] * size + byte % size) as u8);
    for vector in vectors.chunks_exact_mut(T::COUNT) {
        let bytes = T::load(simd, vector).to_bytes().swizzle_dyn(sources);
        T::Vector::<S>::from_bytes(bytes).store_slice(vector);
    }
}
