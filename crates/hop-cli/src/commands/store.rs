//! `hop store`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use hop_io::patterns::{self, Options};
use hop_io::{Lock, ModelFile, Reader};
use hop_memory::{
    Alterations, Catalog, Collection, Constants, Form, MemoryLimit, Model, Rule, Size, Storage,
    StoreSettings,
};

use super::rules::{RuleName, Sharpness};
use super::stored;
use crate::args::{PatternReading, Plot, ScoringArgs, fraction};
use crate::session::{Exit, Job, Session, refuse_flags};

/// Store patterns in a new memory, or add them to one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop store photos/ --size 128x128 -o photos.hop")]
pub struct Args {
    /// Tables, drawings, .npy or .npz arrays, images, or folders of them
    #[arg(required = true)]
    patterns: Vec<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// The storage rule [default: auto, or with --append the model's own]
    #[arg(long)]
    rule: Option<RuleName>,
    #[command(flatten)]
    sharpness: Sharpness,
    /// The threshold of the covariance rule [default: the one at which most patterns are stable]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    theta: Option<f64>,
    #[command(flatten)]
    scoring: ScoringArgs,
    /// Store the patterns in order, so that each leads to the next and the last to the first
    #[arg(long)]
    sequence: bool,
    /// Add to the patterns that MODEL holds, prepared as they were
    #[arg(long)]
    append: bool,
    /// Scale images to this size; a row or a grid of as many values is one image
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Numbers above X are high; pixels darker than X (0 to 1) are ink [default: each image's mean]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Read a word from each line of text
    #[arg(long, conflicts_with_all = ["size", "threshold"])]
    words: bool,
    /// Store colour images as grey, in a softmax memory
    #[arg(long, alias = "gray")]
    grey: bool,
    #[command(flatten)]
    reading: PatternReading,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    alterations: AlterationArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Altering the weights (by default those of --rule hebb)")]
struct AlterationArgs {
    /// Keep each neuron's weight onto itself
    #[arg(long)]
    keep_diagonal: bool,
    /// Cut each connection with this chance
    #[arg(long, value_name = "F", value_parser = fraction)]
    dilute: Option<f64>,
    /// Cut the two directions of a connection independently
    #[arg(long)]
    asymmetric: bool,
    /// Dream N times: relax from a random state, and weaken the state that it ends in
    #[arg(long, value_name = "N")]
    unlearn: Option<u32>,
    /// How much a dream weakens, where Hebb's rule adds 1 for a pattern [default: 0.05]
    #[arg(long, value_name = "X")]
    unlearn_rate: Option<f64>,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let settings = args.settings(session)?;
    session.check_outputs(&args.patterns, [&args.output].into_iter().chain(&args.plot.path))?;
    Model::check_replaceable(&args.output)?;
    let limit = session.memory_limit();

    // Two appends at once would each save the model without the other's patterns.
    let _turn = args.append.then(|| Lock::wait_for(&args.output)).transpose()?;
    let (stored, seconds) = if args.append {
        let model = Model::load(&args.output, limit)?;
        let all_settings =
            model.settings_for_append(&settings).map_err(|_| args.cannot_append())?;
        let layer = model.layer(None)?;
        args.check_same_preparation(layer.catalog())?;
        let more = args.reading.read(session, |reader| {
            Ok(patterns::read_more_patterns(&args.patterns, &layer, reader)?)
        })?;
        allow(&all_settings, layer.neurons(), model.bytes_to_append(&more, &settings)?, limit)?;
        session.watch(Job::Whole, |observer| model.append(more, &settings, observer))?
    } else {
        settings.check()?;
        let patterns =
            args.reading.read(session, |reader| args.read(settings.storage(), reader))?;
        let bytes = settings.bytes_needed(patterns.count(), patterns.neurons());
        allow(&settings, patterns.neurons(), bytes, limit)?;
        session.watch(Job::Whole, |observer| Model::store(patterns, &settings, observer))?
    };
    stored::finish(&stored, seconds, &args.output, &args.plot, session)
}

fn allow(settings: &StoreSettings, neurons: usize, bytes: u64, limit: MemoryLimit) -> Result<()> {
    let rule = settings.storage();
    // The automatic rule begins with a trial of Hebb's.
    let first_rule = if rule == Storage::Auto { Rule::Hebb.into() } else { rule };
    let job = format!("--rule {first_rule} on {neurons} neurons");
    Ok(limit.allow(&job, bytes)?)
}

impl Args {
    fn settings(&self, session: &Session) -> Result<StoreSettings> {
        let AlterationArgs { keep_diagonal, dilute, asymmetric, unlearn, unlearn_rate } =
            self.alterations;
        let settings = StoreSettings {
            sequence: self.sequence,
            alterations: Alterations { keep_diagonal, unlearn, unlearn_rate, dilute, asymmetric },
            similarity: self.scoring.similarity,
            separation: self.scoring.separation,
            seed: session.seed(),
            ..StoreSettings::default()
        };
        let constants = Constants { theta: self.theta, ..self.sharpness.constants() };
        Ok(settings.with_rule(self.rule.map(RuleName::name).as_deref(), constants)?)
    }

    fn read(&self, rule: Storage, reader: &Reader) -> Result<Collection> {
        let options = Options {
            size: self.size,
            threshold: self.threshold,
            words: self.words,
            colour: !self.grey,
            reader: reader.clone(),
        };
        let keeps_values = matches!(rule, Storage::Softmax { .. });
        if keeps_values {
            let flags = [("--threshold", self.threshold.is_some()), ("--words", self.words)];
            refuse_flags(&flags, "with --rule softmax, which keeps real values")?;
        } else {
            let flags = [("--grey", self.grey)];
            refuse_flags(&flags, "without --rule softmax, since bits have no colour")?;
        }
        Ok(patterns::read_collection(&self.patterns, &options, keeps_values)?)
    }

    fn check_same_preparation(&self, catalog: &Catalog) -> Result<()> {
        let size_differs = self.size.is_some() && self.size != catalog.form.scaled_size();
        let flags = [
            ("another --size", size_differs),
            (
                "another --threshold",
                self.threshold.is_some() && self.threshold != catalog.threshold,
            ),
            ("--grey", self.grey && catalog.form.channels() > 1),
            ("--words", self.words && catalog.form != Form::Words),
        ];
        refuse_flags(&flags, "with --append, which prepares patterns as the model's were")
    }

    fn cannot_append(&self) -> anyhow::Error {
        anyhow!(
            "{}: --append adds bits to a memory of bits, or real values to a softmax memory, and this is neither",
            self.output.display()
        )
    }
}
