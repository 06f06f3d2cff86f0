//! Saved memories and networks.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use hop_core::{
    Alterations, AnyNetwork, Coding, Matrix, Memory, MemoryLimit, Rule, Separation, Similarity,
    SoftmaxMemory,
};
use hop_memory::{Bam, Catalog, Model, Side, Storage};
use serde::{Deserialize, Serialize};

use crate::atomic::write_bytes;
use crate::container::{self, FIRST_VERSION, FORMAT_VERSION};
use crate::destination::is_stream;
use crate::error::{Error, InFile, Result};
use crate::input::Input;
use crate::paths::extension;
use crate::reader::Reader;
use crate::tensors::Tensors;

/// The copies of a file's numbers that loading may hold at once: its bytes, the model, and what the
/// model derives from them.
const COPIES_WHILE_LOADING: u64 = 3;

/// The bytes that tell a model from other files: the length of its header, and the header's first brace.
const TELLING_BYTES: u64 = 9;

/// The tensor of a full matrix.
const WEIGHTS: &str = "weights";

/// What errors call a model that is in no file.
const IN_MEMORY: &str = "the model";

/// Saves and loads a [`Model`].
///
/// ```
/// use hop_io::{MemoryLimit, ModelFile, Reader, patterns};
/// use hop_memory::{Collection, Model, RecallSettings, StoreSettings, unobserved};
///
/// let folder = tempfile::tempdir()?;
/// let saved = folder.path().join("names.hop");
/// let starts = folder.path().join("starts.txt");
/// let names = Collection::from_words(["Curie", "Newton"])?;
/// Model::store(names, &StoreSettings::default(), &unobserved)?.model.save(&saved)?;
/// std::fs::write(&starts, "New\n")?;
///
/// let model = Model::load(&saved, MemoryLimit::default())?;
/// let layer = model.layer(None)?;
/// let cues = patterns::read_cues(&[starts], &layer, &Reader::default())?;
/// let recalled = model.recall(cues, &RecallSettings::default())?;
/// assert_eq!(recalled.results[0].word.as_deref(), Some("Newton"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait ModelFile: Sized {
    /// Writes the model atomically. The same model always gives the same bytes.
    ///
    /// # Errors
    /// If a catalog does not fit its patterns or the file cannot be written, and as for
    /// [`ModelFile::check_replaceable`].
    fn save(&self, path: &Path) -> Result<()>;

    /// Reads a model.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is from a newer release, or is past the limit.
    fn load(path: &Path, limit: MemoryLimit) -> Result<Self>;

    /// The bytes that [`ModelFile::save`] writes.
    ///
    /// # Errors
    /// If a catalog does not fit its patterns.
    fn to_bytes(&self) -> Result<Vec<u8>>;

    /// Reads a model from the bytes of its file.
    ///
    /// # Errors
    /// As for [`ModelFile::load`].
    fn from_bytes(bytes: &[u8], limit: MemoryLimit) -> Result<Self>;

    /// Checks that saving to this path would overwrite nothing but a model.
    ///
    /// # Errors
    /// If the path holds another kind of file.
    fn check_replaceable(path: &Path) -> Result<()>;
}

/// The JSON part of the file. A change that an older reader would misread needs a new format version.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Description {
    Memory {
        rule: Rule,
        neurons: usize,
        catalog: Catalog,
        #[serde(default, skip_serializing_if = "is_default")]
        sequence: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        alterations: Alterations,
        /// That of its matrix, if it has one.
        #[serde(default, skip_serializing_if = "is_default")]
        coding: Coding,
        #[serde(default, skip_serializing_if = "is_default")]
        scale: Option<f64>,
    },
    Softmax {
        beta: f64,
        catalog: Catalog,
        #[serde(default, skip_serializing_if = "is_default")]
        similarity: Similarity,
        #[serde(default, skip_serializing_if = "is_default")]
        separation: Separation,
    },
    Network {
        coding: Coding,
        #[serde(default, skip_serializing_if = "is_default")]
        scale: Option<f64>,
    },
    Bam {
        rule: Rule,
        coding: Coding,
        neurons: [usize; 2],
        catalogs: [Catalog; 2],
    },
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Description {
    /// The oldest format version that has all of it.
    fn version(&self) -> u32 {
        let fits_first = match self {
            Self::Memory { rule, sequence, alterations, coding, scale, .. } => {
                matches!(
                    rule,
                    Rule::Hebb | Rule::Storkey | Rule::Projection | Rule::Margin | Rule::Dense(_)
                ) && !sequence
                    && !alterations.any()
                    && is_default(coding)
                    && scale.is_none()
            }
            Self::Softmax { catalog, similarity, separation, .. } => {
                catalog.form.channels() == 1 && is_default(similarity) && is_default(separation)
            }
            Self::Network { scale, .. } => scale.is_none(),
            Self::Bam { .. } => true,
        };
        if fits_first { FIRST_VERSION } else { FORMAT_VERSION }
    }
}

impl ModelFile for Model {
    fn save(&self, path: &Path) -> Result<()> {
        Self::check_replaceable(path)?;
        write_bytes(path, encode(self, path)?)
    }

    fn load(path: &Path, limit: MemoryLimit) -> Result<Self> {
        let bytes = Input::open(path, &Reader::new(limit))?.into_bytes(COPIES_WHILE_LOADING)?;
        decode(&bytes, path, limit)
    }

    fn to_bytes(&self) -> Result<Vec<u8>> {
        encode(self, Path::new(IN_MEMORY))
    }

    fn from_bytes(bytes: &[u8], limit: MemoryLimit) -> Result<Self> {
        decode(bytes, Path::new(IN_MEMORY), limit)
    }

    fn check_replaceable(path: &Path) -> Result<()> {
        if is_stream(path) || !path.is_file() || extension(path) == "hop" {
            return Ok(());
        }
        let mut start = Vec::new();
        File::open(path)
            .in_file(path)?
            .take(TELLING_BYTES)
            .read_to_end(&mut start)
            .in_file(path)?;
        if start.is_empty() || container::starts_like_a_model(&start) {
            return Ok(());
        }
        let message =
            "this file is not a model, and would be overwritten; choose a name such as model.hop";
        Err(Error::new(path, message))
    }
}

fn encode(model: &Model, path: &Path) -> Result<Vec<u8>> {
    model.check().in_file(path)?;
    let mut tensors = Tensors::default();
    let description = take_apart(model, &mut tensors);
    container::encode(path, &description, tensors, description.version())
}

fn decode(bytes: &[u8], path: &Path, limit: MemoryLimit) -> Result<Model> {
    let (description, tensors) = container::load(path, bytes)?;
    let model = assemble(description, tensors, limit).in_file(path)?;
    model.check().in_file(path)?;
    Ok(model)
}

/// Puts the model's arrays among the tensors, and describes the rest.
fn take_apart<'a>(model: &'a Model, tensors: &mut Tensors<'a>) -> Description {
    match model {
        Model::Memory(memory, catalog) => {
            tensors.put_patterns("patterns", memory.patterns());
            let matrix =
                if let AnyNetwork::Matrix(matrix) = memory.network() { Some(matrix) } else { None };
            if let Some(matrix) = matrix {
                put_matrix(tensors, matrix);
            }
            Description::Memory {
                rule: memory.rule(),
                neurons: memory.patterns().neurons(),
                catalog: catalog.clone(),
                sequence: memory.is_sequence(),
                alterations: memory.alterations(),
                coding: matrix.map(Matrix::coding).unwrap_or_default(),
                scale: matrix.and_then(scale_of),
            }
        }
        Model::Softmax(memory, catalog) => {
            tensors.put("patterns", memory.patterns());
            Description::Softmax {
                beta: memory.beta(),
                catalog: catalog.clone(),
                similarity: memory.similarity(),
                separation: memory.separation(),
            }
        }
        Model::Network(matrix) => {
            put_matrix(tensors, matrix);
            Description::Network { coding: matrix.coding(), scale: scale_of(matrix) }
        }
        Model::Bam(bam, catalogs) => {
            let x = bam.patterns(Side::X);
            let y = bam.patterns(Side::Y);
            tensors.put_patterns("x", x);
            tensors.put_patterns("y", y);
            Description::Bam {
                rule: bam.rule(),
                coding: bam.coding(),
                neurons: [x.neurons(), y.neurons()],
                catalogs: catalogs.clone(),
            }
        }
    }
}

fn assemble(
    description: Description,
    mut tensors: Tensors<'_>,
    limit: MemoryLimit,
) -> hop_core::Result<Model> {
    match description {
        Description::Memory { rule, neurons, catalog, sequence, alterations, coding, scale } => {
            let patterns = tensors.take_patterns("patterns", neurons)?;
            let memory = if rule.fits_matrix() || tensors.0.contains_key(WEIGHTS) {
                let matrix = take_matrix(&mut tensors, coding, scale)?;
                Memory::from_matrix(patterns, rule, matrix)?.marked(sequence, alterations)
            } else {
                limit.allow("this model", rule.bytes_needed(patterns.count(), neurons))?;
                let store = if sequence { Memory::store_sequence } else { Memory::store };
                store(patterns, rule)?
            };
            Ok(Model::Memory(memory, catalog))
        }
        Description::Softmax { beta, catalog, similarity, separation } => {
            let memory = SoftmaxMemory::new(tensors.take("patterns")?)?
                .with_similarity(similarity)
                .with_separation(separation)
                .with_beta(beta)?;
            Ok(Model::Softmax(memory, catalog))
        }
        Description::Network { coding, scale } => {
            Ok(Model::Network(take_matrix(&mut tensors, coding, scale)?))
        }
        Description::Bam { rule, coding, neurons: [x_neurons, y_neurons], catalogs } => {
            let x = tensors.take_patterns("x", x_neurons)?;
            let y = tensors.take_patterns("y", y_neurons)?;
            let bytes =
                Storage::Rule(rule).bytes_needed_for_pairs(x.count(), x_neurons + y_neurons);
            limit.allow("this model", bytes)?;
            Ok(Model::Bam(Bam::store(x, y, rule, coding)?, catalogs))
        }
    }
}

fn put_matrix<'a>(tensors: &mut Tensors<'a>, matrix: &'a Matrix) {
    tensors.put(WEIGHTS, matrix.weights());
    tensors.put("thresholds", matrix.thresholds());
    tensors.put("input", matrix.input());
}

fn scale_of(matrix: &Matrix) -> Option<f64> {
    Some(matrix.scale()).filter(|&scale| scale != 1.0)
}

fn take_matrix(
    tensors: &mut Tensors<'_>,
    coding: Coding,
    scale: Option<f64>,
) -> hop_core::Result<Matrix> {
    Matrix::from_array(tensors.take(WEIGHTS)?, coding)?
        .with_scale(scale.unwrap_or(1.0))?
        .with_thresholds(tensors.take("thresholds")?.view())?
        .with_input(tensors.take("input")?.view())
}
