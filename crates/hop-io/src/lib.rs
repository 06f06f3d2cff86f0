//! The file formats of the hop toolkit.
//!
//! [`patterns`] reads tables, arrays, images, folders and words; [`ModelFile`] saves and loads a
//! [`Model`]; `tsp`, `quadratic`, `constrained` and `qap` hold the optimisation formats. A [`Reader`] holds the settings
//! for reading, takes bytes in place of files, and notes what was not data. Every error names its
//! file, its line if it has one, and any [`Remedy`]. Every write is atomic.
//!
//! ```
//! use hop_core::{Memory, Rule};
//! use hop_io::{MemoryLimit, Model, ModelFile, patterns};
//!
//! let folder = tempfile::tempdir()?;
//! let table = folder.path().join("shapes.csv");
//! let saved = folder.path().join("shapes.hop");
//! std::fs::write(&table, "left;1;1;0;0\nstripes;1;0;1;0\n")?;
//!
//! let (patterns, catalog) = patterns::read_patterns(&[table], &patterns::Options::default())?;
//! Model::Memory(Memory::store(patterns, Rule::DENSE)?, catalog).save(&saved)?;
//!
//! let Model::Memory(_, catalog) = Model::load(&saved, MemoryLimit::default())? else { panic!() };
//! assert_eq!(catalog.labels, ["left", "stripes"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Some of the table and text readers serve only the optimisation formats.
#![cfg_attr(not(feature = "opt"), allow(dead_code, unused_imports))]

mod atomic;
mod brackets;
#[cfg(feature = "opt")]
pub mod constrained;
mod container;
mod destination;
#[cfg(feature = "opt")]
mod dimod;
mod error;
mod headings;
mod input;
#[cfg(feature = "opt")]
mod keyed;
mod list;
mod lock;
mod matrix;
mod model;
mod network;
mod note;
mod npy;
mod numbers;
mod output_names;
mod paths;
pub mod patterns;
mod printable;
#[cfg(feature = "opt")]
pub mod qap;
#[cfg(feature = "opt")]
pub mod quadratic;
mod reader;
mod records;
mod table;
mod tensors;
mod text;
mod traces;
#[cfg(feature = "opt")]
pub mod tsp;

pub use atomic::{abandon_writes, check_writable, write_bytes};
pub use container::FORMAT_VERSION;
pub use destination::{Destination, is_stream};
pub use error::{Error, ErrorKind, Remedy, Result};
pub use hop_core::{Cue, MemoryLimit, Patterns, State};
pub use hop_memory::{Collection, Cues, Layer, Model, Polarity, Shades};
pub use lock::Lock;
pub use matrix::{Values as MatrixValues, match_columns, read_matrix, read_vector, write_matrix};
pub use model::ModelFile;
pub use ndarray;
pub use network::{read_network, write_network, write_weights};
pub use note::{Note, Part};
pub use output_names::{check_numbers_name, check_solution_name};
pub use paths::{extension, is_image};
pub use printable::printable;
pub use reader::{LabelColumn, Reader, Setting};
pub use records::{read_records, write_csv};
pub use traces::write_traces;

/// Compiles and runs the examples of the manual. This crate links all those that they use.
#[cfg(all(doctest, feature = "opt"))]
#[doc = concat!(include_str!("../../../README.md"), include_str!("../../../docs/libraries.md"))]
struct Manual;
