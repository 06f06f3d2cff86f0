//! One labelled [`Model`] for every kind of Hopfield memory: store, recall and measure.
//!
//! # Store an array, and recall with outcomes
//!
//! ```
//! use hop_memory::ndarray::array;
//! use hop_memory::{Collection, Cues, Model, Outcome, RecallSettings, StoreSettings, unobserved};
//!
//! let rows = array![[1, 1, 1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 1, 0, 1, 0]];
//! let patterns = Collection::from_array(rows.view())?.with_labels(["left", "stripes"])?;
//! let model = Model::store(patterns, &StoreSettings::default(), &unobserved)?.model;
//!
//! let cues = Cues::from_array(array![[1, 0, 1, 0, 1, 0, 1, 1]].view());
//! let result = &model.recall(cues, &RecallSettings::default())?.results[0];
//! assert_eq!((result.outcome, result.nearest), (Some(Outcome::Stored), Some(1)));
//! # Ok::<(), hop_memory::Error>(())
//! ```
//!
//! # Watch a run, and cancel it
//!
//! ```
//! use std::ops::ControlFlow;
//! use hop_memory::{Cues, Model, Patterns, Random, RecallSettings, Rule, Stop, unobserved};
//!
//! let patterns = Patterns::random(5, 300, &mut Random::new(0))?;
//! let model = Model::store(patterns, &Rule::Hebb.into(), &unobserved)?.model;
//! let mut settings = RecallSettings::default();
//! settings.updates.temperature = Some(0.5);
//!
//! let result = model.prepare(Cues::Stored, &settings)?.watch(0, &|status| match status.moment {
//!     Some(now) if now.time() >= 3.0 => ControlFlow::Break(()),
//!     _ => ControlFlow::Continue(()),
//! })?;
//! assert_eq!((result.stop, result.sweeps), (Stop::Interrupted, 3));
//! # Ok::<(), hop_memory::Error>(())
//! ```
//!
//! # Use a learning rule of your own, and measure its basins
//!
//! ```
//! use hop_memory::{BasinSettings, Coding, Model, Patterns, Random, unobserved};
//!
//! // Hebb's rule, with each weight clipped to its sign.
//! let patterns = Patterns::random(5, 200, &mut Random::new(0))?;
//! let rows = patterns.to_array::<f64>(Coding::Bipolar);
//! let mut weights = rows.t().dot(&rows).signum();
//! weights.diag_mut().fill(0.0);
//!
//! let model = Model::from_weights(patterns, weights.view())?;
//! let settings = BasinSettings { noises: vec![0.1, 0.7], ..Default::default() };
//! let basins = model.basins(&settings, &unobserved)?;
//! assert_eq!(basins.mean(|score| score.exact), [1.0, 0.0]);
//! # Ok::<(), hop_memory::Error>(())
//! ```
//!
//! # Play a sequence
//!
//! ```
//! use hop_memory::{Cues, Model, Patterns, Random, RecallSettings, StoreSettings, unobserved};
//!
//! let frames = Patterns::random(4, 200, &mut Random::new(0))?;
//! let settings = StoreSettings { sequence: true, ..Default::default() };
//! let model = Model::store(frames, &settings, &unobserved)?.model;
//! let batch = model.prepare(Cues::Stored, &RecallSettings::default())?;
//! assert_eq!(batch.trace(0, |now| now.nearest()[0].pattern)?, [0, 1, 2, 3, 0]);
//! # Ok::<(), hop_memory::Error>(())
//! ```
//!
//! [`Model::store_pairs`] makes a bidirectional memory, [`Model::states`] lists the attractors of a
//! small model, and [`capacity`] sweeps over loads. The crate `hop-io` reads and writes the files.

mod arrays;
mod basins;
pub mod capacity;
mod catalog;
mod caveat;
mod collection;
mod columns;
mod describe;
mod dynamics;
mod error;
mod fitting;
mod layer;
mod matrices;
mod model;
mod neurons;
mod numbers;
mod parallel;
mod polarity;
mod recall;
mod sampling;
mod scoring;
mod shades;
mod stages;
mod states;
mod storage;
mod store;
mod updates;
pub mod words;

pub use basins::{BasinSettings, Basins};
pub use catalog::{Catalog, Form, Origin, Size};
pub use caveat::Caveat;
pub use collection::Collection;
pub use columns::{are_column_names, column_places};
pub use describe::{Convergence, Description, GivenConstants, LayerShape};
pub use dynamics::Dynamics;
pub use error::{Circumstance, Error, Result, Setting};
pub use fitting::Fitted;
pub use hop_bam::{Bam, PairRecall, Side};
pub use hop_core::{
    Alterations, AnyNetwork, Budget, Coding, Cue, Element, Error as CoreError, Guarantee,
    Interaction, Matrix, Memory, MemoryLimit, Moment, Network, Observer, Patterns, Random, Rule,
    Separation, Similarity, SoftmaxMemory, Spins, State, Status, unobserved,
};
pub use hop_dynamics::analysis::states::{Attractor, Census, MAX_ENUMERATED_NEURONS, StateSpace};
pub use hop_dynamics::analysis::{Cause, Classification, NEAR, Outcome, Part, Score};
pub use hop_dynamics::continuous::{Activation, Circuit};
pub use hop_dynamics::{HebbTrial, Order, Settings, Stop, Tie, Update};
pub use layer::Layer;
pub use matrices::MatrixSample;
pub use model::Model;
pub use ndarray;
pub use neurons::Neurons;
pub use numbers::per_neuron;
pub use polarity::Polarity;
pub use recall::{
    Batch, CircuitSettings, Cues, Frame, Labelled, Near, Ranked, Recall, RecallSettings, Recalled,
    Traces,
};
pub use sampling::{SampleSettings, SampledAttractor, SampledStates};
pub use scoring::Scoring;
pub use shades::Shades;
pub use states::States;
pub use storage::{Constants, Storage};
pub use store::{
    Diagnosis, Fork, GivenSettings, Pairing, StoreReport, StoreSettings, Stored, with_constants,
};
pub use updates::Updates;
