//! The two layers, and their places in a joined state.

use std::fmt;
use std::ops::Range;

use hop_core::{Cue, Result, State, check};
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
        match self {
            Self::X => x,
            Self::Y => y,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.pick("X", "Y"))
    }
}

/// The numbers of neurons in the layers of a joined state, which has X first.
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

    /// The layers in the order of their updates, when this side is cued.
    pub(crate) fn order(self, cued: Side) -> [Range<usize>; 2] {
        [self.range(cued.other()), self.range(cued)]
    }

    /// A cue for both layers. If the cue is for one side only, the other is unknown.
    pub(crate) fn join_cue(self, side: Side, cue: &Cue) -> Result<Cue> {
        if cue.neurons() == self.x + self.y {
            return Ok(cue.clone());
        }
        let what = side.pick("neurons in the X cue", "neurons in the Y cue");
        check::size(what, self.range(side).len(), cue.neurons())?;
        Ok(match side {
            Side::X => cue.join(&Cue::unknown(self.y)),
            Side::Y => Cue::unknown(self.x).join(cue),
        })
    }
}
