//! The energy and the unstable neurons of every state.

use std::cmp::Ordering;

use hop_core::{Landscape, Network, NetworkJob, Observer, Result, Spins, State, TaskCounter};
use rayon::prelude::*;

use crate::settings::Tie;

/// The most attractors that are listed: as many as 16 neurons can have.
const MAX_LISTED: usize = 1 << 16;

/// The states in one parallel task. They are enough to repay the cache that each task builds.
const STATES_PER_TASK: usize = 1 << 12;

/// What is known of each state, by its number.
#[derive(Debug, Clone)]
pub(super) struct Table {
    pub(super) neurons: usize,
    /// The bits of the state's number that an update would flip.
    pub(super) unstable: Vec<u32>,
    pub(super) energies: Vec<f64>,
}

impl Table {
    /// The number of states.
    pub(super) fn states(&self) -> usize {
        self.energies.len()
    }

    /// The state of least energy among some, of which there is at least one.
    pub(super) fn lowest(&self, states: impl IntoIterator<Item = u32>) -> u32 {
        let lowest = states.into_iter().min_by(|&a, &b| self.by_energy(a, b));
        lowest.expect("an attractor has at least one state")
    }

    /// Keeps the lowest [`MAX_LISTED`] items, in order of the energy of the state that each names.
    pub(super) fn keep_lowest<T>(&self, items: &mut Vec<T>, state_of: impl Fn(&T) -> u32) {
        let order = |a: &T, b: &T| self.by_energy(state_of(a), state_of(b));
        if items.len() > MAX_LISTED {
            items.select_nth_unstable_by(MAX_LISTED, order);
            items.truncate(MAX_LISTED);
        }
        items.sort_unstable_by(order);
    }

    fn by_energy(&self, a: u32, b: u32) -> Ordering {
        self.energies[a as usize].total_cmp(&self.energies[b as usize]).then(a.cmp(&b))
    }
}

/// The job that fills a [`Table`].
pub(super) struct Tabulate<'a> {
    pub(super) tie: Tie,
    pub(super) observer: Observer<'a>,
}

impl NetworkJob for Tabulate<'_> {
    type Output = Result<Table>;

    fn run<N: Network>(self, network: &N) -> Result<Table> {
        let neurons = network.neurons();
        let mut unstable = vec![0; 1 << neurons];
        if let Some(landscape) = network.landscape(self.observer)? {
            unstable.par_iter_mut().enumerate().for_each(|(state, unstable)| {
                *unstable = self.unstable_in(&landscape, neurons, state);
            });
            return Ok(Table { neurons, unstable, energies: landscape.into_energies() });
        }
        let mut energies = vec![0.0; 1 << neurons];
        let counter = TaskCounter::new(energies.len().div_ceil(STATES_PER_TASK), self.observer);
        unstable
            .par_chunks_mut(STATES_PER_TASK)
            .zip(energies.par_chunks_mut(STATES_PER_TASK))
            .enumerate()
            .try_for_each(|(task, (unstable, energies))| {
                self.fill(network, task * STATES_PER_TASK, unstable, energies);
                counter.finish_task()
            })?;
        Ok(Table { neurons, unstable, energies })
    }
}

impl Tabulate<'_> {
    /// Visits the states from `first` on in the order of a Gray code, which flips one neuron a step.
    fn fill(
        &self,
        network: &impl Network,
        first: usize,
        unstable: &mut [u32],
        energies: &mut [f64],
    ) {
        let neurons = network.neurons();
        let mut spins = Spins::from(state_numbered(first as u32, neurons));
        let mut cache = network.cache(&spins);
        for step in 0..energies.len() {
            if step > 0 {
                let neuron = neurons - 1 - step.trailing_zeros() as usize;
                let old = spins.get(neuron);
                spins.set(neuron, old < 0);
                network.shift(&mut cache, &spins, neuron, old);
            }
            let offset = step ^ (step >> 1);
            energies[offset] = network.energy(&cache, &spins);
            unstable[offset] = self.unstable_bits(network, &cache, &spins);
        }
    }

    fn unstable_in(&self, landscape: &Landscape, neurons: usize, state: usize) -> u32 {
        let mut bits = 0;
        for bit in 0..neurons {
            let spin = 2 * ((state >> bit) & 1) as i8 - 1;
            let next = landscape.sign(state, bit).map_or(spin, |sign| self.tie.next(sign, spin));
            bits |= u32::from(next != spin) << bit;
        }
        bits
    }

    fn unstable_bits<N: Network>(&self, network: &N, cache: &N::Cache, spins: &Spins) -> u32 {
        let neurons = network.neurons();
        let mut bits = 0;
        for neuron in 0..neurons {
            let spin = spins.get(neuron);
            let next = self.tie.next(network.sign(cache, spins, neuron), spin);
            bits = (bits << 1) | u32::from(next != spin);
        }
        for neuron in network.pinned(cache, spins) {
            bits &= !(1 << (neurons - 1 - neuron));
        }
        bits
    }
}

/// The state whose string, read in binary, is this number.
pub(super) fn state_numbered(number: u32, neurons: usize) -> State {
    let first_neuron_lowest = u64::from(number).reverse_bits() >> (64 - neurons.max(1));
    State::from_words(vec![first_neuron_lowest], neurons)
}
