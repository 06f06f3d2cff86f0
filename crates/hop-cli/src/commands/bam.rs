//! `hop bam store` and `hop bam recall`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Subcommand, ValueEnum};
use hop_bam::{Bam, PairRecall, Side};
use hop_core::{Coding, Cue, Patterns, State};
use hop_dynamics::{Settings, Update};
use hop_io::Model;
use hop_io::patterns::{self, Catalog, Form, Options, Size};

use super::recall::{CueArgs, Frame, OutputArgs, Results, Row, Run, Source, Values, overlaps};
use super::store::{RuleName, Sharpness, Stored};
use crate::args::{Plot, Sweeps, UPDATES, named};
use crate::picture::Picture;
use crate::session::{Exit, Session, Usage, check_outputs, timed};

/// Bidirectional associative memory: pairs that recall each other
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop bam store letters/ names.txt --words y -o pairs.hop")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Store(StoreArgs),
    Recall(RecallArgs),
}

/// Store pairs: rows are paired by position, and two folders by file stem
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop bam store letters/ names.txt --words y -o pairs.hop")]
struct StoreArgs {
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

/// Recall the other side of a pair
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop bam recall pairs.hop --x letters/A.pbm --noise 0.1", group(ArgGroup::new("cue").required(true)))]
struct RecallArgs {
    /// The model file
    model: PathBuf,
    /// Cues for the X side
    #[arg(long, value_name = "CUES", num_args = 1.., group = "cue")]
    x: Vec<PathBuf>,
    /// Cues for the Y side
    #[arg(long, value_name = "CUES", num_args = 1.., group = "cue")]
    y: Vec<PathBuf>,
    /// The start of a word on the X side
    #[arg(long, value_name = "TEXT", group = "cue")]
    x_word: Option<String>,
    /// The start of a word on the Y side
    #[arg(long, value_name = "TEXT", group = "cue")]
    y_word: Option<String>,
    /// How the neurons of a layer are updated
    #[arg(long, default_value = "async", value_parser = named::<Update>(UPDATES))]
    update: Update,
    #[command(flatten)]
    sweeps: Sweeps,
    #[command(flatten)]
    preparation: CueArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    match &args.command {
        Command::Store(args) => store(args, session),
        Command::Recall(args) => recall(args, session),
    }
}

pub fn pair_labels(x: &Catalog, y: &Catalog) -> Vec<String> {
    x.labels
        .iter()
        .zip(&y.labels)
        .map(|(x, y)| if x == y { x.clone() } else { format!("{x} ↔ {y}") })
        .collect()
}

fn store(args: &StoreArgs, session: &Session) -> Result<Exit> {
    args.sharpness.check(&[args.rule])?;
    check_outputs([&args.x, &args.y], [&args.output].into_iter().chain(&args.plot.path))?;
    let (x, x_catalog) = read_side(args, Side::X, session)?;
    let (mut y, mut y_catalog) = read_side(args, Side::Y, session)?;
    ensure!(
        x.count() == y.count(),
        "X has {} patterns ({}) but Y has {} ({}); each X needs one Y",
        x.count(),
        args.x.display(),
        y.count(),
        args.y.display()
    );
    if args.x.is_dir() && args.y.is_dir() {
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
        let mut places: HashMap<String, usize> =
            stems(&args.y, &y_catalog)?.into_iter().zip(0..).collect();
        let partner = |stem: &String| {
            places.remove(stem).with_context(|| {
                format!(
                    "{}: no file of its own pairs with {stem} in {}",
                    args.y.display(),
                    args.x.display()
                )
            })
        };
        let order: Vec<usize> =
            stems(&args.x, &x_catalog)?.iter().map(partner).collect::<Result<_>>()?;
        y = Patterns::new(order.iter().filter_map(|&place| y.get(place)))?;
        y_catalog.labels = order.iter().map(|&place| y_catalog.labels[place].clone()).collect();
    }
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
        super::inspect::figure(&model)?.save(path)?;
    }
    session.report(&report)
}

/// `--size` belongs to the sides that are image files, or else to X.
fn read_side(args: &StoreArgs, side: Side, session: &Session) -> Result<(Patterns, Catalog)> {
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

fn recall(args: &RecallArgs, session: &Session) -> Result<Exit> {
    let inputs: Vec<_> = [&args.model]
        .into_iter()
        .chain(&args.x)
        .chain(&args.y)
        .chain(&args.preparation.mask)
        .cloned()
        .collect();
    args.output.check(&inputs)?;
    let Model::Bam(bam, catalogs) = Model::load(&args.model, session.memory_limit())? else {
        bail!("{}: this is not a two-layer memory; use `hop recall`", args.model.display());
    };
    let side = if args.x.is_empty() && args.x_word.is_none() { Side::Y } else { Side::X };
    let source = side
        .pick(&args.x_word, &args.y_word)
        .as_deref()
        .map_or(Source::Files(side.pick(&args.x, &args.y)), Source::Word);
    let read = |side: Side| {
        args.preparation.bits(
            source,
            None,
            &catalogs[side as usize],
            bam.patterns(side).neurons(),
            session,
        )
    };
    let cues = read(side).map_err(|error| match read(side.other()) {
        Ok(_) => {
            let flag = format!("--{}{}", side.pick("y", "x"), if matches!(source, Source::Word(_)) { "-word" } else { "" });
            anyhow::anyhow!("the cue is for the wrong side: it fits {}, not {side}, so give it with {flag} ({error})", side.other())
        }
        Err(_) => error.context(format!("the {side} cue")),
    })?;
    Pairs::run(&bam, &catalogs, side, cues, args.sweeps.settings(args.update, 0.0, session))?
        .finish(&args.output, &inputs, session)
}

/// Runs from one side. The end state is the other layer.
pub struct Pairs<'a> {
    bam: &'a Bam,
    catalogs: &'a [Catalog; 2],
    side: Side,
    cues: Vec<Cue>,
    settings: Settings,
    ends: Vec<PairRecall>,
}

impl<'a> Pairs<'a> {
    pub fn run(
        bam: &'a Bam,
        catalogs: &'a [Catalog; 2],
        side: Side,
        cues: Vec<(String, Cue)>,
        settings: Settings,
    ) -> Result<Results<Self>> {
        let (labels, cues): (Vec<_>, Vec<_>) = cues.into_iter().unzip();
        let (ends, seconds) = timed(|| bam.recall_batch(side, &cues, &settings))?;
        let answers = &catalogs[side.other() as usize];
        let row = |(label, end): (&String, &PairRecall)| {
            Ok(Row { period: end.period, ..Row::new(label, end.stop, end.energy, end.sweeps) }
                .classed(bam.classify(end)?, answers)
                .spelling(end.layer(side.other()), answers.form))
        };
        let rows = labels.iter().zip(&ends).map(row).collect::<Result<_>>()?;
        Ok(Results::new(Self { bam, catalogs, side, cues, settings, ends }, rows, seconds))
    }

    fn answers(&self) -> &Catalog {
        &self.catalogs[self.side.other() as usize]
    }

    fn answer(&self, cue: usize) -> &State {
        self.ends[cue].layer(self.side.other())
    }
}

impl Run for Pairs<'_> {
    fn form(&self) -> Form {
        self.answers().form
    }

    fn labels(&self) -> &[String] {
        &self.answers().labels
    }

    fn pictures(&self, cue: usize) -> [Picture; 2] {
        [
            Picture::of_spins(self.catalogs[self.side as usize].form, self.cues[cue].spins()),
            Picture::of_spins(self.form(), &self.answer(cue).clone().into()),
        ]
    }

    fn values(&self, cue: usize) -> Values {
        Values::Bits { state: self.answer(cue).to_array(self.answers().coding).to_vec() }
    }

    fn write(&self, path: &Path, labels: &[String]) -> Result<()> {
        let states: Vec<State> = (0..self.ends.len()).map(|cue| self.answer(cue).clone()).collect();
        Ok(patterns::write_states(path, labels, &states, self.answers())?)
    }

    fn replay(&self, cue: usize, watch: &mut dyn FnMut(Frame<'_>)) -> Result<()> {
        let split = self.bam.patterns(Side::X).neurons();
        let cued = self.side.pick(0..split, split..self.bam.pairs().neurons());
        self.bam.trace(
            self.side,
            &self.cues[cue],
            &self.settings,
            cue,
            |trip, spins, energy| {
                let picture = &|| {
                    Picture::of_spins(
                        self.catalogs[self.side as usize].form,
                        &spins.slice(cued.clone()),
                    )
                };
                watch(Frame {
                    time: trip as f64,
                    is_step: true,
                    energy,
                    overlaps: overlaps(self.bam.pairs(), spins),
                    picture,
                });
            },
        )?;
        Ok(())
    }
}
