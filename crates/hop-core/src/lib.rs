//! States, weights and storage rules of Hopfield networks.
//!
//! A [`Memory`] stores [`Patterns`] under a [`Rule`]; a [`Matrix`] holds weights given by hand.
//! Every kind of weights implements [`Network`], over which the `hop-dynamics` crate writes each
//! update rule once.
//!
//! ```
//! use hop_core::{Memory, Patterns, Rule};
//! use ndarray::array;
//!
//! let patterns = Patterns::from_array(array![[1, 1, 1, 1], [-1, -1, -1, -1]].view())?;
//! let memory = Memory::store(patterns, Rule::Hebb)?;
//! assert_eq!(memory.stable(), [true, true]);
//! assert_eq!(memory.network().weights()?.row(0).to_vec(), [0.0, 2.0, 2.0, 2.0]);
//! # Ok::<(), hop_core::Error>(())
//! ```

mod bank;
#[doc(hidden)]
pub mod check;
mod control;
mod cue;
mod dispatch;
mod error;
mod kernels;
mod linalg;
mod memory;
mod network;
mod networks;
mod patterns;
mod random;
mod rules;
mod softmax;
mod state;

#[doc(hidden)]
pub use bank::PatternBank;
pub use control::{Budget, Meter, Moment, Observer, Status, TaskCounter, unobserved};
pub use cue::{Cue, Spins};
pub use dispatch::{AsNetwork, NetworkJob};
pub use error::{Error, Result};
pub use memory::Memory;
pub use network::{Guarantee, Network, Pairwise, Signs};
pub use networks::{AnyNetwork, Dense, Hebb, Interaction, Matrix, Projection, Sparse};
pub use patterns::Patterns;
pub use random::Random;
pub use rules::Rule;
pub use softmax::SoftmaxMemory;
pub use state::{Coding, State};

/// The most neurons in a patterns-only memory.
pub const MAX_NEURONS: usize = 1 << 26;

/// The most neurons for which a full weight matrix is built.
pub const MAX_MATRIX_NEURONS: usize = 1 << 15;
