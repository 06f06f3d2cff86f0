//! Alternating passes, as the layers of one joined network.

use std::fmt;
use std::ops::Range;

use hop_core::{Cue, Network, Observer, Result, State, check};
use hop_dynamics::{Relaxation, Settings, Stop, run};
use serde::{Deserialize, Serialize};

/// One of the two layers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The first layer, whose neurons index the rows of W.
    X,
    /// The second layer, whose neurons index the columns of W.
    Y,
}

impl Side {
    /// The opposite layer.
    pub fn other(self) -> Self {
        self.pick(Self::Y, Self::X)
    }

    /// `x` or `y`, whichever belongs to this side.
    pub fn pick<T>(self, x: T, y: T) -> T {
        if self == Self::X { x } else { y }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.pick("X", "Y"))
    }
}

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
    /// One of the layers.
    pub fn layer(&self, side: Side) -> &State {
        side.pick(&self.x, &self.y)
    }
}

/// The sizes of the layers in a joined state, which has X first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layers {
    pub(crate) x: usize,
    pub(crate) y: usize,
}

impl Layers {
    pub(crate) fn range(self, side: Side) -> Range<usize> {
        side.pick(0..self.x, self.x..self.x + self.y)
    }

    pub(crate) fn side_of(self, neuron: usize) -> Side {
        if neuron < self.x { Side::X } else { Side::Y }
    }

    pub(crate) fn join(self, x: &State, y: &State) -> Result<State> {
        check::size("neurons in the X state", self.x, x.len())?;
        check::size("neurons in the Y state", self.y, y.len())?;
        Ok(x.join(y))
    }

    /// Starts with the other layer unknown, and updates it first.
    pub(crate) fn recall(
        self,
        network: &impl Network,
        (side, cue): (Side, &Cue),
        settings: &Settings,
        task: usize,
        observer: Observer<'_>,
    ) -> Result<PairRecall> {
        check::size(
            side.pick("neurons in the X cue", "neurons in the Y cue"),
            self.range(side).len(),
            cue.neurons(),
        )?;
        let blank = Cue::unknown(self.range(side.other()).len());
        let joined = side.pick(cue, &blank).join(side.pick(&blank, cue));
        let mut relaxation = Relaxation::new(network, &joined, settings, task)?
            .in_layers(vec![self.range(side.other()), self.range(side)])?;
        let summary = run(&mut relaxation, settings.budget, observer);
        let end = relaxation.finish(summary);
        let [x, y] = [Side::X, Side::Y].map(|side| end.state.slice(self.range(side)));
        Ok(PairRecall {
            x,
            y,
            stop: end.stop,
            energy: end.energy,
            sweeps: end.sweeps,
            period: end.period,
            flips: end.flips,
        })
    }
}
