//! Kosko's bidirectional associative memory: two layers that recall each other.
//!
//! A [`Bam`] stores pairs of patterns, and [`Bam::recall`] takes a cue for either [`Side`].
//! [`BamWeights`] runs a matrix given by hand.
//!
//! ```
//! use hop_bam::{Bam, Coding, Patterns, Rule, Settings, Side, State};
//!
//! let x = Patterns::new(["101010".parse()?, "111000".parse()?])?;
//! let y = Patterns::new(["1100".parse()?, "1010".parse()?])?;
//! let bam = Bam::store(x, y, Rule::Hebb, Coding::Bipolar)?;
//!
//! let cue = "1100".parse::<State>()?.into();
//! let result = bam.recall(Side::Y, &cue, &Settings::default())?;
//! assert_eq!((result.x.to_string(), result.energy), ("101010".to_string(), -24.0));
//! # Ok::<(), hop_bam::Error>(())
//! ```

mod bam;
mod energy;
mod hebb;
mod passes;
mod probe;
mod side;
mod weights;

pub use bam::Bam;
pub use hop_core::{
    Budget, Coding, Cue, Element, Error, Interaction, Moment, Observer, Patterns, Random, Result,
    Rule, Spins, State, Status, unobserved,
};
pub use hop_dynamics::analysis::{Classification, Outcome, Probe, Trial};
pub use hop_dynamics::{HebbTrial, Order, Settings, Stop, Tie, Update};
pub use ndarray;
pub use passes::PairRecall;
pub use probe::SideProbe;
pub use side::Side;
pub use weights::BamWeights;
