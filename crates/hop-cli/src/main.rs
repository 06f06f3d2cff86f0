//! The `hop` command: flags, reports and plots over the library crates.
//!
//! ```sh
//! hop demo
//! hop store samples/digits -o digits.hop
//! hop recall digits.hop --noise 0.1 --plot recall.png
//! ```
//!
//! Each command is a module of `commands`, with its flags, its work and its report.

mod args;
mod commands;
mod picture;
mod plot;
mod session;
mod text;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::session::{Session, Usage};

fn main() -> ExitCode {
    let cli = args::Cli::parse();
    match Session::start(cli.global).and_then(|session| cli.command.run(&session)) {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            // With stderr gone too, the exit code is all that is left to say it with.
            let _ =
                writeln!(std::io::stderr(), "error: {}", hop_io::printable(&format!("{error:#}")));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}
