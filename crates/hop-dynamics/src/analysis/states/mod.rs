//! The whole state space of a small network: transitions, attractors and basins.
//!
//! A state's number is its string read in binary, so the first neuron is the highest bit.
//!
//! ```
//! use hop_dynamics::analysis::states::StateSpace;
//! use hop_dynamics::{Hebb, Patterns, Tie, Update, unobserved};
//!
//! let network = Hebb::new(Patterns::new(["111".parse()?])?);
//! let space = StateSpace::new(&network, Update::Sync, Tie::Keep, &unobserved)?;
//! let census = space.attractors(&unobserved)?;
//! assert_eq!(census.count, 2);
//! assert_eq!(census.attractors[0].basin, 4);
//! # Ok::<(), hop_dynamics::Error>(())
//! ```

mod asynchronous;
mod census;
mod reach;
mod space;
mod synchronous;
mod table;

pub use census::{Attractor, Census};
pub use space::{MAX_ENUMERATED_NEURONS, StateSpace};
