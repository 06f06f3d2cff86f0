//! From the command line to prepared cues.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use hop_io::{ErrorKind, Reader, patterns};
use hop_memory::{Batch, CoreError, Cues, Error, Layer, Model, RecallSettings, Side};

use crate::args::{PatternReading, fraction};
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
    /// Flip this share of each cue's known bits (for covariance, move this share of its active neurons; for softmax, redraw this share of its entries)
    #[arg(long, value_name = "F", value_parser = fraction)]
    noise: Option<f64>,
    /// A pattern whose ink or 1s mark the unknown neurons of every cue
    #[arg(long, value_name = "FILE")]
    pub mask: Option<PathBuf>,
    /// Hold the known neurons fixed
    #[arg(long)]
    clamp: bool,
    /// List the K patterns that are most like each cue
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,
    /// The overlap from which an end state is near a pattern [default: 0.95]
    #[arg(long, value_name = "M", value_parser = fraction)]
    near: Option<f64>,
    #[command(flatten)]
    reading: PatternReading,
}

impl CueArgs {
    /// The settings that these flags give, but for the mask, which [`prepare`] reads.
    pub fn settings(&self, session: &Session) -> RecallSettings {
        RecallSettings {
            noise: self.noise,
            clamp: self.clamp,
            top: self.top.map(|count| count as usize),
            near: self.near,
            seed: session.seed(),
            ..RecallSettings::default()
        }
    }
}

/// Reads the cues and their mask, and makes them ready to run.
pub fn prepare<'a>(
    model: &'a Model,
    source: Source<'_>,
    flags: &CueArgs,
    mut settings: RecallSettings,
    session: &Session,
) -> Result<Batch<'a>> {
    let layer = model.layer(settings.side)?;
    add_mask(model, &layer, flags, &mut settings, session)?;
    let cues = flags.reading.read(session, |reader| read(source, &layer, &settings, reader))?;
    let job = if settings.is_continuous() { "the circuit" } else { "recalling these cues" };
    session.memory_limit().allow(job, model.bytes_to_recall(&cues, &settings))?;
    model.prepare(cues, &settings).map_err(|error| explain(error, &layer))
}

/// [`prepare`] for a BAM with cues for X and for Y.
pub fn prepare_both<'a>(
    model: &'a Model,
    [x, y]: [Source<'_>; 2],
    flags: &CueArgs,
    mut settings: RecallSettings,
    session: &Session,
) -> Result<Batch<'a>> {
    let x_layer = model.layer(Some(Side::X))?;
    let y_layer = model.layer(Some(Side::Y))?;
    add_mask(model, &x_layer, flags, &mut settings, session)?;
    let [x, y] = flags.reading.read(session, |reader| {
        Ok([read(x, &x_layer, &settings, reader)?, read(y, &y_layer, &settings, reader)?])
    })?;
    session.memory_limit().allow("recalling these cues", model.bytes_to_recall(&x, &settings))?;
    model.prepare_both(x, y, &settings).map_err(|error| explain(error, &x_layer))
}

/// Reads the mask, once the other settings are known to be good.
fn add_mask(
    model: &Model,
    layer: &Layer<'_>,
    flags: &CueArgs,
    settings: &mut RecallSettings,
    session: &Session,
) -> Result<()> {
    model.check_recall(settings)?;
    if let Some(path) = &flags.mask {
        settings.mask = Some(patterns::read_mask(path, layer, session.reader())?);
    }
    Ok(())
}

fn read(
    source: Source<'_>,
    layer: &Layer<'_>,
    settings: &RecallSettings,
    reader: &Reader,
) -> Result<Cues> {
    match source {
        Source::Stored => Ok(Cues::Stored),
        Source::Word(word) => Ok(Cues::Word(word.into())),
        Source::Typed(text) => parse_typed(text, layer, settings),
        Source::Files(paths) => {
            Ok(patterns::read_cues_for(paths, layer, settings, reader).map_err(suggest_typing)?)
        }
    }
}

/// For a network given by hand, a list such as `0,0` is the circuit's outputs, and not bits.
fn parse_typed(text: &str, layer: &Layer<'_>, settings: &RecallSettings) -> Result<Cues> {
    let values = [(text.to_owned(), patterns::parse_values(text)?)].into_iter().collect();
    let is_list = text.contains([',', ' ']);
    let is_altered = settings.noise.is_some() || settings.mask.is_some();
    let are_outputs = settings.is_continuous() && layer.count() == 0 && is_list && !is_altered;
    Ok(if are_outputs { Cues::Outputs(values) } else { Cues::Values(values) })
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
