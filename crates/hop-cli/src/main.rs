//! The `hop` command: flags and reports over the library crates.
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
mod session;
mod terminal;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::cli::Cli;
use crate::session::{Exit, Session};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let exit = match Session::start(cli.global) {
        Ok(session) => cli
            .command
            .run(&session)
            .unwrap_or_else(|error| fail(&error, session.already_written())),
        Err(error) => fail(&error, None),
    };
    ExitCode::from(exit as u8)
}

fn fail(error: &anyhow::Error, already_written: Option<String>) -> Exit {
    let mut failure = advice::explain(error);
    if let Some(written) = already_written {
        failure.message += &format!("; {written}");
    }
    // If stderr is closed, the exit code still tells.
    let _ = writeln!(io::stderr(), "error: {}", hop_io::printable(&failure.message));
    failure.exit
}
