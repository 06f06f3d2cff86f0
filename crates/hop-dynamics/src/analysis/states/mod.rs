//! The whole state space of a small network: transitions, attractors and basins.
//!
//! A state's number is its string read in binary, so the first neuron is the highest bit.
//!
//! ```
//! use hop_core::{Hebb, Patterns};
//! use hop_dynamics::analysis::states::StateSpace;
//! use hop_dynamics::{Tie, Update};
//!
//! let network = Hebb::new(Patterns::new(["111".parse()?])?);
//! let space = StateSpace::new(&network, Update::Sync, Tie::Keep)?;
//! let census = space.attractors();
//! assert_eq!(census.count, 2);
//! assert_eq!(census.attractors[0].basin, 4);
//! # Ok::<(), hop_core::Error>(())
//! ```

mod parallel;
mod serial;

use hop_core::{Network, Result, Spins, State, check};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Tie, Update};

/// The most neurons whose states can be enumerated.
pub const MAX_ENUMERATED_NEURONS: usize = 24;

/// The most attractors that a [`Census`] lists.
const MAX_LISTED: usize = 1 << 16;

/// States in one task of the enumeration; each task builds one cache.
const WALK: usize = 1 << 12;

/// Every state of a network, with its energy and the neurons that would change.
#[derive(Debug, Clone)]
pub struct StateSpace {
    neurons: usize,
    update: Update,
    /// For each state, the bits that an update would flip.
    restless: Vec<u32>,
    energies: Vec<f64>,
}

/// A set of states that a run never leaves: a fixed point or a cycle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attractor {
    /// The numbers of its states; a synchronous cycle is in the order it is run.
    pub states: Vec<u32>,
    /// How many start states can reach it. Asynchronous basins may overlap.
    pub basin: u64,
    /// The lowest energy among its states.
    pub energy: f64,
}

/// The attractors of a network, by rising energy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Census {
    /// How many there are.
    pub count: usize,
    /// All of them up to 16 neurons; above that, as many of the lowest 65,536 as a fixed amount of work allows.
    pub attractors: Vec<Attractor>,
}

impl StateSpace {
    /// Visits every state, in an order that changes one neuron at a time.
    pub fn new(network: &impl Network, update: Update, tie: Tie) -> Result<Self> {
        let neurons = network.neurons();
        check::at_most("neurons for a list of all states", neurons, MAX_ENUMERATED_NEURONS)?;
        let mut restless = vec![0; 1 << neurons];
        let mut energies = vec![0.0; 1 << neurons];
        let walks = restless.par_chunks_mut(WALK).zip(energies.par_chunks_mut(WALK));
        walks.enumerate().for_each(|(walk, (restless, energies))| {
            let mut spins = Spins::from(state_numbered((walk * WALK) as u32, neurons));
            let mut cache = network.cache(&spins);
            for step in 0..restless.len() {
                if step > 0 {
                    let neuron = neurons - 1 - step.trailing_zeros() as usize;
                    let old = spins.get(neuron);
                    spins.set(neuron, old < 0);
                    network.shift(&mut cache, &spins, neuron, old);
                }
                let gray = step ^ (step >> 1);
                energies[gray] = network.energy(&cache, &spins);
                restless[gray] = (0..neurons).fold(0, |bits, neuron| {
                    let spin = spins.get(neuron);
                    bits << 1
                        | u32::from(tie.next(network.sign(&cache, &spins, neuron), spin) != spin)
                });
            }
        });
        Ok(Self { neurons, update, restless, energies })
    }

    /// The number of neurons.
    pub fn neurons(&self) -> usize {
        self.neurons
    }

    /// The kind of update that its transitions follow.
    pub fn update(&self) -> Update {
        self.update
    }

    /// The state with this number.
    pub fn state(&self, number: u32) -> State {
        state_numbered(number, self.neurons)
    }

    /// The energy of each state, by number.
    pub fn energies(&self) -> &[f64] {
        &self.energies
    }

    /// The states that one update can lead to, with their probabilities; none for a number out of range.
    ///
    /// An asynchronous update picks one neuron, each with the same probability.
    pub fn transitions(&self, number: u32) -> Vec<(u32, f64)> {
        let Some(&restless) = self.restless.get(number as usize) else { return Vec::new() };
        if self.update == Update::Sync {
            return vec![(number ^ restless, 1.0)];
        }
        let share = |picks: usize| picks as f64 / self.neurons as f64;
        let moves = (0..self.neurons)
            .rev()
            .filter(|bit| restless >> bit & 1 == 1)
            .map(|bit| (number ^ 1 << bit, share(1)));
        let idle = self.neurons - restless.count_ones() as usize;
        moves.chain((idle > 0).then(|| (number, share(idle)))).collect()
    }

    /// Finds the attractors and counts their basins.
    pub fn attractors(&self) -> Census {
        match self.update {
            Update::Async => serial::census(self),
            Update::Sync => parallel::census(self),
        }
    }

    /// Keeps the lowest [`MAX_LISTED`] items, in order of the energy of the state that each names.
    fn keep_lowest<T>(&self, items: &mut Vec<T>, state: impl Fn(&T) -> u32) {
        let order = |a: &T, b: &T| self.by_energy(state(a), state(b));
        if items.len() > MAX_LISTED {
            items.select_nth_unstable_by(MAX_LISTED, order);
            items.truncate(MAX_LISTED);
        }
        items.sort_unstable_by(order);
    }

    fn by_energy(&self, a: u32, b: u32) -> std::cmp::Ordering {
        self.energies[a as usize].total_cmp(&self.energies[b as usize]).then(a.cmp(&b))
    }
}

fn state_numbered(number: u32, neurons: usize) -> State {
    State::from_words(vec![u64::from(number).reverse_bits() >> (64 - neurons.max(1))], neurons)
}
