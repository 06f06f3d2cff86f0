//! `hop bam store`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hop_io::ModelFile;
use hop_io::patterns::{Options, Pairs, read_pairs};
use hop_memory::{CoreError, Error, Model, Side, Size, Storage, StoreSettings};

use crate::args::{Plot, Reading};
use crate::commands::rules::{RuleName, Sharpness};
use crate::commands::stored;
use crate::session::{Exit, Job, Session, refuse_flags};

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
    reading: Reading,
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
    let rule = Storage::named(&args.rule.name(), args.sharpness.constants())?;
    if args.words == Some(Sides::Both) {
        let flags = [("--size", args.size.is_some()), ("--threshold", args.threshold.is_some())];
        refuse_flags(&flags, "with --words both")?;
    }
    session.check_outputs([&args.x, &args.y], [&args.output].into_iter().chain(&args.plot.path))?;
    Model::check_replaceable(&args.output)?;

    let words: &[Side] = match args.words {
        None => &[],
        Some(Sides::X) => &[Side::X],
        Some(Sides::Y) => &[Side::Y],
        Some(Sides::Both) => &[Side::X, Side::Y],
    };
    let Pairs { x, y, pairing } = args.reading.read(session, |reader| {
        let options = Options {
            size: args.size,
            threshold: args.threshold,
            reader: reader.clone(),
            ..Options::default()
        };
        Ok(read_pairs(&args.x, &args.y, words, &options)?)
    })?;
    let bytes = rule.bytes_needed_for_pairs(x.count(), x.neurons() + y.neurons());
    session.memory_limit().allow("these pairs", bytes)?;

    let settings = StoreSettings { seed: session.seed(), ..rule.into() };
    let (pairs, seconds) = session
        .watch(Job::Whole, |observer| Model::store_pairs(x, y, &pairing, &settings, observer))
        .map_err(|error| args.name_files(error))?;
    stored::finish(&pairs, seconds, &args.output, &args.plot, session)
}

impl Args {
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
