//! The ways to make a model.

use std::sync::Arc;

use hop_io::patterns::{Options, Pairs, read_more_patterns, read_pairs};
use hop_io::{Reader, read_network};
use hop_memory::{
    Coding, Fitted, GivenSettings, Matrix, Model, Pairing, Side, Storage, Stored, with_constants,
};

use super::patterns::{Source, options, relabelled};
use super::settings::storing;
use crate::arrays::Rows;
use crate::error::Result;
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
    model.rule_for_append(&settings)?;
    let Read { contents: more, notes } = match source {
        Source::Given(given) => {
            let layer = model.layer(None)?;
            let more = given.convert(Some(&layer), keywords)?;
            let Fitted { contents, note } =
                layer.fit_patterns(more, keywords.choice("polarity")?)?;
            Read { contents, notes: Vec::from_iter(note) }
        }
        Source::Files(files) => {
            let model = model.clone();
            read_files(keywords, move |reader| {
                let layer = model.layer(None)?;
                let more = read_more_patterns(&files.paths, &layer, &files.reader(reader))?;
                relabelled(more, files.labels)
            })?
        }
    };
    let job = Job::from(keywords)?;
    job.limit.allow("this memory", model.bytes_to_append(&more, &settings)?)?;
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
        && let (Some(x_path), Some(y_path)) = (x.only_path(), y.only_path())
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
    let has_files = [&x, &y].iter().any(|side| matches!(side, Source::Files(_)));
    let collect = |side: Source<'_>| match side {
        // The size is for the other side.
        Source::Given(given) if has_files => {
            Ok(Read { contents: given.convert(None, keywords)?, notes: Vec::new() })
        }
        other => other.collect(false, keywords),
    };
    let x = collect(x)?;
    let y = collect(y)?;
    let contents = Pairs { x: x.contents, y: y.contents, pairing: Pairing::ByPosition };
    Ok(Read { contents, notes: [x.notes, y.notes].concat() })
}

/// A model of weights that were made elsewhere, and of any patterns that they are meant to hold.
pub fn network(
    weights: OrFile<Rows<'_>>,
    patterns: Option<Source<'_>>,
    keywords: &Keywords<'_>,
) -> Result<Read<Model>> {
    let coding: Option<Coding> = keywords.choice("coding")?;
    let given =
        GivenSettings { sequence: keywords.or_default("sequence")?, scale: keywords.get("scale")? };
    let job = Job::from(keywords)?;
    if patterns.is_none() {
        keywords.refuse(&["size", "threshold"], "without patterns")?;
    }
    let (matrix, patterns, notes) = match (weights, patterns) {
        (weights, Some(patterns)) => {
            let matrix = bare_matrix(weights, coding, &job)?;
            let Read { contents, notes } = patterns.collect(false, keywords)?;
            (matrix, Some(contents), notes)
        }
        (OrFile::File(path), None) => {
            let read =
                read_files(keywords, move |reader| Ok(read_network(&path, coding, reader)?))?;
            (read.contents, None, read.notes)
        }
        (weights, None) => {
            keywords.refuse(FOR_FILES, "without a file")?;
            (bare_matrix(weights, coding, &job)?, None, Vec::new())
        }
    };
    let matrix = with_constants(matrix, keywords.vector("thresholds")?, keywords.vector("input")?)?;
    let model = job.run(move |_| Ok(Model::given(matrix, patterns, &given)?))?;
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
