//! One replica that moves by its cheapest flip, even uphill: what tabu search and basin hopping share.
//!
//! A flip's cost is the neuron's spin times its field, which is half the energy that the flip adds.

use fearless_simd::{Simd, prelude::*};
use hop_core::{Network, Random, Sparse, State};

use crate::quadratic::layout::aligned::Aligned;
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::rows::{Replica, Rows, suits_rows};

/// Choosing a flip costs this many visits to a vector, beyond those that it scans.
const VISITS_TO_CHOOSE: usize = 40;

/// A sweep of the lanes skips many links, so it does the work of a visit for this many of them.
const LINKS_PER_VISIT_IN_LANES: usize = 3;

/// A sweep on rows does the work of a visit for this many links, most of which it never reads.
const LINKS_PER_VISIT_ON_ROWS: usize = 64;

/// A walker's sweep is this many visits to a vector: about the work of a sweep of annealing.
pub(super) fn visits_per_sweep(network: &Sparse) -> usize {
    let links_per_visit =
        if suits_rows(network) { LINKS_PER_VISIT_ON_ROWS } else { LINKS_PER_VISIT_IN_LANES };
    network.neurons() + 2 * network.pair_count() / links_per_visit
}

/// About how many visits it takes to choose a flip and make it.
pub(super) fn visits_per_step<T: Lane>(rows: &Rows<T>) -> usize {
    VISITS_TO_CHOOSE + 2 * rows.visits_per_flip()
}

/// A neuron, and the cost of flipping it in units.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Flip {
    pub(super) neuron: usize,
    pub(super) cost: f64,
}

pub(super) struct Walker<'a, T> {
    pub(super) replica: Replica<'a, T>,
    pub(super) state: State,
    /// The sum of the costs of all flips so far.
    pub(super) height: f64,
    pub(super) random: Random,
    /// The least cost that each neuron is taken to have: [`Lane::HIGHEST`] if it may not flip.
    locks: Aligned<T>,
    /// The visits that are left of the present sweep. An overrun is charged to the next.
    visits_left: isize,
    visits_per_sweep: usize,
    start_energy: f64,
    pub(super) best: State,
    pub(super) best_height: f64,
}

impl<'a, T: Lane> Walker<'a, T> {
    pub(super) fn new(rows: &'a Rows<T>, start: State, random: Random) -> Self {
        let replica = rows.replica(&start);
        let mut locks = Aligned::zeros(replica.spins.len());
        locks.fill(T::HIGHEST);
        locks[..start.len()].fill(T::LOWEST);
        Self {
            start_energy: replica.energy(),
            replica,
            best: start.clone(),
            best_height: 0.0,
            state: start,
            height: 0.0,
            random,
            locks,
            visits_left: 0,
            visits_per_sweep: visits_per_sweep(&rows.network),
        }
    }

    pub(super) fn begin_sweep(&mut self) {
        self.visits_left += self.visits_per_sweep as isize;
    }

    pub(super) fn is_sweep_over(&self) -> bool {
        self.visits_left <= 0
    }

    pub(super) fn neurons(&self) -> usize {
        self.state.len()
    }

    /// The number of vectors that hold the neurons.
    pub(super) fn vectors(&self) -> usize {
        self.locks.len() / T::COUNT
    }

    #[inline(always)]
    pub(super) fn cost(&self, neuron: usize) -> f64 {
        self.replica.spins[neuron].into() * self.replica.fields[neuron].into()
    }

    #[inline(always)]
    pub(super) fn flip<S: Simd>(&mut self, simd: S, neuron: usize) {
        self.height += self.cost(neuron);
        self.state.set(neuron, !self.state.get(neuron));
        self.replica.flip(simd, neuron);
        self.visits_left -= self.replica.rows.visits_per_flip() as isize;
    }

    /// Takes every flip that lowers the energy, in a few sweeps over the neurons.
    #[inline(always)]
    pub(super) fn descend<S: Simd>(&mut self, simd: S) {
        for _ in 0..DESCENT_SWEEPS {
            for neuron in 0..self.neurons() {
                if self.cost(neuron) < 0.0 {
                    self.flip(simd, neuron);
                }
            }
        }
        self.note_if_best();
    }

    #[inline(always)]
    pub(super) fn lock(&mut self, neuron: usize) {
        self.locks[neuron] = T::HIGHEST;
    }

    #[inline(always)]
    pub(super) fn unlock(&mut self, neuron: usize) {
        self.locks[neuron] = T::LOWEST;
    }

    /// Keeps the present state if none so far is better. So the best state drifts along a plateau.
    #[inline(always)]
    pub(super) fn note_if_best(&mut self) {
        if self.height <= self.best_height {
            self.best_height = self.height;
            self.best.clone_from(&self.state);
        }
    }

    pub(super) fn best_energy(&self) -> f64 {
        self.start_energy + 2.0 * self.replica.rows.scale.unit * self.best_height
    }

    /// The cheapest flip of an unlocked neuron, in the `count` vectors whose numbers `vector_at`
    /// gives. Ties are broken at random.
    #[inline(always)]
    pub(super) fn cheapest<S: Simd>(
        &mut self,
        simd: S,
        count: usize,
        vector_at: impl Fn(usize) -> usize,
    ) -> Option<Flip> {
        self.visits_left -= (VISITS_TO_CHOOSE + count) as isize;
        let noise = self.random.bits();
        let costs =
            Costs { spins: &self.replica.spins, fields: &self.replica.fields, locks: &self.locks };
        // Two running minima, so that no comparison waits for the last.
        let mut least = [T::Vector::<S>::splat(simd, T::HIGHEST); 2];
        for index in 0..count {
            least = [least[1], least[0].min(costs.of(simd, vector_at(index)))];
        }
        let cost = least[0].min(least[1]).reduce_min();
        if cost == T::HIGHEST {
            return None;
        }

        let wanted = T::Vector::<S>::splat(simd, cost);
        let mut index = (((noise >> u32::BITS) * count as u64) >> u32::BITS) as usize;
        loop {
            let vector = vector_at(index);
            let is_cheapest = costs.of(simd, vector).simd_eq(wanted);
            if is_cheapest.any_true() {
                let lane = T::first_set(simd, is_cheapest, noise as usize % T::COUNT)
                    .or(T::first_set(simd, is_cheapest, 0))
                    .expect("a lane is set");
                let neuron = vector * T::COUNT + lane;
                return Some(Flip { neuron, cost: cost.into() });
            }
            index = if index + 1 < count { index + 1 } else { 0 };
        }
    }
}

/// The sweeps of a walker's first descent. Later ones would flip few neurons.
const DESCENT_SWEEPS: usize = 4;

struct Costs<'a, T> {
    spins: &'a [T],
    fields: &'a [T],
    locks: &'a [T],
}

impl<T: Lane> Costs<'_, T> {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, vector: usize) -> T::Vector<S> {
        let first = vector * T::COUNT;
        let costs = T::load(simd, &self.spins[first..]) * T::load(simd, &self.fields[first..]);
        costs.max(T::load(simd, &self.locks[first..]))
    }
}
