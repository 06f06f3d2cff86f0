//! The ways to make a model.

use std::path::PathBuf;
use std::sync::Arc;

use hop_io::patterns::{Options, Pairs, read_more_patterns, read_pairs};
use hop_memory::{Coding, Matrix, Model, Network, Pairing, Side, Storage, Stored, per_neuron};
use pyo3::prelude::*;

use super::patterns::{Files, Source, options};
use super::settings::storing;
use crate::arrays::Rows;
use crate::error::{Result, require};
use crate::job::Job;
use crate::keywords::Keywords;
use crate::reading::{FOR_FILES, Read, read_files};

/// A new model, and what is known of its making.
pub struct Made {
    pub stored: Stored,
    pub seconds: f64,
    /// Each line and column of its files that was not taken as data.
    pub notes: Vec<String>,
}

pub fn store(source: Source<'_>, keywords: &Keywords<'_>) -> Result<Made> {
    let settings = storing(keywords)?;
    let rule = settings.rule.unwrap_or_default();
    let keeps_values = matches!(rule, Storage::Softmax { .. });
    let Read { contents: patterns, notes } = source.collect(keeps_values, keywords)?;
    let job = Job::from(keywords)?;
    job.limit.allow("this memory", rule.bytes_needed(patterns.count(), patterns.neurons()))?;
    let (stored, seconds) =
        job.time(move |observer| Ok(Model::store(patterns, &settings, observer)?))?;
    Ok(Made { stored, seconds, notes })
}

pub fn append(model: &Arc<Model>, source: Source<'_>, keywords: &Keywords<'_>) -> Result<Made> {
    let settings = storing(keywords)?;
    let rule = model.rule_for_append(&settings)?;
    let layer = model.layer(None)?;
    let Read { contents: more, notes } = match source {
        Source::Given(given) => given.convert(layer.catalog().threshold, keywords)?,
        Source::Files(Files { paths, .. }) => {
            let model = model.clone();
            read_files(keywords, move |reader| {
                Ok(read_more_patterns(&paths, &model.layer(None)?, reader)?)
            })?
        }
    };
    let job = Job::from(keywords)?;
    let bytes = rule.bytes_needed(layer.count() + more.count(), layer.neurons());
    job.limit.allow("this memory", bytes)?;
    let model = model.clone();
    let (stored, seconds) =
        job.time(move |observer| Ok(model.append(more, &settings, observer)?))?;
    Ok(Made { stored, seconds, notes })
}

pub fn store_pairs(x: Source<'_>, y: Source<'_>, keywords: &Keywords<'_>) -> Result<Made> {
    let settings = storing(keywords)?;
    let Read { contents: Pairs { x, y, pairing }, notes } = pairs(x, y, keywords)?;
    let job = Job::from(keywords)?;
    let rule = settings.rule.unwrap_or_default();
    let bytes = rule.bytes_needed_for_pairs(x.count(), x.neurons() + y.neurons());
    job.limit.allow("these pairs", bytes)?;
    let (stored, seconds) =
        job.time(move |observer| Ok(Model::store_pairs(x, y, &pairing, &settings, observer)?))?;
    Ok(Made { stored, seconds, notes })
}

/// Two folders pair by the stems of their files, and anything else by position.
fn pairs(x: Source<'_>, y: Source<'_>, keywords: &Keywords<'_>) -> Result<Read<Pairs>> {
    if let (Source::Files(x), Source::Files(y)) = (&x, &y)
        && let ([x_path], [y_path]) = (x.paths.as_slice(), y.paths.as_slice())
    {
        let paths = [x_path.clone(), y_path.clone()];
        let mut words = vec![Side::X, Side::Y];
        words.retain(|side| side.pick(x, y).are_words);
        let options = options(keywords)?;
        return read_files(keywords, move |reader| {
            let options = Options { reader: reader.clone(), ..options };
            Ok(read_pairs(&paths[0], &paths[1], &words, &options)?)
        });
    }
    let x = x.collect(false, keywords)?;
    let y = y.collect(false, keywords)?;
    let contents = Pairs { x: x.contents, y: y.contents, pairing: Pairing::ByPosition };
    Ok(Read { contents, notes: [x.notes, y.notes].concat() })
}

#[derive(FromPyObject)]
pub enum Weights<'py> {
    Matrix(Rows<'py>),
    File(PathBuf),
}

/// The weights, with the arguments `coding`, `thresholds` and `input`.
pub fn matrix(weights: Weights<'_>, keywords: &Keywords<'_>) -> Result<Read<Matrix>> {
    let coding: Option<Coding> = keywords.get("coding")?;
    let job = Job::from(keywords)?;
    let Read { contents: mut matrix, notes } = match weights {
        Weights::File(path) => {
            read_files(keywords, move |reader| Ok(hop_io::read_network(&path, coding, reader)?))?
        }
        Weights::Matrix(rows) => {
            keywords.refuse(FOR_FILES, "without a file")?;
            let weights = rows.to_matrix(&job)?;
            let build = move || Ok(Matrix::from_array(weights, coding.unwrap_or_default())?);
            Read { contents: job.of_size(rows.size()).run(|_| build())?, notes: Vec::new() }
        }
    };
    let neurons = matrix.neurons();
    if let Some(thresholds) = keywords.vector("thresholds")? {
        let has_none = matrix.thresholds().iter().all(|&threshold| threshold == 0.0);
        require(has_none, "thresholds would replace those in the file")?;
        matrix = matrix.with_thresholds(per_neuron(thresholds.view(), neurons).view())?;
    }
    if let Some(input) = keywords.vector("input")? {
        matrix = matrix.with_input(per_neuron(input.view(), neurons).view())?;
    }
    Ok(Read { contents: matrix, notes })
}
