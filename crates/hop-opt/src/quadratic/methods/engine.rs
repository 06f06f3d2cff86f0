//! What every method implements.

use hop_core::{Network, Random, Result, Sparse, State};
use hop_dynamics::Stop;

use super::walker::{visits_per_step, visits_per_sweep};
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::rows::{Rows, suits_rows};

/// A method that has been prepared for one network.
pub(crate) trait Engine: Send + Sync {
    /// How many replicas run in step, as one batch.
    fn replicas(&self) -> usize {
        1
    }

    /// A new batch. `starts` is empty for random states, or else holds the states of the first
    /// replicas.
    fn start(&self, starts: &[State], random: &mut Random) -> Result<Box<dyn Replicas + '_>>;

    fn tuning(&self) -> Tuning;
}

/// A batch of copies of the network that run in step.
pub(crate) trait Replicas {
    /// Updates each neuron once, and says so if nothing can change any more.
    fn sweep(&mut self, stage: Stage<'_>) -> Option<Stop>;

    /// Lets the replicas fall towards nearby minima, if the method has a quick way to.
    fn quench(&mut self) {}

    /// Each replica's energy, as exactly as the method's numbers allow.
    fn energies(&self) -> Vec<f64>;

    fn state(&self, replica: usize) -> State;
}

/// The conditions of one sweep.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stage<'a> {
    /// How much of the run is done, from 0 to 1.
    pub(crate) fraction: f64,
    /// Each replica's temperature in the model's units, in place of the method's own schedule. A
    /// short list is repeated. Only annealing is given any.
    pub(crate) temperatures: Option<&'a [f64]>,
    /// Whether better replicas may replace worse ones, so that they are no longer independent.
    pub(crate) selects: bool,
}

impl Stage<'_> {
    /// Independent replicas on the method's own schedule.
    pub(crate) fn at(fraction: f64) -> Self {
        Self { fraction, temperatures: None, selects: false }
    }
}

/// The lengths of run that suit an engine. The figures are empirical, and count work, not time.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tuning {
    /// In search of a target, runs grow geometrically up to this many sweeps, and slowly after it.
    pub(crate) slow_growth_from: f64,
    /// Past this many sweeps, more runs do better than longer ones.
    pub(crate) longest_run: u64,
    /// How many of the engine's sweeps count as one visit to every neuron and weight.
    pub(crate) sweeps_per_pass: f64,
}

/// A replica on full rows updates a vector of fields at once, and only after a flip. So it makes
/// about this many sweeps for the work of one visit to every weight.
const FULL_ROW_SWEEPS_PER_PASS: f64 = 24.0;

/// A lone replica's runs grow slowly once they have a sweep for this many neurons.
const NEURONS_PER_SWEEP_AT_SLOW_GROWTH: f64 = 10.0;

/// Runs in lanes grow slowly from this many sweeps for each neuron, divided by the mean number of
/// neighbours. Order spreads more slowly through a sparser network.
const SLOW_GROWTH_SWEEPS: f64 = 20.0;

/// A network with fewer neighbours than a square lattice is tuned as one.
const LATTICE_NEIGHBOURS: f64 = 4.0;

/// The longest run in lanes has N² sweeps over this, for N neurons, since larger networks relax more slowly.
const LONGEST_RUN_DIVISOR: u64 = 8;

/// The longest run in lanes has at least this many sweeps for each neuron, so that tiny networks cool too.
const FEWEST_SWEEPS_PER_NEURON: u64 = 2;

/// The longest run in lanes has at most this many sweeps for each neuron. Restarts then pay better.
const MOST_SWEEPS_PER_NEURON: u64 = 100;

impl Tuning {
    /// For a batch with a replica in each lane.
    pub(crate) fn for_lanes(network: &Sparse) -> Self {
        let neurons = network.neurons() as u64;
        let links = 2 * network.pair_count();
        let neighbours = (links as f64 / neurons as f64).max(LATTICE_NEIGHBOURS);
        let sweeps_per_neuron =
            (neurons / LONGEST_RUN_DIVISOR).clamp(FEWEST_SWEEPS_PER_NEURON, MOST_SWEEPS_PER_NEURON);
        Self {
            slow_growth_from: SLOW_GROWTH_SWEEPS * neurons as f64 / neighbours,
            longest_run: neurons * sweeps_per_neuron,
            sweeps_per_pass: 1.0,
        }
    }

    /// For a walker whose longest run has this many steps for each neuron.
    pub(crate) fn for_a_walker<T: Lane>(rows: &Rows<T>, steps_per_neuron: u64) -> Self {
        let network = &*rows.network;
        let visits = steps_per_neuron * (network.neurons() * visits_per_step(rows)) as u64;
        let longest_run = visits / visits_per_sweep(network) as u64;
        let tuning = Self::for_one_replica(network.neurons(), suits_rows(network), longest_run);
        Self { slow_growth_from: longest_run as f64, ..tuning }
    }

    /// A lone replica often settles in the wrong valley however slowly it cools, so it restarts early.
    pub(crate) fn for_one_replica(neurons: usize, is_dense: bool, longest_run: u64) -> Self {
        Self {
            slow_growth_from: neurons as f64 / NEURONS_PER_SWEEP_AT_SLOW_GROWTH,
            longest_run,
            sweeps_per_pass: if is_dense { FULL_ROW_SWEEPS_PER_PASS } else { 1.0 },
        }
    }
}

/// The start of an engine that runs one replica.
pub(crate) fn first_or_random(starts: &[State], neurons: usize, random: &mut Random) -> State {
    match starts.first() {
        Some(start) => start.clone(),
        None => State::random(neurons, random),
    }
}
