//! The flags of `hop capacity`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use hop_memory::capacity::{Row, Shard, Sweep, Variable};
use hop_memory::{Constants, Dynamics, Separation, Similarity, Storage, Updates};

use crate::args::{
    Counts, List, Plot, SEPARATIONS, SIMILARITIES, UPDATES, Visits, named, text_path,
};
use crate::commands::rules::RuleName;
use crate::session::{Session, Usage, refuse_flags};

/// Measure how many random patterns a rule holds
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hop capacity --neurons 1000 --loads 0.02:0.2:0.02 --plot capacity.png"
)]
pub struct Args {
    /// The rules to compare: hebb, storkey, projection, margin, covariance, dense, softmax [default: hebb; covariance with --activity; softmax with --similarity]
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    rule: Vec<RuleName>,
    /// The sizes of the network
    #[arg(long, value_name = "LIST", required_unless_present = "from")]
    neurons: Option<Counts<usize>>,
    /// Measure a BAM, with this many neurons in Y [default: as many as in X]
    #[arg(long, value_name = "Y_NEURONS")]
    bam: Option<Option<usize>>,
    /// Patterns per neuron
    #[arg(long, value_name = "LIST", required_unless_present_any = ["from", "patterns"])]
    loads: Option<List>,
    /// Numbers of patterns, in place of --loads
    #[arg(long, value_name = "LIST", conflicts_with = "loads")]
    patterns: Option<Counts<usize>>,
    /// The shares of noise in the cues, as `hop recall` takes them [default: 0]
    #[arg(long, value_name = "LIST")]
    noise: Option<List>,
    /// The temperatures [default: 0]
    #[arg(long, value_name = "LIST")]
    temperature: Option<List>,
    /// The sweeps that a time average leaves out [default: half of them]
    #[arg(long, value_name = "N")]
    burn_in: Option<u64>,
    /// Cues for each row [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    trials: Option<u32>,
    /// How neurons are updated [default: async]
    #[arg(long, value_parser = named::<Dynamics>(UPDATES))]
    update: Option<Dynamics>,
    #[command(flatten)]
    visits: Visits,
    /// The most sweeps [default: 1000; 100 at a temperature; one turn of a sequence]
    #[arg(long, value_name = "LIST")]
    sweeps: Option<Counts<std::num::NonZeroU64>>,
    /// Count the cues of each row by their number of wrong bits, and plot that
    #[arg(long)]
    histogram: bool,
    /// Run only share K of N, counted from 1
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    pub(super) shard: Shard,
    /// Merge the CSV files of all shards, and run nothing
    #[arg(long, value_name = "CSV", num_args = 1.., conflicts_with = "shard")]
    pub(super) from: Vec<PathBuf>,
    /// Write the rows
    #[arg(short, long, value_name = "CSV", value_parser = text_path)]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) plot: Plot,
    #[command(flatten)]
    memory: MemoryArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The patterns and the weights, as in `hop store`")]
struct MemoryArgs {
    /// The exact shares of active neurons [default: unbiased, or 0.1 for covariance]
    #[arg(long, value_name = "LIST")]
    activity: Option<List>,
    /// The thresholds of the covariance rule [default: from the patterns]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    theta: Option<List>,
    /// Store the patterns as a sequence, and score the frame that is due
    #[arg(long)]
    sequence: bool,
    /// Keep each neuron's weight onto itself
    #[arg(long)]
    keep_diagonal: bool,
    /// The shares of connections to cut
    #[arg(long, value_name = "LIST")]
    dilute: Option<List>,
    /// Cut the two directions of a connection independently
    #[arg(long)]
    asymmetric: bool,
    /// The numbers of dreams of unlearning
    #[arg(long, value_name = "LIST")]
    unlearn: Option<Counts<u32>>,
    /// How much a dream weakens [default: 0.05]
    #[arg(long, value_name = "X")]
    unlearn_rate: Option<f64>,
    /// The sharpnesses of dense or softmax memory
    #[arg(long, value_name = "LIST")]
    beta: Option<List>,
    /// Make dense memory polynomial, of these degrees
    #[arg(long, value_name = "LIST", conflicts_with = "beta")]
    degree: Option<Counts<u16>>,
    /// The similarities of softmax memory, whose patterns have standard normal entries
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = named::<Similarity>(SIMILARITIES))]
    similarity: Vec<Similarity>,
    /// Its separations
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = named::<Separation>(SEPARATIONS))]
    separation: Vec<Separation>,
    /// The standard deviations of normal noise on its cues
    #[arg(long, value_name = "LIST", conflicts_with = "noise")]
    gaussian: Option<List>,
}

fn numbers(list: &Option<List>) -> Vec<f64> {
    list.clone().map_or(Vec::new(), |list| list.0)
}

fn counts<T: Clone>(list: &Option<Counts<T>>) -> Vec<T> {
    list.clone().map_or(Vec::new(), |list| list.0)
}

pub(super) fn unknown_rule() -> anyhow::Error {
    let message = "--rule takes hebb, storkey, projection, margin, covariance, dense and softmax; \
                   with --bam or --sequence, hebb and dense";
    Usage(message.into()).into()
}

impl Args {
    pub(super) fn sweep(&self, session: &Session) -> Result<Sweep> {
        if self.rule.contains(&RuleName::Auto) {
            return Err(unknown_rule());
        }
        let rule = |name: &RuleName| Storage::named(&name.name(), Constants::default());
        let neurons = counts(&self.neurons);
        if self.bam == Some(None) && neurons.len() > 1 {
            return Err(Usage("with a list of --neurons, --bam needs the size of Y".into()).into());
        }
        let memory = &self.memory;
        let defaults = Sweep::default();
        Ok(Sweep {
            rules: self.rule.iter().map(rule).collect::<Result<_, _>>()?,
            y_neurons: self.bam.and_then(|y_neurons| y_neurons.or(neurons.first().copied())),
            neurons,
            loads: numbers(&self.loads),
            patterns: counts(&self.patterns),
            noises: numbers(&self.noise),
            gaussians: numbers(&memory.gaussian),
            temperatures: numbers(&self.temperature),
            activities: numbers(&memory.activity),
            dilutions: numbers(&memory.dilute),
            asymmetric: memory.asymmetric,
            dreams: counts(&memory.unlearn),
            unlearn_rate: memory.unlearn_rate,
            keep_diagonal: memory.keep_diagonal,
            sequence: memory.sequence,
            degrees: counts(&memory.degree),
            betas: numbers(&memory.beta),
            thetas: numbers(&memory.theta),
            similarities: memory.similarity.clone(),
            separations: memory.separation.clone(),
            sweeps: counts(&self.sweeps).into_iter().map(u64::from).collect(),
            histogram: self.histogram,
            trials: self.trials.map_or(defaults.trials, |trials| trials as usize),
            updates: Updates { burn_in: self.burn_in, ..self.visits.updates(self.update) },
            seed: session.seed(),
            ..defaults
        })
    }

    /// A merge may repeat the sweep's flags, but not contradict them.
    pub(super) fn check_repeated_flags(&self, sweep: &Sweep, rows: &[Row]) -> Result<()> {
        let when = "with --from, and the shards were run with another value";
        for variable in Variable::ALL {
            let mut given = sweep.list(variable);
            given.sort_by(f64::total_cmp);
            given.dedup();
            let name = if variable == Variable::Load { "loads" } else { variable.name() };
            let differs = !given.is_empty() && given != variable.values(rows);
            refuse_flags(&[(&format!("--{name}"), differs)], when)?;
        }
        let first = &rows[0];
        let given_rules: HashSet<String> = sweep.rules.iter().map(ToString::to_string).collect();
        let rules_differ = given_rules != rows.iter().map(|row| row.rule.clone()).collect();
        let y_neurons = self.bam.map(|y_neurons| y_neurons.unwrap_or(first.neurons));
        let none_has = |has: fn(&Row) -> bool| !rows.iter().any(has);
        let contradicted = [
            ("--rule", !self.rule.is_empty() && rules_differ),
            ("--bam", y_neurons.is_some() && y_neurons != first.y_neurons),
            ("--trials", self.trials.is_some() && sweep.trials != first.trials),
            ("--sequence", sweep.sequence && !first.sequence),
            ("--keep-diagonal", sweep.keep_diagonal && none_has(|row| row.keep_diagonal)),
            ("--asymmetric", sweep.asymmetric && none_has(|row| row.asymmetric)),
            ("--histogram", sweep.histogram && none_has(|row| row.histogram.is_some())),
        ];
        refuse_flags(&contradicted, when)?;
        if sweep.made(first) {
            return Ok(());
        }
        // These flags are checked only together with all the others.
        let unrecorded = [
            ("--update", self.update.is_some()),
            ("--order", self.visits.order.is_some()),
            ("--tie", self.visits.tie.is_some()),
            ("--burn-in", self.burn_in.is_some()),
            ("--unlearn-rate", sweep.unlearn_rate.is_some()),
            ("--similarity", !sweep.similarities.is_empty()),
            ("--separation", !sweep.separations.is_empty()),
        ];
        refuse_flags(
            &unrecorded,
            "with --from, unless all the flags and the seed of the shards are repeated",
        )
    }
}
