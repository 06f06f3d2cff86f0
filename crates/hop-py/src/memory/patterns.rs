//! Patterns on their way into a memory, from arrays, words or files.

use std::path::PathBuf;

use hop_core::Element;
use hop_io::patterns::{self, Options};
use hop_memory::{Catalog, Collection};
use ndarray::ArrayView2;
use pyo3::prelude::*;

use crate::arrays::{Numbers, Plain, Reader, Rows};
use crate::error::{Result, require};
use crate::job::Job;
use crate::keywords::Keywords;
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
    },
    Words {
        words: Vec<String>,
    },
}

#[derive(FromPyObject)]
pub struct Files {
    pub paths: Vec<PathBuf>,
    pub are_words: bool,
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
                given.convert(keywords.get("threshold")?, keywords)
            }
        }
    }
}

impl Given<'_> {
    /// The patterns, in which the values above any threshold are high.
    pub fn convert(
        self,
        threshold: Option<f64>,
        keywords: &Keywords<'_>,
    ) -> Result<Read<Collection>> {
        keywords.refuse(FOR_FILES, "without files")?;
        let contents = match self {
            Self::Array { rows, shape, labels, catalog } => {
                let bare = rows.read(&Job::from(keywords)?, ToCollection { threshold })?;
                let described = match catalog.filter(|_| threshold.is_none()) {
                    Some(catalog) => bare.with_catalog(pythonize::depythonize(&catalog)?)?,
                    None => bare.with_shape(&shape)?,
                };
                match labels {
                    Some(labels) => described.with_labels(labels)?,
                    None => described,
                }
            }
            Self::Words { words } => {
                keywords.refuse(&["threshold"], "on words")?;
                Collection::from_words(words)?
            }
        };
        Ok(Read { contents, notes: Vec::new() })
    }
}

struct ToCollection {
    threshold: Option<f64>,
}

impl Reader for ToCollection {
    type Output = Collection;

    fn read<T: Element + Sync>(self, rows: ArrayView2<'_, T>) -> Result<Collection> {
        Ok(match self.threshold {
            Some(threshold) => Collection::from_array_above(rows, threshold)?,
            None => Collection::from_array(rows)?,
        })
    }
}

impl Files {
    fn read(self, keeps_values: bool, keywords: &Keywords<'_>) -> Result<Read<Collection>> {
        if self.are_words {
            keywords.refuse(&["size", "threshold"], "on words")?;
            require(!keeps_values, "words are bits, and not real values")?;
        }
        let options = Options { words: self.are_words, ..options(keywords)? };
        read_files(keywords, move |reader| {
            let options = Options { reader: reader.clone(), ..options };
            if keeps_values {
                let (rows, catalog) = patterns::read_real_patterns(&self.paths, &options)?;
                return Ok(Collection::from_reals(rows, catalog)?);
            }
            let (bits, catalog) = patterns::read_patterns(&self.paths, &options)?;
            Ok(Collection::from_bits(bits, catalog)?)
        })
    }
}

/// The arguments `size`, `threshold` and `grey`.
pub fn options(keywords: &Keywords<'_>) -> Result<Options> {
    Ok(Options {
        size: keywords.parse("size")?,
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
