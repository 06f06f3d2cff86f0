//! `hop bam store` and `hop bam recall`.

mod recall;
mod store;

use anyhow::Result;
use clap::Subcommand;

use crate::session::{Exit, Session};

/// Bidirectional associative memory: pairs that recall each other
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop bam store letters/ names.txt --words y -o pairs.hop")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Store(store::Args),
    Recall(Box<recall::Args>),
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    match &args.command {
        Command::Store(args) => store::run(args, session),
        Command::Recall(args) => recall::run(args, session),
    }
}
