//! The list of commands. A new command is a module of `commands`, and a variant here.

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    bam, basins, capacity, constrained, demo, inspect, network, qap, quadratic, recall, states,
    store, tsp,
};
use crate::session::{Exit, Global, Session, print};

/// Hopfield networks: associative memory, and optimisation by energy descent
#[derive(Parser)]
#[command(name = "hop", version, after_help = "Example:\n  hop demo")]
pub struct Cli {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Demo(demo::Args),
    Store(store::Args),
    Network(network::Args),
    Recall(recall::Args),
    Inspect(inspect::Args),
    States(states::Args),
    Basins(basins::Args),
    Capacity(capacity::Args),
    Bam(bam::Args),
    Tsp(tsp::Args),
    Maxcut(quadratic::MaxCutArgs),
    Qubo(quadratic::QuboArgs),
    Solve(constrained::Args),
    Qap(qap::Args),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  hop completions bash")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Demo(args) => demo::run(&args, session),
            Self::Store(args) => store::run(&args, session),
            Self::Network(args) => network::run(&args, session),
            Self::Recall(args) => recall::run(&args, session),
            Self::Inspect(args) => inspect::run(&args, session),
            Self::States(args) => states::run(&args, session),
            Self::Basins(args) => basins::run(&args, session),
            Self::Capacity(args) => capacity::run(&args, session),
            Self::Bam(args) => bam::run(&args, session),
            Self::Tsp(args) => tsp::run(&args, session),
            Self::Maxcut(args) => quadratic::max_cut(&args, session),
            Self::Qubo(args) => quadratic::qubo(&args, session),
            Self::Solve(args) => constrained::run(&args, session),
            Self::Qap(args) => qap::run(&args, session),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "hop", &mut script);
                print(&script)?;
                Ok(Exit::Done)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_has_examples(command: &clap::Command) {
        let ending = command.get_after_help().map(ToString::to_string);
        assert!(ending.is_some_and(|text| text.contains("  hop ")), "{command}");
        for subcommand in command.get_subcommands() {
            assert_has_examples(subcommand);
        }
    }

    #[test]
    fn every_help_ends_with_an_example() {
        Cli::command().debug_assert();
        assert_has_examples(&Cli::command());
    }
}
