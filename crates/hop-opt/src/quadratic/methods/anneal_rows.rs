//! Annealing of one replica on full rows of weights, for large dense networks.

use std::sync::Arc;

use fearless_simd::{Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use hop_core::{Network, Random, Result, State};

use super::anneal::{Annealing, Chains, Cooling};
use super::engine::{Engine, Replicas, Tuning, first_or_random};
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::rows::{Replica, Rows, is_dense};
use crate::quadratic::thermal::thresholds::Thresholds;

/// The longest run has this many sweeps for each neuron. Restarts then pay better.
const MOST_SWEEPS_PER_NEURON: u64 = 2;

pub(super) struct RowAnnealer<T> {
    rows: Arc<Rows<T>>,
    cooling: Cooling,
}

impl<T: Lane> RowAnnealer<T> {
    pub(super) fn new(rows: Arc<Rows<T>>, cooling: Cooling) -> Self {
        Self { rows, cooling }
    }
}

impl<T: Lane> Engine for RowAnnealer<T> {
    fn start(&self, starts: &[State], random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let start = first_or_random(starts, self.rows.network.neurons(), random);
        let chains = self.rows.replica(&start);
        Ok(Box::new(Annealing::new(chains, &self.cooling, random)))
    }

    fn tuning(&self) -> Tuning {
        let neurons = self.rows.network.neurons();
        let longest_run = MOST_SWEEPS_PER_NEURON * neurons as u64;
        Tuning::for_one_replica(neurons, is_dense(&self.rows.network), longest_run)
    }
}

impl<T: Lane> Chains<T> for Replica<'_, T> {
    /// A cold sweep costs little here, because only a flip reads any weights.
    const QUENCH_SWEEPS: usize = 6;

    fn sweep(&mut self, thresholds: &mut impl Thresholds<T>) {
        dispatch!(self.rows.level, simd => sweep(simd, self, thresholds));
    }

    fn energies(&self) -> Vec<f64> {
        vec![self.energy()]
    }

    fn state(&self, _: usize) -> State {
        Replica::state(self)
    }
}

/// Tests a vector of neurons at once. After a flip, those behind it are tested again with their new
/// fields, so the result is that of visiting them one by one.
#[simd]
fn sweep<S: Simd, T: Lane>(
    simd: S,
    replica: &mut Replica<'_, T>,
    thresholds: &mut impl Thresholds<T>,
) {
    let neurons = replica.rows.network.neurons();
    for first in (0..neurons).step_by(T::COUNT) {
        let limits = thresholds.draw(simd);
        let used_lanes = (neurons - first).min(T::COUNT);
        let mut first_unvisited = 0;
        loop {
            let spins = T::load(simd, &replica.spins[first..]);
            let fields = T::load(simd, &replica.fields[first..]);
            let flips = (fields * spins).simd_le(limits);
            let next = T::first_set(simd, flips, first_unvisited);
            let Some(lane) = next.filter(|&lane| lane < used_lanes) else { break };
            replica.flip(simd, first + lane);
            first_unvisited = lane + 1;
        }
    }
}
