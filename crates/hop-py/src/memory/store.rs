//! The ways to make a model.

use std::sync::Arc;

use hop_io::patterns::{Options, Pairs, read_more_patterns, read_pairs};
use hop_io::{Reader, read_network};
use hop_memory::{
    Coding, GivenSettings, Matrix, Model, Network, Pairing, Side, Storage, Stored, per_neuron,
};

use super::patterns::{Files, Source, options};
use super::settings::storing;
use crate::arrays::Rows;
use crate::error::{Result, require};
use crate::job::Job;
use crate::keywords::Keywords;
use crate::reading::{FOR_FILES, OrFile, Read, read_files};

/// A new model, and what is known of its making.
pub struct Made {
    pub stored: Stored,
    pub seconds: f64,
    /// Each line and column of its files that was not taken as data.
    pub notes: Vec<String>,
}

pub fn store(source: Source<'_>, keywords: &Keywords<'_>) -> Result<Made> {
    let settings = storing(keywords)?;
    settings.check()?;
    let keeps_values = matches!(settings.storage(), Storage::Softmax { .. });
    let Read { contents: patterns, notes } = source.collect(keeps_values, keywords)?;
    let job = Job::from(keywords)?;
    job.limit.allow("this memory", settings.bytes_needed(patterns.count(), patterns.neurons()))?;
    let (stored, seconds) =
        job.time(move |observer| Ok(Model::store(patterns, &settings, observer)?))?;
    Ok(Made { stored, seconds, notes })
}

pub fn append(model: &Arc<Model>, source: Source<'_>, keywords: &Keywords<'_>) -> Result<Made> {
    let settings = storing(keywords)?;
    let all_settings = model.settings_for_append(&settings)?;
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
    let bytes = all_settings.bytes_needed(layer.count() + more.count(), layer.neurons());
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

/// A model of weights that were made elsewhere, and of any patterns that they are meant to hold.
pub fn network(
    weights: OrFile<Rows<'_>>,
    patterns: Option<Source<'_>>,
    keywords: &Keywords<'_>,
) -> Result<Read<Model>> {
    let coding: Option<Coding> = keywords.get("coding")?;
    let given =
        GivenSettings { sequence: keywords.or_default("sequence")?, scale: keywords.get("scale")? };
    let job = Job::from(keywords)?;
    let Some(patterns) = patterns else {
        keywords.refuse(&["size", "threshold"], "without patterns")?;
        require(!given.sequence, "sequence has no effect without patterns")?;
        let Read { contents: matrix, notes } = match weights {
            OrFile::File(path) => {
                read_files(keywords, move |reader| Ok(read_network(&path, coding, reader)?))?
            }
            OrFile::Given(_) => {
                keywords.refuse(FOR_FILES, "without a file")?;
                Read { contents: bare_matrix(weights, coding, &job)?, notes: Vec::new() }
            }
        };
        let scale = given.scale.unwrap_or(matrix.scale());
        let matrix = with_constants(matrix, keywords)?.with_scale(scale)?;
        return Ok(Read { contents: Model::Network(matrix), notes });
    };
    let matrix = with_constants(bare_matrix(weights, coding, &job)?, keywords)?;
    let Read { contents: patterns, notes } = patterns.collect(false, keywords)?;
    let model = job.run(move |_| Ok(Model::from_network(patterns, matrix, &given)?))?;
    Ok(Read { contents: model, notes })
}

/// The weights, read with no argument that concerns tables.
fn bare_matrix(weights: OrFile<Rows<'_>>, coding: Option<Coding>, job: &Job<'_>) -> Result<Matrix> {
    match weights {
        OrFile::File(path) => {
            let reader = Reader::new(job.limit);
            job.run(move |_| Ok(read_network(&path, coding, &reader)?))
        }
        OrFile::Given(rows) => {
            let weights = rows.to_matrix(job)?;
            job.run(move |_| Ok(Matrix::from_array(weights, coding.unwrap_or_default())?))
        }
    }
}

/// Adds the arguments `thresholds` and `input`.
fn with_constants(mut matrix: Matrix, keywords: &Keywords<'_>) -> Result<Matrix> {
    let neurons = matrix.neurons();
    if let Some(thresholds) = keywords.vector("thresholds")? {
        let has_none = matrix.thresholds().iter().all(|&threshold| threshold == 0.0);
        require(has_none, "thresholds would replace those in the file")?;
        matrix = matrix.with_thresholds(per_neuron(thresholds.view(), neurons).view())?;
    }
    if let Some(input) = keywords.vector("input")? {
        matrix = matrix.with_input(per_neuron(input.view(), neurons).view())?;
    }
    Ok(matrix)
}
