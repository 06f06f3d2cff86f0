//! Patterns on their way into a memory, from arrays, words or files.

use std::path::PathBuf;

use hop_core::Element;
use hop_io::patterns::{Options, read_collection};
use hop_memory::{Catalog, Collection, Layer};
use ndarray::ArrayView2;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arrays::{Reader, Rows};
use crate::error::{Result, require};
use crate::job::Job;
use crate::keywords::Keywords;
use crate::outputs::{Numbers, Plain};
use crate::reading::{FOR_FILES, Read, read_files};

#[derive(FromPyObject)]
pub enum Source<'py> {
    Given(Given<'py>),
    Files(Files),
}

/// Patterns that the caller holds.
#[derive(FromPyObject)]
pub enum Given<'py> {
    Array {
        rows: Rows<'py>,
        /// The shape that each row had.
        shape: Vec<usize>,
        labels: Option<Vec<String>>,
        /// What is known of patterns that came from files.
        catalog: Option<Bound<'py, PyAny>>,
        /// The headings of a data frame.
        columns: Option<Vec<String>>,
    },
    Words {
        words: Vec<String>,
    },
}

#[derive(FromPyObject)]
pub struct Files {
    pub paths: Vec<PathBuf>,
    pub are_words: bool,
    /// The bytes that each path stands for, if they are images that the caller holds.
    contents: Option<Vec<PyBackedBytes>>,
    /// The labels to use in place of those in the files.
    pub labels: Option<Vec<String>>,
}

impl Source<'_> {
    /// The patterns. Files are read as real values if `keeps_values`, and otherwise as bits.
    pub fn collect(self, keeps_values: bool, keywords: &Keywords<'_>) -> Result<Read<Collection>> {
        if keeps_values {
            keywords.refuse(&["threshold"], "on real values")?;
        } else {
            require(!keywords.or_default::<bool>("grey")?, "grey has no effect on bits")?;
        }
        match self {
            Self::Files(files) => files.read(keeps_values, keywords),
            Self::Given(given) => {
                keywords.refuse(&["size"], "without files")?;
                require(!keywords.or_default::<bool>("grey")?, "grey has no effect without files")?;
                let contents = given.convert(None, keywords)?;
                Ok(Read { contents, notes: Vec::new() })
            }
        }
    }
}

impl Given<'_> {
    /// The patterns, cut at the threshold of any layer that they are to join, or else at the argument.
    pub fn convert(self, layer: Option<&Layer<'_>>, keywords: &Keywords<'_>) -> Result<Collection> {
        keywords.refuse(FOR_FILES, "without files")?;
        match self {
            Self::Array { rows, shape, labels, catalog, columns } => {
                let threshold = match layer {
                    Some(layer) => layer.catalog().threshold,
                    None => keywords.get("threshold")?,
                };
                let bare = rows.read(&Job::from(keywords)?, ToCollection { layer, threshold })?;
                let mut described = match catalog.filter(|_| threshold.is_none()) {
                    Some(catalog) => bare.with_catalog(pythonize::depythonize(&catalog)?)?,
                    None => bare.with_shape(&shape)?,
                };
                if let Some(columns) = columns {
                    described = described.with_columns(columns)?;
                }
                relabelled(described, labels)
            }
            Self::Words { words } => {
                keywords.refuse(&["threshold", "polarity"], "on words")?;
                Ok(Collection::from_words(words)?)
            }
        }
    }
}

pub fn relabelled(patterns: Collection, labels: Option<Vec<String>>) -> Result<Collection> {
    match labels {
        Some(labels) => Ok(patterns.with_labels(labels)?),
        None => Ok(patterns),
    }
}

struct ToCollection<'a> {
    layer: Option<&'a Layer<'a>>,
    threshold: Option<f64>,
}

impl Reader for ToCollection<'_> {
    type Output = Collection;

    fn read<T: Element + Sync>(self, rows: ArrayView2<'_, T>) -> Result<Collection> {
        if let Some(layer) = self.layer {
            layer.check_scales("pattern", rows)?;
        }
        Ok(match self.threshold {
            Some(threshold) => Collection::from_array_above(rows, threshold)?,
            None => Collection::from_array(rows)?,
        })
    }
}

impl Files {
    /// This reader, which now finds the caller's images under their paths.
    pub fn reader(&self, reader: &hop_io::Reader) -> hop_io::Reader {
        let images = self.paths.iter().zip(self.contents.iter().flatten());
        images.fold(reader.clone(), |reader, (path, bytes)| reader.with_bytes(path, bytes))
    }

    /// The path, if there is just one, and its patterns keep their labels.
    pub fn only_path(&self) -> Option<&PathBuf> {
        let is_plain = self.paths.len() == 1 && self.contents.is_none() && self.labels.is_none();
        self.paths.first().filter(|_| is_plain)
    }

    fn read(self, keeps_values: bool, keywords: &Keywords<'_>) -> Result<Read<Collection>> {
        if self.are_words {
            keywords.refuse(&["size", "threshold"], "on words")?;
            require(!keeps_values, "words are bits, and not real values")?;
        }
        let options = Options { words: self.are_words, ..options(keywords)? };
        read_files(keywords, move |reader| {
            let options = Options { reader: self.reader(reader), ..options };
            relabelled(read_collection(&self.paths, &options, keeps_values)?, self.labels)
        })
    }
}

/// The arguments `size`, `threshold` and `grey`.
pub fn options(keywords: &Keywords<'_>) -> Result<Options> {
    Ok(Options {
        size: keywords.size()?,
        threshold: keywords.get("threshold")?,
        colour: !keywords.or_default::<bool>("grey")?,
        ..Options::default()
    })
}

#[derive(IntoPyObject)]
pub struct ReadPatterns {
    rows: Numbers,
    shape: Vec<usize>,
    catalog: Plain<Catalog>,
    notes: Vec<String>,
}

#[pyfunction]
pub fn read_patterns(source: Source<'_>, keywords: Keywords<'_>) -> Result<ReadPatterns> {
    let Read { contents, notes } = source.collect(keywords.or_default("real")?, &keywords)?;
    Job::from(&keywords)?.run(move |_| {
        let catalog = contents.catalog().clone();
        let shape = catalog.shape_of(contents.neurons());
        let rows = match contents.bits() {
            Some(bits) => Numbers::of_patterns(bits, catalog.coding),
            None => contents.into_reals()?.0.into(),
        };
        Ok(ReadPatterns { rows, shape, catalog: Plain(catalog), notes })
    })
}

/// For each stored column, the place of a data frame's column with its name, if any must move.
#[pyfunction]
pub fn column_places(stored: Vec<String>, given: Vec<String>) -> Result<Option<Vec<usize>>> {
    if !hop_memory::are_column_names(&given) {
        return Ok(None);
    }
    Ok(hop_memory::column_places(&stored, &given)?)
}
