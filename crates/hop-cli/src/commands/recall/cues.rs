//! From the command line to prepared cues.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use hop_io::ErrorKind;
use hop_io::patterns::{self, Form};
use hop_memory::{Batch, CoreError, Cues, Error, Layer, MemoryLimit, Model, RecallSettings};

use crate::args::fraction;
use crate::session::Session;

/// Where cues come from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Stored,
    Files(&'a [PathBuf]),
    Word(&'a str),
    Typed(&'a str),
}

impl<'a> Source<'a> {
    /// Whichever of these flags was given.
    pub fn new(word: &'a Option<String>, typed: &'a Option<String>, files: &'a [PathBuf]) -> Self {
        match (word, typed) {
            (Some(word), _) => Self::Word(word),
            (_, Some(typed)) => Self::Typed(typed),
            _ if files.is_empty() => Self::Stored,
            _ => Self::Files(files),
        }
    }
}

#[derive(clap::Args)]
pub struct CueArgs {
    /// Flip this share of each cue's known bits (for softmax, redraw this share of its entries)
    #[arg(long, value_name = "F", value_parser = fraction)]
    noise: Option<f64>,
    /// A pattern whose ink or 1s mark the unknown neurons of every cue
    #[arg(long, value_name = "FILE")]
    pub mask: Option<PathBuf>,
    /// Hold the known neurons fixed
    #[arg(long)]
    clamp: bool,
}

impl CueArgs {
    /// The settings that these flags give, but for the mask, which [`prepare`] reads.
    pub fn settings(&self, session: &Session) -> RecallSettings {
        let seed = session.seed();
        RecallSettings { noise: self.noise, clamp: self.clamp, seed, ..RecallSettings::default() }
    }
}

/// Reads the cues and their mask, and makes them ready to run.
pub fn prepare<'a>(
    model: &'a Model,
    source: Source<'_>,
    mask: Option<&Path>,
    mut settings: RecallSettings,
    session: &Session,
) -> Result<Batch<'a>> {
    model.check_recall(&settings)?;
    let limit = session.memory_limit();
    let layer = model.layer(settings.side)?;
    if let Some(path) = mask {
        settings.mask = Some(patterns::read_mask(path, layer.catalog(), layer.neurons(), limit)?);
    }
    let cues = match source {
        Source::Stored => Cues::Stored,
        Source::Word(word) => Cues::Word(word.into()),
        Source::Typed(text) => parse_typed(text, &layer, &settings)?,
        Source::Files(paths) => read_files(paths, &layer, &settings, limit)?,
    };
    let job = if settings.is_continuous() { "the circuit" } else { "recalling these cues" };
    limit.allow(job, model.bytes_to_recall(&cues, &settings))?;
    model.prepare(cues, &settings).map_err(|error| explain(error, &layer))
}

/// For a network given by hand, a list such as `0,0` is the circuit's outputs, and not bits.
fn parse_typed(text: &str, layer: &Layer<'_>, settings: &RecallSettings) -> Result<Cues> {
    let values = [(text.to_owned(), patterns::parse_values(text)?)].into_iter().collect();
    let is_list = text.contains([',', ' ']);
    let is_altered = settings.noise.is_some() || settings.mask.is_some();
    let are_outputs = settings.is_continuous() && layer.count() == 0 && is_list && !is_altered;
    Ok(if are_outputs { Cues::Outputs(values) } else { Cues::Values(values) })
}

fn read_files(
    paths: &[PathBuf],
    layer: &Layer<'_>,
    settings: &RecallSettings,
    limit: MemoryLimit,
) -> Result<Cues> {
    let catalog = layer.catalog();
    let read_values = || -> Result<Cues> {
        let cues = patterns::read_real_cues(paths, catalog, layer.neurons(), limit)?;
        let widened = cues.into_iter().map(|(label, cue)| (label, cue.mapv(f64::from)));
        Ok(Cues::Values(widened.collect()))
    };
    if layer.is_real() {
        return read_values();
    }
    // Words, images and numbers under a threshold are always bits.
    let may_be_outputs = settings.is_continuous()
        && catalog.form != Form::Words
        && catalog.threshold.is_none()
        && !patterns::files(paths)?.iter().any(|path| patterns::is_image(path));
    if may_be_outputs {
        let values = read_values()?;
        if values.are_real() {
            return Ok(values);
        }
    }
    let bits = patterns::read_cues(paths, catalog, layer.neurons(), limit);
    Ok(bits.map_err(suggest_typing)?.into())
}

/// A missing file with no extension may be a cue that was typed without its flag.
fn suggest_typing(mut error: hop_io::Error) -> hop_io::Error {
    if error.kind == ErrorKind::Io(io::ErrorKind::NotFound) && error.path.extension().is_none() {
        error.message += "; --help shows how to type out a state or a word";
    }
    error
}

fn explain(error: Error, layer: &Layer<'_>) -> anyhow::Error {
    match error {
        Error::NoPatterns => anyhow!("{error}; give a file of cues, or --state"),
        Error::NotWords if layer.is_real() => {
            anyhow!("this model takes real values, and the cue is a word")
        }
        Error::NotWords => {
            anyhow!("the cue is a word, but these patterns were not stored with --words")
        }
        Error::NotBits => {
            anyhow!("a typed cue holds 0, 1, -1 and ?; real outputs need --update ode")
        }
        Error::Core(CoreError::NoPairwiseWeights) => anyhow!("--update ode: {error}"),
        other => other.into(),
    }
}
