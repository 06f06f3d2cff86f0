//! The `hop` command: flags, reports and plots over the library crates.
//!
//! ```sh
//! hop demo
//! hop store samples/digits -o digits.hop
//! hop recall digits.hop --noise 0.1 --plot recall.png
//! ```
//!
//! Each command is a module of `commands`. It parses its flags, calls a library, and renders the result.

mod advice;
mod args;
mod cli;
mod commands;
mod picture;
mod plot;
mod session;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::cli::Cli;
use crate::session::{Exit, Session};

fn main() -> ExitCode {
    let exit = run(Cli::parse()).unwrap_or_else(|error| {
        let failure = advice::explain(&error);
        // If stderr is closed, the exit code still tells.
        let _ = writeln!(io::stderr(), "error: {}", hop_io::printable(&failure.message));
        failure.exit
    });
    ExitCode::from(exit as u8)
}

fn run(cli: Cli) -> Result<Exit> {
    let session = Session::start(cli.global)?;
    cli.command.run(&session)
}
