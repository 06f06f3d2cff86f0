//! How Hopfield networks run, and tools to study them.
//!
//! [`recall`] runs discrete updates on any [`Network`], and [`trace`] lets you watch them.
//! [`continuous`] is Hopfield's analogue circuit, and [`analysis`] maps attractors, basins and
//! capacity. A new update rule is a [`Process`], which [`run`] limits, reports and cancels.
//!
//! ```
//! use hop_dynamics::{Cue, Patterns, Random, Settings, Stop, recall, store_auto};
//!
//! let random = &mut Random::new(0);
//! let patterns = Patterns::random(5, 200, random)?;
//! let (memory, _why) = store_auto(patterns.clone(), 0)?;
//!
//! let original = patterns.get(0).unwrap();
//! let cue = Cue::from(original.clone()).with_noise(0.2, random)?;
//! let result = recall(memory.network(), &cue, &Settings::default())?;
//! assert_eq!((result.state, result.stop), (original, Stop::FixedPoint));
//! # Ok::<(), hop_dynamics::Error>(())
//! ```

mod alter;
pub mod analysis;
mod auto;
mod batch;
pub mod continuous;
mod cycles;
mod heat;
mod lockstep;
mod recall;
mod relaxation;
mod run;
mod settings;
pub mod softmax;
mod sweeper;
mod trace;

pub use alter::{UNLEARN_RATE, alter};
pub use auto::{HebbTrial, store_auto, store_auto_observed, store_sequence_auto};
pub use batch::run_batch;
pub use hop_core::{
    Alterations, AnyNetwork, Budget, Cached, Coding, Covariance, Cue, Dense, DenseSequence,
    Element, Error, Estimates, Guarantee, Hebb, Increment, Incremental, Interaction, Landscape,
    Matrix, Memory, MemoryLimit, Meter, Moment, Network, NetworkJob, Observer, Pairwise, Patterns,
    Projection, Random, Result, Rule, Separation, Sequence, Share, Signs, Similarity,
    SoftmaxMemory, SoftmaxUpdate, Sparse, Spins, State, Status, TaskCounter, unobserved,
};
pub use lockstep::{AfterSweep, Schedule};
pub use ndarray;
pub use recall::{recall, recall_batch, recall_batch_observed, recall_batch_scheduled};
pub use relaxation::{Recall, Relaxation, THERMAL_SWEEPS};
pub use run::{Process, Progress, Stop, Summary, run};
pub use settings::{Order, Settings, Tie, Update};
pub use trace::{replay, trace};
