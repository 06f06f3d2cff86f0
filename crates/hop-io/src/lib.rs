//! The file formats of the hop toolkit.
//!
//! [`patterns`] reads tables, arrays, images, folders and words; [`ModelFile`] saves and loads a
//! [`Model`]; `tsp` and `quadratic` hold the optimisation formats. Every error names its file and,
//! where there is one, its line. Every write is atomic.
//!
//! ```
//! use hop_core::{Memory, Rule};
//! use hop_io::{MemoryLimit, Model, ModelFile, patterns};
//!
//! let folder = tempfile::tempdir()?;
//! let (table, saved) = (folder.path().join("shapes.csv"), folder.path().join("shapes.hop"));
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
#![cfg_attr(not(feature = "opt"), allow(dead_code))]

mod arrays;
mod atomic;
mod container;
mod error;
mod model;
mod npy;
mod numbers;
mod paths;
pub mod patterns;
#[cfg(feature = "opt")]
pub mod quadratic;
mod table;
mod text;
#[cfg(feature = "opt")]
pub mod tsp;

pub use arrays::{read_matrix, read_records, read_vector, write_csv, write_matrix};
use atomic::write_atomic;
pub use atomic::{abandon_writes, check_writable, write_bytes};
pub use error::{Error, ErrorKind, Result};
pub use hop_core::MemoryLimit;
pub use hop_memory::Model;
pub use model::{FORMAT_VERSION, ModelFile, write_network};
#[doc(hidden)]
pub use paths::extension;
pub use text::printable;
