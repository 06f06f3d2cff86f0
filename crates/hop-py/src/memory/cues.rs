//! Cues on their way to a recall, from arrays, words or files.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use hop_core::Element;
use hop_io::patterns::{read_cues_for, read_mask};
use hop_memory::{Cues, Error, Form, Layer, Model, RecallSettings, State, words};
use ndarray::ArrayView2;
use pyo3::prelude::*;

use crate::arrays::{Reader, Rows};
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::reading::{FOR_FILES, Read, read_files};

/// With no source, each stored pattern is a cue.
#[derive(FromPyObject)]
pub enum CueSource<'py> {
    Array(Rows<'py>),
    Labelled { rows: Rows<'py>, labels: Vec<String> },
    Files { paths: Vec<PathBuf> },
    Words { words: Vec<String> },
}

pub fn cues(
    source: Option<CueSource<'_>>,
    model: &Arc<Model>,
    settings: &RecallSettings,
    keywords: &Keywords<'_>,
    job: &Job<'_>,
) -> Result<Read<Cues>> {
    let layer = model.layer(settings.side)?;
    let are_outputs = keywords.or_default("outputs")?;
    let contents = match source {
        Some(CueSource::Files { paths }) => {
            let model = model.clone();
            let settings = settings.clone();
            return read_files(keywords, move |reader| {
                Ok(read_cues_for(&paths, &model.layer(settings.side)?, &settings, reader)?)
            });
        }
        Some(CueSource::Array(rows)) => {
            // Bare indices would be taken for the labels of stored patterns.
            let labels = (0..rows.count()).map(|index| format!("#{index}"));
            rows.read(job, ToCues { layer, are_outputs })?.with_labels(labels.collect())?
        }
        Some(CueSource::Labelled { rows, labels }) => {
            rows.read(job, ToCues { layer, are_outputs })?.with_labels(labels)?
        }
        Some(CueSource::Words { words }) => of_words(words, &layer)?,
        None => Cues::Stored,
    };
    keywords.refuse(FOR_FILES, "without files")?;
    Ok(Read { contents, notes: Vec::new() })
}

struct ToCues<'a> {
    layer: Layer<'a>,
    /// Whether the values are the circuit's outputs, even if they look like bits.
    are_outputs: bool,
}

impl Reader for ToCues<'_> {
    type Output = Cues;

    fn read<T: Element + Sync>(self, rows: ArrayView2<'_, T>) -> Result<Cues> {
        if !self.are_outputs {
            return Ok(Cues::for_layer(rows, &self.layer));
        }
        let outputs: Vec<_> = rows.outer_iter().map(|row| row.mapv(T::to_number)).collect();
        Ok(Cues::Outputs(outputs.into()))
    }
}

fn of_words(starts: Vec<String>, layer: &Layer<'_>) -> Result<Cues> {
    let catalog = layer.catalog();
    if catalog.form != Form::Words {
        return Err(Error::NotWords.into());
    }
    let mut cues = Vec::new();
    for start in starts {
        let cue = words::cue(&start, layer.neurons(), &catalog.labels)?;
        cues.push((start, cue));
    }
    Ok(cues.into())
}

/// The argument `mask`, which is an array of one row or a file.
pub fn mask(
    model: &Arc<Model>,
    settings: &RecallSettings,
    keywords: &Keywords<'_>,
    job: &Job<'_>,
) -> Result<Option<State>> {
    let Some(mask) = keywords.object("mask") else { return Ok(None) };
    if let Ok(rows) = mask.extract::<Rows<'_>>() {
        let masks = <[State; 1]>::try_from(rows.to_states(job)?);
        let [mask] = masks.map_err(|_| anyhow!("mask must be one pattern, for all the cues"))?;
        return Ok(Some(mask));
    }
    let path: PathBuf = mask.extract()?;
    let model = model.clone();
    let side = settings.side;
    let reader = hop_io::Reader::new(job.limit);
    job.run(move |_| Ok(Some(read_mask(&path, &model.layer(side)?, &reader)?)))
}
