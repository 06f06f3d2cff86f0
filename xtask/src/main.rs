//! Project chores: `cargo xtask ci | bench | conformance`.
#![expect(clippy::print_stdout, reason = "its reports are for the terminal")]

mod bench;
mod ci;
mod conformance;
mod data;
mod process;
mod tools;

use std::path::PathBuf;

use clap::Parser;

/// Checks and benchmarks for hop
#[derive(Parser)]
enum Task {
    /// Run every check that gates a change
    Ci,
    Bench(bench::Args),
    /// Check the readers against public files
    Conformance {
        /// A folder with tsplib, gset, qubo, pngsuite, letters or photos, or with those under data
        folder: PathBuf,
    },
    /// For the benchmarks: run a program, and print its time and memory
    #[command(hide = true)]
    Measure {
        program: PathBuf,
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// For the benchmarks: time one library call
    #[command(hide = true)]
    Call {
        name: String,
        size: usize,
    },
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let shell = xshell::Shell::new()?;
    shell.change_dir(tools::root());
    match task {
        Task::Ci => ci::run(&shell),
        Task::Bench(args) => bench::run(&args, &shell),
        Task::Conformance { folder } => conformance::run(&folder),
        Task::Measure { program, arguments } => process::measure(&program, &arguments),
        Task::Call { name, size } => bench::call(&name, size),
    }
}
