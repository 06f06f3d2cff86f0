//! `hop store`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;
use hop_core::{Interaction, Memory, Patterns, Rule, SoftmaxMemory};
use hop_dynamics::analysis::{Cause, diagnose};
use hop_dynamics::{HebbTrial, softmax, store_auto};
use hop_io::Model;
use hop_io::patterns::{self, Catalog, Form, Options, Size};
use serde_json::json;

use crate::args::Plot;
use crate::session::{Exit, Report, Session, check_outputs, refuse_flags, timed};
use crate::text::{count, duration, facts, some_of};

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
    /// Scale images to this size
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RuleName {
    /// Hebb's rule if it holds the patterns and repairs noise, else dense
    Auto,
    /// The sum of outer products
    Hebb,
    /// Storkey's correction of Hebb's rule
    Storkey,
    /// The pseudo-inverse rule
    Projection,
    /// Weights fitted for the widest basins
    Margin,
    /// Dense associative memory
    Dense,
    /// Dense memory for grey images and real vectors
    Softmax,
}

/// The flags of dense memory's interaction.
#[derive(clap::Args, Default)]
pub struct Sharpness {
    /// The sharpness of dense or softmax memory [default: 3 for dense; from the patterns for softmax]
    #[arg(long)]
    beta: Option<f64>,
    /// Make dense memory polynomial, of this degree
    #[arg(long, value_name = "N", conflicts_with = "beta")]
    degree: Option<u16>,
}

impl Sharpness {
    /// The binary rule with this name, or none for `auto` and `softmax`.
    pub fn rule(&self, name: RuleName) -> Option<Rule> {
        let exponential =
            self.beta.map_or(Interaction::DEFAULT, |beta| Interaction::Exponential { beta });
        Some(match name {
            RuleName::Auto | RuleName::Softmax => return None,
            RuleName::Hebb => Rule::Hebb,
            RuleName::Storkey => Rule::Storkey,
            RuleName::Projection => Rule::Projection,
            RuleName::Margin => Rule::Margin,
            RuleName::Dense => {
                Rule::Dense(self.degree.map_or(exponential, |degree| Interaction::Power { degree }))
            }
        })
    }

    /// Refuses the flags unless one of these rules uses them.
    pub fn check(&self, rules: &[RuleName]) -> Result<()> {
        let dense = rules.contains(&RuleName::Dense);
        let unused_beta = self.beta.is_some() && !dense && !rules.contains(&RuleName::Softmax);
        refuse_flags(
            &[("--beta", unused_beta), ("--degree", self.degree.is_some() && !dense)],
            "without --rule dense",
        )
    }
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    args.sharpness.check(args.rule.as_slice())?;
    check_outputs(&args.patterns, [&args.output].into_iter().chain(&args.plot.path))?;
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
    let mut report =
        Stored::new("softmax".into(), memory.patterns().ncols(), &catalog.labels, &stable, seconds);
    report.advice = stable
        .contains(&false)
        .then(|| ("near patterns merge at this beta".into(), "a higher --beta, or none"));
    Ok((Model::Softmax(memory, Catalog { automatic: beta.is_none(), ..catalog }), report))
}

/// What `store` and `bam store` say.
pub struct Stored {
    rule: String,
    reason: Option<HebbTrial>,
    patterns: usize,
    neurons: usize,
    unstable: Vec<String>,
    /// Why some patterns are unstable, and what to use.
    advice: Option<(String, &'static str)>,
    seconds: f64,
}

impl Stored {
    fn new(rule: String, neurons: usize, labels: &[String], stable: &[bool], seconds: f64) -> Self {
        let unstable = labels
            .iter()
            .zip(stable)
            .filter(|(_, stable)| !**stable)
            .map(|(label, _)| label.clone())
            .collect();
        Self {
            rule,
            reason: None,
            patterns: labels.len(),
            neurons,
            unstable,
            advice: None,
            seconds,
        }
    }

    pub fn of_bits(
        patterns: &Patterns,
        rule: Rule,
        reason: Option<HebbTrial>,
        labels: &[String],
        stable: &[bool],
        seconds: f64,
    ) -> Self {
        let why = || match diagnose(patterns, rule) {
            Cause::Load { load, capacity } => {
                format!(
                    "load: {load:.3} patterns a neuron, where this rule holds about {capacity:.3} if they are random"
                )
            }
            Cause::Correlation { overlap, chance } => {
                format!(
                    "correlation: the patterns overlap by {overlap:.2}, where random ones would by {chance:.3}"
                )
            }
        };
        let remedy = if matches!(rule, Rule::Dense(_)) {
            "--rule dense with a higher --beta"
        } else {
            "--rule dense, which the default --rule auto would pick"
        };
        let advice = stable.contains(&false).then(|| (why(), remedy));
        Self {
            reason,
            advice,
            ..Self::new(rule.to_string(), patterns.neurons(), labels, stable, seconds)
        }
    }
}

impl Report for Stored {
    fn text(&self) -> String {
        let rule = self
            .reason
            .map_or(self.rule.clone(), |reason| format!("{}, because {reason}", self.rule));
        let mut rows = vec![
            (
                "stored",
                format!(
                    "{} of {} in {}",
                    count(self.patterns, "pattern"),
                    count(self.neurons, "neuron"),
                    duration(self.seconds)
                ),
            ),
            ("rule", rule),
            ("stable", format!("{} of {}", self.patterns - self.unstable.len(), self.patterns)),
        ];
        if let Some((why, remedy)) = &self.advice {
            rows.extend([
                ("unstable", some_of(&self.unstable)),
                ("cause", why.clone()),
                ("use", remedy.to_string()),
            ]);
        }
        facts(&rows)
    }

    fn json(&self) -> impl serde::Serialize {
        json!({
            "rule": self.rule,
            "reason": self.reason.map(|reason| reason.to_string()),
            "patterns": self.patterns,
            "neurons": self.neurons,
            "stable": self.patterns - self.unstable.len(),
            "unstable": self.unstable,
            "cause": self.advice.as_ref().map(|(why, _)| why),
            "seconds": self.seconds,
        })
    }
}
