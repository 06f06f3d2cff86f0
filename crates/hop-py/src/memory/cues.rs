//! Cues on their way to a recall, from arrays, texts or files.

use std::sync::Arc;

use anyhow::anyhow;
use hop_core::Element;
use hop_io::patterns::{parse_values, read_cues_for, read_mask};
use hop_memory::{Catalog, Cues, Fitted, Layer, Model, Origin, Polarity, RecallSettings, State};
use ndarray::ArrayView2;
use pyo3::prelude::*;

use super::patterns::Files;
use crate::arrays::{Reader, Rows};
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::reading::{FOR_FILES, Read, read_files};

/// With no source, each stored pattern is a cue.
#[derive(FromPyObject)]
pub enum CueSource<'py> {
    Array(Rows<'py>),
    Described {
        rows: Rows<'py>,
        labels: Option<Vec<String>>,
        /// What is known of cues that came from files.
        catalog: Option<Bound<'py, PyAny>>,
    },
    Files(Files),
    Words {
        words: Vec<String>,
    },
    Typed {
        text: String,
    },
}

pub fn cues(
    source: Option<CueSource<'_>>,
    model: &Arc<Model>,
    settings: &RecallSettings,
    keywords: &Keywords<'_>,
    job: &Job<'_>,
) -> Result<Read<Cues>> {
    if !matches!(source, Some(CueSource::Files(_))) {
        keywords.refuse(FOR_FILES, "without files")?;
    }
    let layer = &model.layer(settings.side)?;
    let contents = match source {
        Some(CueSource::Array(rows)) => {
            return of_array(&rows, None, Some(Origin::Numbers), layer, keywords, job);
        }
        Some(CueSource::Described { rows, labels, catalog }) => {
            let origin = match catalog {
                Some(catalog) => pythonize::depythonize::<Catalog>(&catalog)?.source(),
                None => Some(Origin::Numbers),
            };
            return of_array(&rows, labels, origin, layer, keywords, job);
        }
        Some(CueSource::Files(files)) => {
            return of_files(files, model.clone(), settings.clone(), keywords);
        }
        Some(CueSource::Words { words }) => Cues::from_words(words, layer)?,
        Some(CueSource::Typed { text }) => {
            let values = parse_values(&text)?;
            Cues::Values([(text, values)].into_iter().collect())
        }
        None => Cues::Stored,
    };
    keywords.refuse(&["polarity"], "without arrays or files")?;
    Ok(Read { contents, notes: Vec::new() })
}

fn of_files(
    files: Files,
    model: Arc<Model>,
    settings: RecallSettings,
    keywords: &Keywords<'_>,
) -> Result<Read<Cues>> {
    read_files(keywords, move |reader| {
        let layer = model.layer(settings.side)?;
        let cues = read_cues_for(&files.paths, &layer, &settings, &files.reader(reader))?;
        match files.labels {
            Some(labels) => Ok(cues.with_labels(labels)?),
            None => Ok(cues),
        }
    })
}

fn of_array(
    rows: &Rows<'_>,
    labels: Option<Vec<String>>,
    origin: Option<Origin>,
    layer: &Layer<'_>,
    keywords: &Keywords<'_>,
    job: &Job<'_>,
) -> Result<Read<Cues>> {
    let are_outputs = keywords.or_default("outputs")?;
    if are_outputs {
        keywords.refuse(&["polarity"], "on real-valued cues")?;
    }
    let polarity = keywords.choice("polarity")?;
    let fitted = rows.read(job, ToCues { layer, are_outputs, origin, polarity })?;
    let contents = match labels {
        Some(labels) => fitted.contents.with_labels(labels)?,
        None => fitted.contents,
    };
    Ok(Read { contents, notes: Vec::from_iter(fitted.note) })
}

struct ToCues<'a> {
    layer: &'a Layer<'a>,
    /// Whether the values are the circuit's outputs, even if they look like bits.
    are_outputs: bool,
    origin: Option<Origin>,
    polarity: Option<Polarity>,
}

impl Reader for ToCues<'_> {
    type Output = Fitted<Cues>;

    fn read<T: Element + Sync>(self, rows: ArrayView2<'_, T>) -> Result<Fitted<Cues>> {
        if !self.are_outputs {
            return Ok(self.layer.fit_cues(rows, self.origin, self.polarity)?);
        }
        let outputs: Vec<_> = rows.outer_iter().map(|row| row.mapv(T::to_number)).collect();
        Ok(Fitted { contents: Cues::Outputs(outputs.into()), note: None })
    }
}

/// The argument `mask`, which is an array of one row or a file.
pub fn mask(
    model: &Arc<Model>,
    settings: &RecallSettings,
    keywords: &Keywords<'_>,
    job: &Job<'_>,
) -> Result<Option<State>> {
    let Some(mask) = keywords.object("mask") else { return Ok(None) };
    let not_one = || anyhow!("mask must be one pattern, for all the cues");
    if let Ok(rows) = mask.extract::<Rows<'_>>() {
        let [mask] = <[State; 1]>::try_from(rows.to_states(job)?).map_err(|_| not_one())?;
        return Ok(Some(mask));
    }
    let files: Files = mask.extract()?;
    let reader = files.reader(&hop_io::Reader::new(job.limit));
    let [path] = <[_; 1]>::try_from(files.paths).map_err(|_| not_one())?;
    let model = model.clone();
    let side = settings.side;
    job.run(move |_| Ok(Some(read_mask(&path, &model.layer(side)?, &reader)?)))
}
