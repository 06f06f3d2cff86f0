//! Saved memories and networks.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use hop_core::{AnyNetwork, Coding, Matrix, Memory, Rule, SoftmaxMemory};
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use crate::container::{self, Tensors};
use crate::error::InFile;
use crate::patterns::Catalog;
use crate::text::read_bytes;
use crate::{MemoryLimit, Result};

/// The version of the model file that this release writes.
pub const FORMAT_VERSION: u32 = 1;

/// Anything that a model file can hold.
#[derive(Debug, Clone)]
pub enum Model {
    /// Stored bit patterns.
    Memory(Memory, Catalog),
    /// Stored real patterns.
    Softmax(SoftmaxMemory, Catalog),
    /// Weights given by hand.
    Network(Matrix),
    /// Stored pairs, with the catalogs of X and Y.
    #[cfg(feature = "bam")]
    Bam(hop_bam::Bam, [Catalog; 2]),
}

/// The JSON part of the file. Changing it, or a type in it, needs a new format version.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Description {
    Memory { rule: Rule, neurons: usize, catalog: Catalog },
    Softmax { beta: f64, catalog: Catalog },
    Network { coding: Coding },
    Bam { rule: Rule, coding: Coding, neurons: [usize; 2], catalogs: [Catalog; 2] },
}

impl Model {
    /// Writes the model atomically, in place of nothing but a model.
    /// The same model always gives the same bytes.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.check().in_file(path)?;
        Self::check_replaceable(path)?;
        let mut tensors = Tensors::default();
        let description = match self {
            Self::Memory(memory, catalog) => {
                tensors.put_patterns("patterns", memory.patterns());
                if let AnyNetwork::Matrix(matrix) = memory.network() {
                    put_matrix(&mut tensors, matrix);
                }
                Description::Memory {
                    rule: memory.rule(),
                    neurons: memory.patterns().neurons(),
                    catalog: catalog.clone(),
                }
            }
            Self::Softmax(memory, catalog) => {
                tensors.put("patterns", memory.patterns());
                Description::Softmax { beta: memory.beta(), catalog: catalog.clone() }
            }
            Self::Network(matrix) => {
                put_matrix(&mut tensors, matrix);
                Description::Network { coding: matrix.coding() }
            }
            #[cfg(feature = "bam")]
            Self::Bam(bam, catalogs) => {
                let [x, y] = [hop_bam::Side::X, hop_bam::Side::Y].map(|side| bam.patterns(side));
                tensors.put_patterns("x", x);
                tensors.put_patterns("y", y);
                Description::Bam {
                    rule: bam.rule(),
                    coding: bam.coding(),
                    neurons: [x.neurons(), y.neurons()],
                    catalogs: catalogs.clone(),
                }
            }
        };
        container::save(path, &description, &tensors)
    }

    /// Refuses a path that holds some other kind of file, as a slip of the hand would name.
    pub fn check_replaceable(path: &Path) -> Result<()> {
        if !path.is_file() || crate::extension(path) == "hop" {
            return Ok(());
        }
        let mut start = Vec::new();
        File::open(path).and_then(|file| file.take(9).read_to_end(&mut start)).in_file(path)?;
        let message =
            "this file is not a model, and would be overwritten; choose a name such as model.hop";
        hop_core::check::that(start.is_empty() || container::starts_like_a_model(&start), message)
            .in_file(path)
    }

    /// Reads a model, and refuses one that is damaged or from a newer release.
    pub fn load(path: &Path, limit: MemoryLimit) -> Result<Self> {
        let (description, tensors) = container::load(path, &read_bytes(path, 3, limit)?)?;
        Self::assemble(description, tensors, limit)
            .and_then(|model| model.check().map(|()| model))
            .in_file(path)
    }

    fn assemble(
        description: Description,
        mut tensors: Tensors,
        limit: MemoryLimit,
    ) -> hop_core::Result<Self> {
        Ok(match description {
            Description::Memory { rule, neurons, catalog } => {
                let patterns = tensors.take_patterns("patterns", neurons)?;
                let memory = if rule.fits_matrix() {
                    Memory::from_fitted(
                        patterns,
                        rule,
                        take_matrix(&mut tensors, Coding::Bipolar)?,
                    )?
                } else {
                    limit.allow("this model", rule.bytes_needed(patterns.count(), neurons))?;
                    Memory::store(patterns, rule)?
                };
                Self::Memory(memory, catalog)
            }
            Description::Softmax { beta, catalog } => Self::Softmax(
                SoftmaxMemory::new(tensors.take("patterns")?)?.with_beta(beta)?,
                catalog,
            ),
            Description::Network { coding } => Self::Network(take_matrix(&mut tensors, coding)?),
            #[cfg(feature = "bam")]
            Description::Bam { rule, coding, neurons: [x, y], catalogs } => Self::Bam(
                hop_bam::Bam::store(
                    tensors.take_patterns("x", x)?,
                    tensors.take_patterns("y", y)?,
                    rule,
                    coding,
                )?,
                catalogs,
            ),
            #[cfg(not(feature = "bam"))]
            Description::Bam { .. } => {
                return Err(hop_core::Error::Invalid("a BAM needs hop-io's `bam` feature".into()));
            }
        })
    }

    fn check(&self) -> hop_core::Result<()> {
        let fits = |catalog: &Catalog, patterns: &hop_core::Patterns| {
            catalog.check(patterns.count(), patterns.neurons())
        };
        match self {
            Self::Memory(memory, catalog) => fits(catalog, memory.patterns()),
            Self::Softmax(memory, catalog) => {
                catalog.check(memory.patterns().nrows(), memory.patterns().ncols())
            }
            Self::Network(_) => Ok(()),
            #[cfg(feature = "bam")]
            Self::Bam(bam, [x, y]) => {
                fits(x, bam.patterns(hop_bam::Side::X)).and(fits(y, bam.patterns(hop_bam::Side::Y)))
            }
        }
    }
}

fn put_matrix(tensors: &mut Tensors, matrix: &Matrix) {
    tensors.put("weights", matrix.to_array().view());
    tensors.put("thresholds", matrix.thresholds());
    tensors.put("input", matrix.input());
}

fn take_matrix(tensors: &mut Tensors, coding: Coding) -> hop_core::Result<Matrix> {
    Matrix::new(tensors.take("weights")?.view(), coding)?
        .with_thresholds(tensors.take("thresholds")?.view())?
        .with_input(tensors.take("input")?.view())
}

/// Writes a network's W and θ by extension: a `.hop` model, `.npz` with `weights` and `thresholds`,
/// or else one matrix with θ as its last column.
pub fn write_network(path: &Path, network: Matrix) -> Result<()> {
    let thresholds = &network.thresholds() - &network.input();
    match crate::extension(path).as_str() {
        "hop" => Model::Network(network).save(path),
        "npz" => crate::npy::write_archive(
            path,
            &[
                ("weights", network.to_array().view().into_dyn()),
                ("thresholds", thresholds.view().into_dyn()),
            ],
        ),
        _ => {
            let neurons = thresholds.len();
            let mut table = Array2::zeros((neurons, neurons + 1));
            table.slice_axis_mut(Axis(1), (..neurons).into()).assign(&network.to_array());
            table.column_mut(neurons).assign(&thresholds);
            crate::write_matrix(path, table.view())
        }
    }
}
