//! Benchmarks beside the peers, with both sides' answers checked.

mod commands;
mod library;
mod limits;
mod memory;
mod qubo;
mod tsp;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::Value;
use xshell::{Shell, cmd};

pub use self::library::call;
use crate::tools::{self, Hop};

const SIZES: [&str; 3] = ["tiny", "usual", "large"];

/// Time hop beside its peers; print a table, and write it as JSON under target/bench
#[derive(clap::Args)]
pub struct Args {
    /// The suites to run [default: all]
    suites: Vec<Suite>,
    /// Run only the cases whose name contains this
    #[arg(long, default_value = "")]
    only: String,
    /// The folder that holds tsplib, gset and qubo
    #[arg(long, default_value = "../shared/data")]
    data: PathBuf,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Suite {
    Memory,
    Tsp,
    Qubo,
    Commands,
    Library,
    Limits,
}

/// What a suite works with, and the rows that it has measured.
struct Bench<'a> {
    shell: &'a Shell,
    args: &'a Args,
    hop: &'a Hop,
    folder: PathBuf,
    rows: Vec<Value>,
}

pub fn run(args: &Args, shell: &Shell) -> Result<()> {
    let hop = Hop::build(shell)?;
    for suite in if args.suites.is_empty() { Suite::value_variants() } else { &args.suites } {
        let mut bench = Bench {
            shell,
            args,
            hop: &hop,
            folder: tools::scratch(shell, "bench")?,
            rows: Vec::new(),
        };
        match suite {
            Suite::Memory => memory::run(&mut bench)?,
            Suite::Tsp => tsp::run(&mut bench)?,
            Suite::Qubo => qubo::run(&mut bench)?,
            Suite::Commands => commands::run(&mut bench)?,
            Suite::Library => library::run(&mut bench)?,
            Suite::Limits => limits::run(&mut bench)?,
        }
        let path = bench.folder.join(format!("{suite:?}.json").to_lowercase());
        shell.write_file(&path, serde_json::to_string_pretty(&bench.rows)?)?;
        println!("\nwrote {}", path.display());
    }
    Ok(())
}

impl Bench<'_> {
    fn wants(&self, case: &str) -> bool {
        case.contains(&self.args.only)
    }

    fn data(&self) -> PathBuf {
        self.shell.current_dir().join(&self.args.data)
    }

    fn record_gaps(&mut self, set: &str, gaps: &[f64], target: &str) {
        let (mean, worst) =
            (gaps.iter().sum::<f64>() / gaps.len() as f64, gaps.iter().copied().reduce(f64::max));
        self.record(serde_json::json!({ "set": set, "mean gap %": mean, "worst gap %": worst, "target %": target }));
    }

    /// Prints a row of a Markdown table, under a new header if its keys are new.
    fn record(&mut self, row: Value) {
        let keys = |row: &Value| {
            row.as_object().into_iter().flatten().map(|(key, _)| key.clone()).collect::<Vec<_>>()
        };
        let header = keys(&row);
        if self.rows.last().is_none_or(|last| keys(last) != header) {
            println!("\n| {} |\n|{}", header.join(" | "), "---|".repeat(header.len()));
        }
        let cell = |key: &String| match &row[key] {
            Value::String(text) => text.clone(),
            Value::Number(number) if number.is_f64() => {
                let value = number.as_f64().unwrap_or(f64::NAN);
                format!(
                    "{value:.*}",
                    if value == 0.0 {
                        0
                    } else {
                        (2.0 - value.abs().log10().floor()).clamp(0.0, 9.0) as usize
                    }
                )
            }
            other => other.to_string(),
        };
        println!("| {} |", header.iter().map(cell).collect::<Vec<_>>().join(" | "));
        self.rows.push(row);
    }

    /// Runs a script of `xtask/peers`, and reads the JSON that it prints.
    fn peer(&self, script: &str, arguments: &[&str]) -> Result<Value> {
        let python = tools::python(self.shell, "requirements")?;
        // These two, where a machine sets them, hold OpenBLAS to slower kernels.
        let command = cmd!(self.shell, "{python} xtask/peers/{script} {arguments...}")
            .env_remove("OPENBLAS_CORETYPE")
            .env_remove("OPENBLAS_L2_SIZE");
        Ok(serde_json::from_str(&command.quiet().read()?)?)
    }
}

/// The result of some work and its shortest time in five runs, the same rule as the peers'.
fn best_of_five<T>(work: impl FnMut() -> Result<T>) -> Result<(T, f64)> {
    shortest_time(5, work)
}

fn shortest_time<T>(runs: usize, mut work: impl FnMut() -> Result<T>) -> Result<(T, f64)> {
    let mut best = f64::MAX;
    let mut run = || {
        let start = Instant::now();
        let result = work();
        best = best.min(start.elapsed().as_secs_f64());
        result
    };
    (1..runs).try_for_each(|_| run().map(drop))?;
    let result = run()?;
    Ok((result, best))
}

fn number(value: &Value, key: &str) -> f64 {
    value[key].as_f64().unwrap_or(f64::NAN)
}
