//! States, weights and storage rules of Hopfield networks.
//!
//! A [`Memory`] stores [`Patterns`] under a [`Rule`]; a [`Matrix`] holds weights given by hand.
//! Every kind of weights implements [`Network`], over which the `hop-dynamics` crate writes each
//! update rule once.
//!
//! ```
//! use hop_core::ndarray::array;
//! use hop_core::{Memory, Patterns, Rule};
//!
//! let patterns = Patterns::from_array(array![[1, 1, 1, 1], [-1, -1, -1, -1]].view())?;
//! let memory = Memory::store(patterns, Rule::Hebb)?;
//! assert_eq!(memory.stable(), [true, true]);
//! assert_eq!(memory.network().weights()?.row(0).to_vec(), [0.0, 2.0, 2.0, 2.0]);
//! # Ok::<(), hop_core::Error>(())
//! ```
//!
//! The default feature `linalg` brings in the factorisations that the projection and margin rules
//! need. Without it, those rules fail with [`Error::NeedsLinalg`].

mod alterations;
mod bank;
pub mod check;
mod coding;
mod columns;
mod control;
mod cue;
mod distinct;
mod error;
mod estimates;
mod increments;
mod kernels;
mod landscape;
mod limits;
mod linalg;
mod matching;
mod memory;
mod minimise;
mod network;
mod networks;
#[doc(hidden)]
pub mod pages;
mod patterns;
mod random;
mod rules;
mod sieve;
mod softmax;
mod state;

pub use alterations::Alterations;
pub use bank::PatternBank;
pub use coding::{Coding, Element};
pub use control::{Budget, Meter, Moment, Observer, Status, TaskCounter, checkpoint, unobserved};
pub use cue::{Cue, Spins};
pub use distinct::Distinct;
pub use error::{Error, Result};
pub use estimates::Signs;
pub use estimates::{Estimates, Thresholds};
pub use increments::{Increment, Incremental};
pub use kernels::Sides;
pub use landscape::Landscape;
pub use limits::{MAX_MATRIX_NEURONS, MAX_NEURONS, MemoryLimit};
pub use memory::Memory;
pub use ndarray;
pub use network::{Cached, Guarantee, Network, NetworkJob, Pairwise};
pub use networks::{
    AnyNetwork, Covariance, Dense, DenseSequence, Hebb, Interaction, Matrix, Projection, Sequence,
    Sparse,
};
pub use patterns::Patterns;
pub use random::Random;
pub use rules::Rule;
pub use softmax::{Separation, Share, Similarity, SoftmaxMemory, SoftmaxUpdate};
pub use state::State;
