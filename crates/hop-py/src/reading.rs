//! The arguments that settle how a file is read.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use hop_io::{LabelColumn, Reader, Setting};
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;

/// The arguments that only files have a use for.
pub const FOR_FILES: &[&str] = &["header", "labels"];

/// What some files held.
pub struct Read<T> {
    pub contents: T,
    /// Each line and column that was not taken as data.
    pub notes: Vec<String>,
}

/// Reads files under `header`, `labels` and `polarity`, and refuses any that they had no use for.
pub fn read_files<T: Send + 'static>(
    keywords: &Keywords<'_>,
    read: impl FnOnce(&Reader) -> Result<T> + Send + 'static,
) -> Result<Read<T>> {
    let job = Job::from(keywords)?;
    let reader = Reader::new(job.limit)
        .with_header(keywords.get("header")?)
        .with_labels(label_column(keywords)?)
        .with_polarity(keywords.choice("polarity")?);
    job.run(move |_| {
        let contents = read(&reader)?;
        let notes = reader.notes().iter().map(ToString::to_string).collect();
        let unused = match reader.unused_setting() {
            None => return Ok(Read { contents, notes }),
            Some(Setting::Header) => "header has no effect without a table",
            Some(Setting::Labels) => "labels has no effect without a table that has labels",
            Some(Setting::Polarity) => "polarity has no effect without files of bits for a memory",
        };
        Err(anyhow!(unused).into())
    })
}

/// A heading, `"none"`, or an index from 0.
fn label_column(keywords: &Keywords<'_>) -> Result<Option<LabelColumn>> {
    let Some(column) = keywords.object("labels") else { return Ok(None) };
    if !column.is_instance_of::<PyString>() {
        let index: usize = keywords.or_default("labels")?;
        return Ok(Some(LabelColumn::Number(index.saturating_add(1))));
    }
    let heading: String = column.extract()?;
    Ok(Some(if heading == "none" { LabelColumn::None } else { LabelColumn::Name(heading) }))
}

/// An argument that is a value, or else the file that holds one.
#[derive(FromPyObject)]
pub enum OrFile<T> {
    Given(T),
    File(PathBuf),
}

impl<T> OrFile<T> {
    pub fn read(self, read: impl FnOnce(&Path) -> hop_io::Result<T>) -> Result<T> {
        match self {
            Self::Given(value) => Ok(value),
            Self::File(path) => Ok(read(&path)?),
        }
    }
}

impl Keywords<'_> {
    /// As [`Keywords::get`], for an argument that may name a file instead.
    pub fn or_file<T: DeserializeOwned>(&self, name: &str) -> Result<Option<OrFile<T>>> {
        match self.object(name).map(|value| value.extract()) {
            Some(Ok(path)) => Ok(Some(OrFile::File(path))),
            _ => Ok(self.get(name)?.map(OrFile::Given)),
        }
    }
}
