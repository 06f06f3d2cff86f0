//! Alternating passes, run as the layers of one joined network.

use hop_core::{Cue, Network, Observer, Result, State};
use hop_dynamics::{Recall, Relaxation, Settings, Stop, run};
use serde::{Deserialize, Serialize};

use crate::side::{Layers, Side};

/// Where a two-layer run ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PairRecall {
    /// The X layer.
    pub x: State,
    /// The Y layer.
    pub y: State,
    /// Why the run stopped.
    pub stop: Stop,
    /// The energy of the pair.
    pub energy: f64,
    /// Round trips run, with the one that found nothing to change.
    pub sweeps: u64,
    /// The length of the cycle in round trips, if the run ended in one.
    pub period: Option<u64>,
    /// How many times a neuron changed.
    pub flips: u64,
}

impl PairRecall {
    pub(crate) fn new(end: Recall, layers: Layers) -> Self {
        Self {
            x: end.state.slice(layers.range(Side::X)),
            y: end.state.slice(layers.range(Side::Y)),
            stop: end.stop,
            energy: end.energy,
            sweeps: end.sweeps,
            period: end.period,
            flips: end.flips,
        }
    }

    /// One of the layers.
    pub fn layer(&self, side: Side) -> &State {
        side.pick(&self.x, &self.y)
    }
}

/// One run from a cue for one side.
pub(crate) struct Passes<'a> {
    pub(crate) side: Side,
    pub(crate) cue: &'a Cue,
    pub(crate) settings: Settings,
    /// Runs with different task numbers get independent random choices.
    pub(crate) task: usize,
    pub(crate) observer: Observer<'a>,
}

impl Passes<'_> {
    /// Updates the other layer first. It starts unknown, unless the cue covers both layers.
    pub(crate) fn run(self, network: &impl Network, layers: Layers) -> Result<PairRecall> {
        let joined = layers.join_cue(self.side, self.cue)?;
        let order = layers.order(self.side).into();
        let mut relaxation =
            Relaxation::new(network, &joined, &self.settings, self.task)?.in_layers(order)?;
        let summary = run(&mut relaxation, self.settings.budget, self.observer);
        Ok(PairRecall::new(relaxation.finish(summary), layers))
    }
}
