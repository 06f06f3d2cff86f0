//! `hop bam store`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use hop_bam::{Bam, Side};
use hop_core::{Coding, Patterns, Rule};
use hop_io::Model;
use hop_io::patterns::{self, Catalog, Options, Size};

use super::pair_labels;
use crate::args::Plot;
use crate::commands::inspect;
use crate::commands::rules::{RuleName, Sharpness};
use crate::commands::stored::Stored;
use crate::session::{Exit, Session, Usage, check_outputs, timed};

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
    #[arg(long, default_value = "auto", value_parser = clap::builder::TypedValueParser::try_map(
        clap::builder::PossibleValuesParser::new(["auto", "hebb", "dense"]), |name| RuleName::from_str(&name, false)))]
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

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    args.sharpness.check(&[args.rule])?;
    check_outputs([&args.x, &args.y], [&args.output].into_iter().chain(&args.plot.path))?;
    Model::check_replaceable(&args.output)?;
    let (x, y) =
        rayon::join(|| read_side(args, Side::X, session), || read_side(args, Side::Y, session));
    let ((x, x_catalog), (mut y, mut y_catalog)) = (x?, y?);
    ensure!(
        x.count() == y.count(),
        "X has {} patterns ({}) but Y has {} ({}); each X needs one Y",
        x.count(),
        args.x.display(),
        y.count(),
        args.y.display()
    );
    if args.x.is_dir() && args.y.is_dir() {
        let order = partners_by_stem(args, &x_catalog, &y_catalog)?;
        y = Patterns::new(order.iter().filter_map(|&place| y.get(place)))?;
        y_catalog.labels = order.iter().map(|&place| y_catalog.labels[place].clone()).collect();
    }
    let x_neurons = x.neurons();
    session
        .memory_limit()
        .allow("these pairs", 2 * Rule::Hebb.bytes_needed(x.count(), x_neurons + y.neurons()))?;
    let coding =
        if x_catalog.coding == y_catalog.coding { x_catalog.coding } else { Coding::Bipolar };
    let ((bam, trial, stable), seconds) = timed(|| {
        let (bam, trial) = match args.sharpness.rule(args.rule) {
            Some(rule) => (Bam::store(x, y, rule, coding)?, None),
            None => Bam::store_auto(x, y, coding, session.seed())
                .map(|(bam, trial)| (bam, Some(trial)))?,
        };
        let stable = bam.stable();
        anyhow::Ok((bam, trial, stable))
    })?;
    let report = Stored::of_bits(
        bam.pairs(),
        bam.rule(),
        trial,
        &pair_labels(&x_catalog, &y_catalog),
        &stable,
        seconds,
    );
    let model = Model::Bam(bam, [x_catalog, y_catalog]);
    model.save(&args.output)?;
    if let Some(path) = &args.plot.path {
        inspect::figure(&model)?.save(path)?;
    }
    session.report(&report.paired(x_neurons))
}

/// For each X, the place of the Y whose file has the same stem.
fn partners_by_stem(args: &Args, x: &Catalog, y: &Catalog) -> Result<Vec<usize>> {
    let stems = |folder: &PathBuf, catalog: &Catalog| -> Result<Vec<String>> {
        let files = patterns::files(std::slice::from_ref(folder))?;
        let stems = files
            .iter()
            .map(|file| file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        Ok(if files.len() == catalog.labels.len() {
            stems.collect()
        } else {
            catalog.labels.clone()
        })
    };
    let mut places: HashMap<String, usize> = stems(&args.y, y)?.into_iter().zip(0..).collect();
    let partner = |stem: &String| {
        places.remove(stem).with_context(|| {
            format!(
                "{}: no file of its own pairs with {stem} in {}",
                args.y.display(),
                args.x.display()
            )
        })
    };
    stems(&args.x, x)?.iter().map(partner).collect()
}

/// `--size` belongs to the sides that are image files, or else to X.
fn read_side(args: &Args, side: Side, session: &Session) -> Result<(Patterns, Catalog)> {
    let paths = |side: Side| [side.pick(&args.x, &args.y).clone()];
    let has_images = |side| {
        anyhow::Ok(patterns::files(&paths(side))?.iter().any(|path| patterns::is_image(path)))
    };
    let is_words =
        |side: Side| args.words.is_some_and(|words| words != side.pick(Sides::Y, Sides::X));
    let words = is_words(side);
    let sized = !words
        && (has_images(side)?
            || (!has_images(side.other())? && (side == Side::X || is_words(Side::X))));
    let options = Options {
        size: args.size.filter(|_| sized),
        threshold: args.threshold.filter(|_| !words),
        words,
        limit: session.memory_limit(),
    };
    if words && has_images(side)? {
        bail!(Usage(format!("--words names the {side} side, which holds images")));
    }
    Ok(patterns::read_patterns(&paths(side), &options)?)
}
