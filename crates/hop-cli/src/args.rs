//! The command line: the commands, and the flags that several of them share.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand};
use hop_dynamics::{Order, Settings, Tie, Update};
use serde::de::DeserializeOwned;

use crate::commands::{
    bam, basins, capacity, demo, inspect, network, quadratic, recall, states, store, tsp,
};
use crate::session::{Exit, Session, refuse_flags};

/// The most values that a `start:stop:step` list may stand for.
const LONGEST_RANGE: f64 = 100_000.0;

/// Hopfield networks: associative memory, and optimisation by energy descent
#[derive(Parser)]
#[command(name = "hop", version, after_help = "Example:\n  hop demo")]
pub struct Cli {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// Print one JSON document and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// The seed of every random choice
    #[arg(long, global = true, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print no report and no progress bar
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Refuse a job that needs more memory than this
    #[arg(long, global = true, default_value = "8GB", value_name = "SIZE")]
    pub max_memory: ByteSize,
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
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "hop", &mut script);
                crate::session::print(&script).map(|()| Exit::Done)
            }
        }
    }
}

#[derive(Args, Default)]
pub struct Plot {
    /// Draw a plot, as .svg or .png
    #[arg(id = "plot", long = "plot", value_name = "FILE", value_parser = plot_path)]
    pub path: Option<PathBuf>,
}

fn plot_path(text: &str) -> Result<PathBuf, &'static str> {
    let known = ["svg", "png"].contains(&hop_io::extension(text.as_ref()).as_str());
    if known { Ok(text.into()) } else { Err("a plot's name ends in .svg or .png") }
}

/// An output that is numbers, as text or as an array.
pub fn numbers_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    match hop_io::extension(&path).as_str() {
        "hop" => Err("this is the name of a model"),
        extension if extension == "svg" || hop_io::patterns::is_image(&path) => {
            Err("this is the name of a picture; --plot draws one")
        }
        _ => Ok(path),
    }
}

/// An output that is always text.
pub fn text_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_array = ["npy", "npz"].contains(&hop_io::extension(text.as_ref()).as_str());
    if is_array { Err("this is written as text, not as a NumPy array") } else { numbers_path(text) }
}

/// The flags of a discrete run, other than the kind of update and the temperature.
#[derive(Args, Default)]
pub struct Sweeps {
    /// The order of asynchronous updates [default: random]
    #[arg(long, value_parser = named::<Order>(&["random", "cyclic"]))]
    pub order: Option<Order>,
    /// What a neuron does when its field is zero [default: keep]
    #[arg(long, value_parser = named::<Tie>(TIES))]
    pub tie: Option<Tie>,
    /// The most sweeps [default: 1000, or 100 at a temperature]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub sweeps: Option<u64>,
}

impl Sweeps {
    /// The flags that only threshold neurons use, and whether each was given.
    pub fn discrete_flags(&self) -> [(&'static str, bool); 2] {
        [("--order", self.order.is_some()), ("--tie", self.tie.is_some())]
    }

    pub fn settings(
        &self,
        update: Update,
        temperature: f64,
        session: &Session,
    ) -> Result<Settings> {
        refuse_flags(
            &[("--order", self.order.is_some() && update == Update::Sync)],
            "with --update sync",
        )?;
        let (order, tie) = (self.order.unwrap_or_default(), self.tie.unwrap_or_default());
        Ok(Settings { update, order, tie, temperature, sweeps: self.sweeps, seed: session.seed() })
    }
}

pub const UPDATES: &[&str] = &["async", "sync"];
pub const TIES: &[&str] = &["keep", "low", "high"];

/// Parses a library enum by the names that serde gives its variants.
pub fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

pub fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("expected a share from 0 to 1, such as 0.1")
}

pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..f64::INFINITY).contains(value))
        .ok_or("expected a number, 0 or more")
}

/// Numbers written as `a,b,c` or `start:stop:step`, with the stop included.
#[derive(Clone, Debug, PartialEq)]
pub struct List(pub Vec<f64>);

impl FromStr for List {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |word: &str| {
            word.trim()
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite())
                .ok_or(format!("{word:?} is not a number"))
        };
        if !text.contains(':') {
            return text.split(',').map(number).collect::<Result<_, _>>().map(Self);
        }
        let [start, stop, step] = text.split(':').map(number).collect::<Result<Vec<_>, _>>()?[..]
        else {
            return Err("a range is start:stop:step".into());
        };
        let steps = ((stop - start) / step + 1e-9).floor();
        if !(0.0..LONGEST_RANGE).contains(&steps) {
            return Err(format!(
                "the step must lead from start to stop in fewer than {LONGEST_RANGE} values"
            ));
        }
        if steps == 0.0 && step.abs() > stop.abs() {
            return Err(
                "the step is past the stop; a range is start:stop:step, with the step last".into(),
            );
        }
        // Rounded so that 0.1 + 2 × 0.1 is the 0.3 that a user would type.
        let decimals = (11.0 - step.abs().log10()).max(0.0) as usize;
        (0..=steps as u32)
            .map(|index| number(&format!("{:.decimals$}", start + f64::from(index) * step)))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_take_ranges_and_negative_numbers() {
        assert_eq!("0.1:0.4:0.1".parse(), Ok(List(vec![0.1, 0.2, 0.3, 0.4])));
        assert_eq!("1:-1:-1".parse(), Ok(List(vec![1.0, 0.0, -1.0])));
        assert_eq!("-5, 0,3".parse(), Ok(List(vec![-5.0, 0.0, 3.0])));
        assert!(
            ["1:2:0", "2:1:1", "1:2", "0:0.1:0.5", "nan", ""]
                .iter()
                .all(|text| text.parse::<List>().is_err())
        );
    }

    #[test]
    fn every_help_ends_with_an_example() {
        fn check(command: &clap::Command) {
            assert!(
                command.get_after_help().is_some_and(|text| text.to_string().contains("  hop ")),
                "{command}"
            );
            command.get_subcommands().for_each(check);
        }
        Cli::command().debug_assert();
        check(&Cli::command());
    }
}
