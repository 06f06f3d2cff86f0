//! `hop bam store` and `hop bam recall`.

mod recall;
mod store;

use anyhow::Result;
use clap::Subcommand;
use hop_io::patterns::Catalog;

pub use self::recall::Pairs;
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
    Recall(recall::Args),
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    match &args.command {
        Command::Store(args) => store::run(args, session),
        Command::Recall(args) => recall::run(args, session),
    }
}

pub fn pair_labels(x: &Catalog, y: &Catalog) -> Vec<String> {
    x.labels
        .iter()
        .zip(&y.labels)
        .map(|(x, y)| if x == y { x.clone() } else { format!("{x} ↔ {y}") })
        .collect()
}
