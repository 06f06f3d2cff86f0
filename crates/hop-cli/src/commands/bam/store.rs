//! `hop bam store`.

use std::path::PathBuf;
use std::slice;

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hop_io::ModelFile;
use hop_io::patterns::{self, Options};
use hop_memory::{Collection, CoreError, Error, Model, Pairing, Side, Size, StoreSettings};

use crate::args::Plot;
use crate::commands::rules::{RuleName, Sharpness};
use crate::commands::stored;
use crate::session::{Exit, Job, Session, Usage, check_outputs, refuse_flags};

/// Store pairs: rows are paired by position, and two folders by file stem
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop bam store letters/ names.txt --words y -o pairs.hop")]
pub struct Args {
    /// The first pattern of each pair: a file or a folder
    x: PathBuf,
    /// The second pattern of each pair
    y: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// The storage rule
    #[arg(long, default_value = "auto", value_parser = pair_rules())]
    rule: RuleName,
    #[command(flatten)]
    sharpness: Sharpness,
    /// Scale images to this size
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Numbers above X are high; pixels darker than X (0 to 1) are ink
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Which sides are lists of words
    #[arg(long)]
    words: Option<Sides>,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Sides {
    X,
    Y,
    Both,
}

fn pair_rules() -> impl TypedValueParser<Value = RuleName> {
    PossibleValuesParser::new(["auto", "hebb", "dense"])
        .try_map(|name| RuleName::from_str(&name, false))
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    args.sharpness.check(&[args.rule])?;
    if args.words == Some(Sides::Both) {
        let flags = [("--size", args.size.is_some()), ("--threshold", args.threshold.is_some())];
        refuse_flags(&flags, "with --words both")?;
    }
    check_outputs([&args.x, &args.y], [&args.output].into_iter().chain(&args.plot.path))?;
    Model::check_replaceable(&args.output)?;

    let (x, y) = rayon::join(|| args.read(Side::X, session), || args.read(Side::Y, session));
    let x = x?;
    let y = y?;
    let pairing = if args.x.is_dir() && args.y.is_dir() {
        Pairing::ByName { x: args.stems(Side::X, &x)?, y: args.stems(Side::Y, &y)? }
    } else {
        Pairing::ByPosition
    };
    let rule = args.sharpness.storage(args.rule);
    let bytes = rule.bytes_needed_for_pairs(x.count(), x.neurons() + y.neurons());
    session.memory_limit().allow("these pairs", bytes)?;

    let settings = StoreSettings { rule: Some(rule), seed: session.seed() };
    let (pairs, seconds) = session
        .watch(Job::Whole, |observer| Model::store_pairs(x, y, &pairing, &settings, observer))
        .map_err(|error| args.name_files(error))?;
    stored::finish(&pairs, seconds, &args.output, &args.plot, session)
}

impl Args {
    fn paths(&self, side: Side) -> &[PathBuf] {
        slice::from_ref(side.pick(&self.x, &self.y))
    }

    fn is_words(&self, side: Side) -> bool {
        self.words == Some(Sides::Both) || self.words == Some(side.pick(Sides::X, Sides::Y))
    }

    fn has_images(&self, side: Side) -> Result<bool> {
        Ok(patterns::files(self.paths(side))?.iter().any(|path| patterns::is_image(path)))
    }

    /// `--size` belongs to the sides that are image files, or else to the first that is not words.
    fn takes_size(&self, side: Side) -> Result<bool> {
        let is_first = side == Side::X || self.is_words(Side::X);
        Ok(self.has_images(side)? || (is_first && !self.has_images(side.other())?))
    }

    fn read(&self, side: Side, session: &Session) -> Result<Collection> {
        let words = self.is_words(side);
        let mut options = Options { words, limit: session.memory_limit(), ..Options::default() };
        if !words {
            options.threshold = self.threshold;
            options.size = if self.takes_size(side)? { self.size } else { None };
        } else if self.has_images(side)? {
            bail!(Usage(format!("--words names the {side} side, which holds images")));
        }
        let (patterns, catalog) = patterns::read_patterns(self.paths(side), &options)?;
        Ok(Collection::from_bits(patterns, catalog)?)
    }

    /// The stem of each pattern's file, or the labels if some file holds several patterns.
    fn stems(&self, side: Side, patterns: &Collection) -> Result<Vec<String>> {
        let files = patterns::files(self.paths(side))?;
        if files.len() != patterns.count() {
            return Ok(patterns.catalog().labels.clone());
        }
        let stem =
            |file: &PathBuf| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(files.iter().map(stem).collect())
    }

    fn name_files(&self, error: Error) -> anyhow::Error {
        let x_name = self.x.display();
        let y_name = self.y.display();
        match error {
            Error::Core(CoreError::UnequalSides { x, y }) => {
                anyhow!(
                    "X has {x} patterns ({x_name}) but Y has {y} ({y_name}); each X needs one Y"
                )
            }
            Error::Unpaired(stem) => {
                anyhow!("{y_name}: no file of its own pairs with {stem} in {x_name}")
            }
            other => other.into(),
        }
    }
}
