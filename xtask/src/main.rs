//! Project chores: `cargo xtask ci | bench | conformance`.
#![expect(clippy::print_stdout, reason = "its reports are for the terminal")]

mod bench;
mod ci;
mod tools;

use clap::Parser;

/// Checks and benchmarks for hop
#[derive(Parser)]
enum Task {
    /// Run every check that gates a change
    Ci,
    Bench(bench::Args),
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let shell = xshell::Shell::new()?;
    shell.change_dir(tools::root());
    match task {
        Task::Ci => ci::run(&shell),
        Task::Bench(args) => bench::run(&args, &shell),
    }
}
