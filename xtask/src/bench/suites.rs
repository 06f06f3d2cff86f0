//! The flags of `cargo xtask bench`, and the suites that they choose.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use xshell::Shell;

use super::context::Bench;
use super::table::Table;
use super::{commands, constrained, library, limits, memory, python, qubo, tsp};
use crate::process::Hop;
use crate::tools;

/// Time hop beside its peers; print a table, and write it as JSON under target/bench
#[derive(clap::Args)]
pub struct Args {
    /// The suites to run [default: all]
    suites: Vec<Suite>,
    /// Run only the cases whose name contains this
    #[arg(long, default_value = "")]
    only: String,
    /// The folder that holds tsplib, gset, qubo, constrained and qaplib
    #[arg(long, default_value = "../shared/data")]
    data: PathBuf,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Suite {
    Memory,
    Tsp,
    Qubo,
    Constrained,
    Commands,
    Library,
    Limits,
    Python,
}

pub fn run(args: &Args, shell: &Shell) -> Result<()> {
    let hop = Hop::build(shell)?;
    let suites = if args.suites.is_empty() { Suite::value_variants() } else { &args.suites };
    for suite in suites {
        let mut bench = Bench {
            shell,
            hop: &hop,
            only: &args.only,
            data: shell.current_dir().join(&args.data),
            folder: tools::scratch(shell, "bench")?,
            table: Table::default(),
        };
        match suite {
            Suite::Memory => memory::run(&mut bench)?,
            Suite::Tsp => tsp::run(&mut bench)?,
            Suite::Qubo => qubo::run(&mut bench)?,
            Suite::Constrained => constrained::run(&mut bench)?,
            Suite::Commands => commands::run(&mut bench)?,
            Suite::Library => library::run(&mut bench)?,
            Suite::Limits => limits::run(&mut bench)?,
            Suite::Python => python::run(&mut bench)?,
        }
        let path = bench.folder.join(format!("{suite:?}.json").to_lowercase());
        shell.write_file(&path, serde_json::to_string_pretty(bench.table.rows())?)?;
        println!("\nwrote {}", path.display());
    }
    Ok(())
}
