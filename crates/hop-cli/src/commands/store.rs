//! `hop store`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use hop_core::{Memory, Patterns, Rule, SoftmaxMemory};
use hop_dynamics::{HebbTrial, softmax, store_auto};
use hop_io::Model;
use hop_io::patterns::{self, Catalog, Form, Options, Size};

use super::rules::{RuleName, Sharpness};
use super::stored::Stored;
use crate::args::Plot;
use crate::session::{Exit, Session, check_outputs, refuse_flags, timed};

/// Store patterns in a new memory, or add them to one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop store photos/ --size 128x128 -o photos.hop")]
pub struct Args {
    /// Tables, .npy or .npz arrays, images, or folders of them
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
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    args.sharpness.check(args.rule.as_slice())?;
    check_outputs(&args.patterns, [&args.output].into_iter().chain(&args.plot.path))?;
    Model::check_replaceable(&args.output)?;
    let options = Options {
        size: args.size,
        threshold: args.threshold,
        words: args.words,
        limit: session.memory_limit(),
    };
    let old = args.append.then(|| Model::load(&args.output, options.limit)).transpose()?;
    let (model, report) = match (old, args.rule == Some(RuleName::Softmax)) {
        (None, false) => {
            store_bits(patterns::read_patterns(&args.patterns, &options)?, None, args, session)?
        }
        (None, true) => store_reals(
            patterns::read_real_patterns(&args.patterns, &options)?,
            args.sharpness.beta,
            args,
        )?,
        (Some(Model::Memory(old, catalog)), false) => {
            check_same_preparation(&options, &catalog)?;
            let all = patterns::read_more_patterns(
                &args.patterns,
                old.patterns(),
                &catalog,
                options.limit,
            )?;
            store_bits(all, Some(old.rule()).filter(|_| !catalog.automatic), args, session)?
        }
        (Some(Model::Softmax(old, catalog)), softmax) if softmax || args.rule.is_none() => {
            check_same_preparation(&options, &catalog)?;
            let all = patterns::read_more_real_patterns(
                &args.patterns,
                old.patterns(),
                &catalog,
                options.limit,
            )?;
            store_reals(
                all,
                args.sharpness.beta.or(Some(old.beta()).filter(|_| !catalog.automatic)),
                args,
            )?
        }
        _ => bail!(
            "{}: --append adds bits to a memory of bits, or real values to a softmax memory, and this is neither",
            args.output.display()
        ),
    };
    model.save(&args.output)?;
    if let Some(path) = &args.plot.path {
        super::inspect::figure(&model)?.save(path)?;
    }
    session.report(&report)
}

fn check_same_preparation(options: &Options, catalog: &Catalog) -> Result<()> {
    let differs = [
        (
            "another --size",
            options.size.is_some_and(|size| catalog.form != Form::Image { size, resize: true }),
        ),
        (
            "another --threshold",
            options.threshold.is_some() && options.threshold != catalog.threshold,
        ),
        ("--words", options.words && catalog.form != Form::Words),
    ];
    refuse_flags(&differs, "with --append, which prepares patterns as the model's were")
}

fn store_bits(
    (patterns, catalog): (Patterns, Catalog),
    old_rule: Option<Rule>,
    args: &Args,
    session: &Session,
) -> Result<(Model, Stored)> {
    let rule = args.rule.map_or(old_rule, |name| args.sharpness.rule(name));
    let job = format!("--rule {} on {} neurons", rule.unwrap_or(Rule::Hebb), patterns.neurons());
    session.memory_limit().allow(
        &job,
        rule.unwrap_or(Rule::Hebb).bytes_needed(patterns.count(), patterns.neurons()),
    )?;
    let ((memory, trial, stable), seconds) = timed(|| {
        let (memory, trial) = match rule {
            Some(rule) => (Memory::store(patterns, rule)?, None),
            None => {
                store_auto(patterns, session.seed()).map(|(memory, trial)| (memory, Some(trial)))?
            }
        };
        let stable = if trial == Some(HebbTrial::Passed) {
            vec![true; memory.patterns().count()]
        } else {
            memory.stable()
        };
        anyhow::Ok((memory, trial, stable))
    })?;
    let report =
        Stored::of_bits(memory.patterns(), memory.rule(), trial, &catalog.labels, &stable, seconds);
    Ok((Model::Memory(memory, Catalog { automatic: trial.is_some(), ..catalog }), report))
}

fn store_reals(
    (patterns, catalog): (ndarray::Array2<f32>, Catalog),
    beta: Option<f64>,
    args: &Args,
) -> Result<(Model, Stored)> {
    refuse_flags(
        &[("--threshold", args.threshold.is_some()), ("--words", args.words)],
        "with --rule softmax, which keeps real values",
    )?;
    let ((memory, stable), seconds) = timed(|| {
        let memory =
            beta.into_iter().try_fold(SoftmaxMemory::new(patterns)?, SoftmaxMemory::with_beta)?;
        let stable = softmax::stable(&memory);
        anyhow::Ok((memory, stable))
    })?;
    let report = Stored::of_reals(memory.patterns().ncols(), &catalog.labels, &stable, seconds);
    Ok((Model::Softmax(memory, Catalog { automatic: beta.is_none(), ..catalog }), report))
}
