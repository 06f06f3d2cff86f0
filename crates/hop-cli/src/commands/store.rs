//! `hop store`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use hop_io::patterns::{self, Options};
use hop_io::{Lock, ModelFile, Reader};
use hop_memory::{
    Catalog, Collection, Form, MemoryLimit, Model, Rule, Size, Storage, StoreSettings,
};

use super::rules::{RuleName, Sharpness};
use super::stored;
use crate::args::{PatternReading, Plot};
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
    #[command(flatten)]
    reading: PatternReading,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    args.sharpness.check(args.rule.as_slice())?;
    session.check_outputs(&args.patterns, [&args.output].into_iter().chain(&args.plot.path))?;
    Model::check_replaceable(&args.output)?;
    let limit = session.memory_limit();
    let rule = args.rule.map(|name| args.sharpness.storage(name));
    let settings = StoreSettings { rule, seed: session.seed() };

    // Two appends at once would each save the model without the other's patterns.
    let _turn = args.append.then(|| Lock::wait_for(&args.output)).transpose()?;
    let (stored, seconds) = if args.append {
        let model = Model::load(&args.output, limit)?;
        let rule = model.rule_for_append(&settings).map_err(|_| args.cannot_append())?;
        let layer = model.layer(None)?;
        args.check_same_preparation(layer.catalog())?;
        let more = args.reading.read(session, |reader| {
            Ok(patterns::read_more_patterns(&args.patterns, &layer, reader)?)
        })?;
        allow(rule, layer.count() + more.count(), layer.neurons().max(more.neurons()), limit)?;
        session.watch(Job::Whole, |observer| model.append(more, &settings, observer))?
    } else {
        let patterns = args.reading.read(session, |reader| args.read(reader))?;
        allow(rule.unwrap_or_default(), patterns.count(), patterns.neurons(), limit)?;
        session.watch(Job::Whole, |observer| Model::store(patterns, &settings, observer))?
    };
    stored::finish(&stored, seconds, &args.output, &args.plot, session)
}

fn allow(rule: Storage, count: usize, neurons: usize, limit: MemoryLimit) -> Result<()> {
    // The automatic rule begins with a trial of Hebb's.
    let first_rule = if rule == Storage::Auto { Rule::Hebb.into() } else { rule };
    let job = format!("--rule {first_rule} on {neurons} neurons");
    Ok(limit.allow(&job, rule.bytes_needed(count, neurons))?)
}

impl Args {
    fn read(&self, reader: &Reader) -> Result<Collection> {
        let options = Options {
            size: self.size,
            threshold: self.threshold,
            words: self.words,
            reader: reader.clone(),
        };
        if self.rule == Some(RuleName::Softmax) {
            let flags = [("--threshold", self.threshold.is_some()), ("--words", self.words)];
            refuse_flags(&flags, "with --rule softmax, which keeps real values")?;
            let (rows, catalog) = patterns::read_real_patterns(&self.patterns, &options)?;
            return Ok(Collection::from_reals(rows, catalog)?);
        }
        let (bits, catalog) = patterns::read_patterns(&self.patterns, &options)?;
        Ok(Collection::from_bits(bits, catalog)?)
    }

    fn check_same_preparation(&self, catalog: &Catalog) -> Result<()> {
        let size_differs =
            self.size.is_some_and(|size| catalog.form != Form::Image { size, resize: true });
        let flags = [
            ("another --size", size_differs),
            (
                "another --threshold",
                self.threshold.is_some() && self.threshold != catalog.threshold,
            ),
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
