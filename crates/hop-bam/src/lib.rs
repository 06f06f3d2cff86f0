//! Kosko's bidirectional associative memory: two layers that recall each other.
//!
//! A [`Bam`] stores pairs of patterns, and [`Bam::recall`] takes a cue for either [`Side`].
//! [`BamWeights`] runs a matrix given by hand.
//!
//! ```
//! use hop_bam::{Bam, Side};
//! use hop_core::{Coding, Patterns, Rule, State};
//! use hop_dynamics::Settings;
//!
//! let x = Patterns::new(["101010".parse()?, "111000".parse()?])?;
//! let y = Patterns::new(["1100".parse()?, "1010".parse()?])?;
//! let bam = Bam::store(x, y, Rule::Hebb, Coding::Bipolar)?;
//!
//! let cue = "1100".parse::<State>()?.into();
//! let result = bam.recall(Side::Y, &cue, &Settings::default())?;
//! assert_eq!((result.x.to_string(), result.energy), ("101010".to_string(), -24.0));
//! # Ok::<(), hop_core::Error>(())
//! ```

mod bam;
mod hebb;
mod passes;
mod weights;

pub use bam::{Bam, SideProbe};
pub use passes::{PairRecall, Side};
pub use weights::BamWeights;
