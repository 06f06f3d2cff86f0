//! `hop capacity`.

mod figure;
mod rows;

use std::collections::HashSet;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, bail};
use hop_bam::{Bam, Side, SideProbe};
use hop_core::{Coding, Patterns, Random, Rule};
use hop_dynamics::Update;
use hop_dynamics::analysis::capacity::Cell;
use serde_json::json;

use self::rows::Row;
use super::rules::{RuleName, Sharpness};
use crate::args::{List, Plot, Sweeps, UPDATES, named, text_path};
use crate::session::{Exit, Session, Usage, check_outputs, refuse_flags, timed};
use crate::text::{number, percent, table_of};

const MAX_CELLS: usize = 1_000_000;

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
    /// How neurons are updated
    #[arg(long, default_value = "async", value_parser = named::<Update>(UPDATES))]
    update: Update,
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

#[derive(Clone, Copy)]
struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected K/N with K from 1 to N, such as 2/8")
    }
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    check_outputs(&args.from, args.output.iter().chain(&args.plot.path))?;
    let (rows, seconds) = if args.from.is_empty() {
        timed(|| sweep(args, session))?
    } else {
        let rows = rows::merge(&args.from, session.memory_limit())?;
        check_same_sweep(args, &rows)?;
        (rows, 0.0)
    };
    if let Some(path) = &args.output {
        rows::write(path, &rows)?;
    }
    if let Some(path) = &args.plot.path {
        figure::figure(&rows).save(path)?;
    }
    let cells = |row: &Row| {
        let show = |value: Option<f64>, format: fn(f64) -> String| value.map_or("-".into(), format);
        let decimals = |value| format!("{value:.4}");
        let settings = [
            row.rule.clone(),
            number(row.load),
            row.patterns.to_string(),
            number(row.noise),
            number(row.temperature),
        ];
        settings
            .into_iter()
            .chain([
                show(row.mean_overlap, decimals),
                show(row.overlap_error, decimals),
                show(row.theory, decimals),
                show(row.exact, percent),
            ])
            .collect()
    };
    let header =
        ["rule", "load", "patterns", "noise", "temperature", "overlap", "error", "theory", "exact"];
    session.report(&(
        table_of(&header, rows.iter().map(cells), 1000),
        json!({ "rows": rows, "seconds": seconds }),
    ))
}

/// A merge may repeat the sweep's flags, but not contradict them.
fn check_same_sweep(args: &Args, rows: &[Row]) -> Result<()> {
    let differs = |given: &Option<List>, value: fn(&Row) -> f64| {
        let bits = |value: f64| value.to_bits();
        given.as_ref().is_some_and(|List(given)| {
            given.iter().copied().map(bits).collect::<HashSet<_>>()
                != rows.iter().map(value).map(bits).collect()
        })
    };
    let names =
        args.rule.iter().filter_map(|&name| args.sharpness.rule(name)).map(|rule| rule.to_string());
    let flags = [
        (
            "--rule",
            !args.rule.is_empty()
                && names.collect::<HashSet<_>>()
                    != rows.iter().map(|row| row.rule.clone()).collect(),
        ),
        ("--neurons", args.neurons.is_some_and(|neurons| neurons != rows[0].neurons)),
        ("--trials", args.trials.is_some_and(|trials| trials as usize != rows[0].trials)),
        ("--loads", differs(&args.loads, |row| row.load)),
        ("--noise", differs(&args.noise, |row| row.noise)),
        ("--temperature", differs(&args.temperature, |row| row.temperature)),
    ];
    refuse_flags(&flags, "with --from, and the shards were run with another value")
}

fn cells(args: &Args, session: &Session) -> Result<Vec<Cell>> {
    args.sharpness.check(&args.rule)?;
    let neurons = args.neurons.unwrap_or(0);
    let rules = if args.rule.is_empty() { &[RuleName::Hebb] } else { args.rule.as_slice() };
    let [loads, noises, temperatures] = [&args.loads, &args.noise, &args.temperature]
        .map(|list| list.as_ref().map_or(&[0.0][..], |list| &list.0));
    let count = [rules.len(), loads.len(), noises.len(), temperatures.len()]
        .into_iter()
        .fold(1, usize::saturating_mul);
    hop_core::check::at_most("rows in a sweep", count, MAX_CELLS)?;
    let mut cells = Vec::new();
    for &name in rules {
        let rule = args
            .sharpness
            .rule(name)
            .filter(|rule| args.bam.is_none() || matches!(rule, Rule::Hebb | Rule::Dense(_)));
        let Some(rule) = rule else {
            bail!(Usage("--rule takes hebb, storkey, projection, margin and dense; with --bam, hebb and dense".into()))
        };
        for &temperature in temperatures {
            let settings = args.sweeps.settings(args.update, temperature, session)?;
            for &noise in noises {
                cells.extend(loads.iter().map(|&load| Cell {
                    rule,
                    neurons,
                    load,
                    noise,
                    trials: args.trials.unwrap_or(100) as usize,
                    settings,
                }));
            }
        }
    }
    for cell in &cells {
        cell.check()?;
        let bytes = cell
            .rule
            .bytes_needed(cell.patterns(), neurons.saturating_add(y_neurons(args).unwrap_or(0)));
        session.memory_limit().allow(
            &format!("--rule {} at load {}", cell.rule, cell.load),
            bytes.saturating_mul(rayon::current_num_threads() as u64),
        )?;
    }
    Ok(cells)
}

fn y_neurons(args: &Args) -> Option<usize> {
    args.bam.and_then(|y_neurons| y_neurons.or(args.neurons))
}

/// Runs this shard's cells. Ctrl-C keeps the rows that are done.
fn sweep(args: &Args, session: &Session) -> Result<Vec<Row>> {
    let progress = session.progress();
    let cells = cells(args, session)?;
    let name = rows::sweep_name(&cells, y_neurons(args))?;
    let mut rows = Vec::new();
    for (index, cell) in
        cells.iter().enumerate().skip(args.shard.index - 1).step_by(args.shard.count)
    {
        if progress
            .update(index as f64 / cells.len() as f64, || {
                format!("{} at load {}", cell.rule, cell.load)
            })
            .is_break()
        {
            break;
        }
        let store_pairs = |y_neurons, random: &mut Random| {
            let (x, y) = (
                Patterns::random(cell.patterns(), cell.neurons, random)?,
                Patterns::random(cell.patterns(), y_neurons, random)?,
            );
            Ok(SideProbe { bam: Bam::store(x, y, cell.rule, Coding::Bipolar)?, side: Side::X })
        };
        let score = match y_neurons(args).map_or_else(
            || cell.measure(),
            |y_neurons| cell.measure_with(|random| store_pairs(y_neurons, random)),
        ) {
            Err(hop_core::Error::FullRank(_)) => None,
            score => Some(score?),
        };
        rows.push(Row::new(cell, y_neurons(args), score, (index, cells.len()), &name));
    }
    Ok(rows)
}
