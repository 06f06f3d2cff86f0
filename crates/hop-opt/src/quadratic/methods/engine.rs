//! What every method implements.

use hop_core::{Random, Result, State};
use hop_dynamics::Stop;

use crate::quadratic::thermal::schedule::Schedule;

/// A method that has been prepared for one network.
pub(crate) trait Engine: Send + Sync {
    /// How many replicas run in step, as one batch.
    fn replicas(&self) -> usize {
        1
    }

    /// A new batch. `starts` is empty for random states, or else holds the states of the first
    /// replicas.
    fn start(&self, starts: &[State], random: &mut Random) -> Result<Box<dyn Replicas + '_>>;

    /// The temperatures at which the method anneals, if it has a temperature.
    fn schedule(&self) -> Option<Schedule> {
        None
    }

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
    /// short list is repeated. Only a method that has a schedule is given any.
    pub(crate) temperatures: Option<&'a [f64]>,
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

impl Tuning {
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
