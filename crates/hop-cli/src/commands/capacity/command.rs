//! The flags of `hop capacity`, and its run.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use hop_memory::capacity::{self, Row, Shard, Sweep};
use hop_memory::{CoreError, Dynamics, Error, Storage};
use hop_plot::capacity::figure;

use super::report::Measured;
use crate::args::{List, Plot, Sweeps, UPDATES, named, text_path};
use crate::commands::rules::{RuleName, Sharpness};
use crate::session::{Exit, Job, Session, Usage, refuse_flags};

/// Measure how many random patterns a rule holds
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hop capacity --neurons 1000 --loads 0.02:0.2:0.02 --plot capacity.png"
)]
pub struct Args {
    /// The rules to compare: hebb, storkey, projection, margin, dense [default: hebb]
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    rule: Vec<RuleName>,
    #[command(flatten)]
    sharpness: Sharpness,
    /// The size of the network
    #[arg(long, value_name = "N", required_unless_present = "from")]
    neurons: Option<usize>,
    /// Measure a BAM, with N neurons in X and this many in Y [default: N]
    #[arg(long, value_name = "Y_NEURONS")]
    bam: Option<Option<usize>>,
    /// Patterns per neuron
    #[arg(long, value_name = "LIST", required_unless_present = "from")]
    loads: Option<List>,
    /// The shares of bits flipped in the cues [default: 0]
    #[arg(long, value_name = "LIST")]
    noise: Option<List>,
    /// The temperatures [default: 0]
    #[arg(long, value_name = "LIST")]
    temperature: Option<List>,
    /// Cues for each row [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    trials: Option<u32>,
    /// How neurons are updated [default: async]
    #[arg(long, value_parser = named::<Dynamics>(UPDATES))]
    update: Option<Dynamics>,
    #[command(flatten)]
    sweeps: Sweeps,
    /// Run only share K of N, counted from 1
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Merge the CSV files of all shards, and run nothing
    #[arg(long, value_name = "CSV", num_args = 1.., conflicts_with = "shard")]
    from: Vec<PathBuf>,
    /// Write the rows
    #[arg(short, long, value_name = "CSV", value_parser = text_path)]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    session.check_outputs(&args.from, args.output.iter().chain(&args.plot.path))?;
    args.sharpness.check(&args.rule)?;
    let sweep = args.sweep(session)?;
    let measured = if args.from.is_empty() {
        measure(&sweep, args.shard, session)?
    } else {
        let rows = merge(&args.from, session)?;
        args.check_repeated_flags(&sweep, &rows)?;
        Measured { rows, seconds: 0.0 }
    };
    session.save(args.output.as_deref(), |path| measured.write(path));
    session.save(args.plot.path.as_deref(), |path| figure(&measured.rows).save(path));
    session.report(&measured)
}

fn measure(sweep: &Sweep, shard: Shard, session: &Session) -> Result<Measured> {
    let costs = sweep.costs().map_err(|error| match error {
        Error::Core(CoreError::NotForPairs(_)) => unknown_rule(),
        other => other.into(),
    })?;
    for cost in costs {
        let job = format!("--rule {} at load {}", cost.rule, cost.load);
        session.memory_limit().allow(&job, cost.bytes)?;
    }
    let (rows, seconds) = session.watch(Job::Parts, |observer| sweep.run(shard, observer))?;
    Ok(Measured { rows, seconds })
}

fn merge(paths: &[PathBuf], session: &Session) -> Result<Vec<Row>> {
    let files = hop_io::patterns::files(paths)?;
    let mut shards = Vec::new();
    for file in &files {
        shards.push(hop_io::read_records(file, session.reader())?);
    }
    capacity::merge(shards).map_err(|error| match error {
        Error::OtherSweep(shard) => anyhow!(
            "{}: this shard is from another sweep; all shards need the same flags and seed",
            files[shard].display()
        ),
        other => other.into(),
    })
}

fn unknown_rule() -> anyhow::Error {
    let message =
        "--rule takes hebb, storkey, projection, margin and dense; with --bam, hebb and dense";
    Usage(message.into()).into()
}

impl Args {
    fn sweep(&self, session: &Session) -> Result<Sweep> {
        let mut rules = Vec::new();
        for &name in &self.rule {
            let Storage::Rule(rule) = self.sharpness.storage(name) else {
                return Err(unknown_rule());
            };
            rules.push(rule);
        }
        let defaults = Sweep::default();
        Ok(Sweep {
            rules: if rules.is_empty() { defaults.rules } else { rules },
            neurons: self.neurons.unwrap_or(defaults.neurons),
            y_neurons: self.bam.and_then(|y_neurons| y_neurons.or(self.neurons)),
            loads: self.loads.clone().map_or(defaults.loads, |list| list.0),
            noises: self.noise.clone().map_or(defaults.noises, |list| list.0),
            temperatures: self.temperature.clone().map_or(defaults.temperatures, |list| list.0),
            trials: self.trials.map_or(defaults.trials, |trials| trials as usize),
            updates: self.sweeps.updates(self.update),
            budget: self.sweeps.budget(),
            seed: session.seed(),
        })
    }

    /// A merge may repeat the sweep's flags, but not contradict them.
    fn check_repeated_flags(&self, sweep: &Sweep, rows: &[Row]) -> Result<()> {
        let first = &rows[0];
        let list_differs = |given: &Option<List>, column: fn(&Row) -> f64| {
            let Some(List(given)) = given else { return false };
            let given: HashSet<u64> = given.iter().map(|value| value.to_bits()).collect();
            given != rows.iter().map(|row| column(row).to_bits()).collect()
        };
        let given_rules: HashSet<String> = sweep.rules.iter().map(ToString::to_string).collect();
        let rules_differ = given_rules != rows.iter().map(|row| row.rule.clone()).collect();
        let y_neurons = self.bam.map(|y_neurons| y_neurons.unwrap_or(first.neurons));
        let contradicted = [
            ("--rule", !self.rule.is_empty() && rules_differ),
            ("--neurons", self.neurons.is_some_and(|neurons| neurons != first.neurons)),
            ("--bam", y_neurons.is_some() && y_neurons != first.y_neurons),
            ("--trials", self.trials.is_some() && sweep.trials != first.trials),
            ("--loads", list_differs(&self.loads, |row| row.load)),
            ("--noise", list_differs(&self.noise, |row| row.noise)),
            ("--temperature", list_differs(&self.temperature, |row| row.temperature)),
        ];
        refuse_flags(&contradicted, "with --from, and the shards were run with another value")?;
        if sweep.made(first) {
            return Ok(());
        }
        // These flags have no column, so they can be checked only together with all the others.
        let when = "with --from, unless all the flags and the seed of the shards are repeated";
        let unrecorded = [
            ("--update", self.update.is_some()),
            ("--order", self.sweeps.order.is_some()),
            ("--tie", self.sweeps.tie.is_some()),
            ("--sweeps", self.sweeps.sweeps.is_some()),
        ];
        refuse_flags(&unrecorded, when)?;
        refuse_flags(&self.sharpness.flags(), when)
    }
}
