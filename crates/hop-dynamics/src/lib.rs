//! How Hopfield networks run, and tools to study them.
//!
//! [`recall`] runs discrete updates on any [`Network`](hop_core::Network). [`continuous`] is
//! Hopfield's analogue circuit, and [`analysis`] maps attractors, basins and capacity.
//!
//! ```
//! use hop_core::{Cue, Patterns, Random};
//! use hop_dynamics::{Settings, Stop, recall_any, store_auto};
//!
//! let random = &mut Random::new(0);
//! let patterns = Patterns::random(5, 200, random)?;
//! let (memory, _why) = store_auto(patterns.clone(), 0)?;
//!
//! let original = patterns.get(0).unwrap();
//! let cue = Cue::from(original.clone()).with_noise(0.2, random)?;
//! let results = recall_any(memory.network(), &[cue], &Settings::default())?;
//! assert_eq!((&results[0].state, results[0].stop), (&original, Stop::FixedPoint));
//! # Ok::<(), hop_core::Error>(())
//! ```

pub mod analysis;
mod auto;
pub mod continuous;
mod cycles;
mod recall;
mod relaxation;
mod run;
mod settings;
pub mod softmax;

pub use auto::{HebbTrial, store_auto};
pub use hop_core::{Budget, Moment, Observer, Status, unobserved};
pub use recall::{Recall, recall, recall_any, recall_batch, trace};
pub use relaxation::Relaxation;
pub use run::{Process, Progress, Stop, Summary, run};
pub use settings::{Order, Settings, Tie, Update};
