//! `hop tsp`.

mod export;
mod report;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use hop_dynamics::Update;
use hop_io::tsp::{Cities, read_cities, read_tour, write_tour};
use hop_opt::tsp::{Constants, MAX_ENCODED_CITIES, Method, Penalties, Settings, Solution};

pub use self::report::Solved;
use super::search::SearchArgs;
use crate::args::{List, UPDATES, named, numbers_path};
use crate::session::{Exit, Session, Usage, check_outputs, refuse_flags, timed};

/// What annealing takes for each city, and a whole network for each neuron on each thread, in bytes.
const CITY_BYTES: u64 = 500;
const NEURON_BYTES: u64 = 150;

/// Find a short round trip through some cities
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop tsp cities.csv --time 2s --plot tour.png")]
pub struct Args {
    /// TSPLIB, or a table of x,y, of lat,lon (with that header) or of distances, with optional names
    file: PathBuf,
    /// How the network is run [default: anneal, or tank with --preset or --penalties]
    #[arg(long)]
    method: Option<MethodName>,
    /// Work for each run: annealed parts, or Euler steps for tank, or sweeps for discrete
    #[arg(long, alias = "sweeps", value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    rounds: Option<u64>,
    /// Independent runs, of which the best is kept
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// Start from this tour
    #[arg(long, value_name = "TOUR")]
    start: Option<PathBuf>,
    /// For anneal, the steps in which each part is cooled
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    cooling_steps: Option<u32>,
    /// For discrete, how neurons are updated [default: async]
    #[arg(long, value_parser = named::<Update>(UPDATES))]
    update: Option<Update>,
    /// For discrete, cool from a high temperature before the descent
    #[arg(long)]
    cool: bool,
    /// The weights of the four terms [default: from the instance]
    #[arg(long, value_name = "W1,W2,W3,W4", value_parser = penalties)]
    penalties: Option<Penalties>,
    /// Hopfield and Tank's own constants
    #[arg(long, value_parser = ["1985"], conflicts_with = "penalties")]
    preset: Option<String>,
    /// Write the tour, as .csv, as .npy, or else in TSPLIB's format
    #[arg(short, long, value_name = "TOUR", value_parser = numbers_path)]
    output: Option<PathBuf>,
    #[command(flatten)]
    exports: export::Args,
    /// Print the length of this tour, and solve nothing
    #[arg(long, value_name = "TOUR", conflicts_with_all = ["method", "rounds", "runs", "start", "time", "cooling_steps", "update", "cool", "preset"])]
    score: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MethodName {
    /// Mean-field annealing of clamped parts; always gives a tour
    Anneal,
    /// Hopfield and Tank's continuous network
    Tank,
    /// Threshold neurons
    Discrete,
}

fn penalties(text: &str) -> Result<Penalties, String> {
    let weights: [f64; 4] =
        text.parse::<List>()?.0.try_into().map_err(|_| "expected four numbers")?;
    if weights.iter().all(|&weight| weight >= 0.0) {
        Ok(weights.into())
    } else {
        Err("a penalty cannot be negative".into())
    }
}

impl Args {
    /// The constants that the flags ask for, if they ask for any.
    fn constants(&self) -> Option<Constants> {
        self.penalties.map(Constants::Given).or(self.preset.as_ref().map(|_| Constants::Of1985))
    }

    fn method(&self) -> Result<Method> {
        let for_solving = self.constants().is_some() && !self.exports.any();
        refuse_flags(&[("--penalties", for_solving && self.score.is_some())], "with --score")?;
        let name =
            self.method.unwrap_or(if for_solving { MethodName::Tank } else { MethodName::Anneal });
        if name != MethodName::Discrete {
            refuse_flags(
                &[("--update", self.update.is_some()), ("--cool", self.cool)],
                "without --method discrete",
            )?;
        }
        refuse_flags(
            &[("--cooling-steps", self.cooling_steps.is_some() && name != MethodName::Anneal)],
            "without --method anneal",
        )?;
        Ok(match name {
            MethodName::Anneal if for_solving => bail!(Usage("anneal keeps its constraints exact and has no penalties; use --method tank or discrete".into())),
            MethodName::Anneal => self.cooling_steps.map_or(Method::default(), |steps| Method::Anneal { steps }),
            MethodName::Tank => Method::Tank(self.constants().unwrap_or_default()),
            MethodName::Discrete => {
                refuse_flags(&[("--preset", self.preset.is_some())], "without --method tank")?;
                Method::Discrete { update: self.update.unwrap_or_default(), cooled: self.cool, penalties: self.penalties }
            }
        })
    }
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let method = args.method()?;
    let inputs = [&args.file].into_iter().chain(&args.start).chain(&args.score);
    check_outputs(
        inputs,
        args.output.iter().chain(args.exports.outputs()).chain(args.search.outputs()),
    )?;
    let cities = read_cities(&args.file, session.memory_limit())?;
    let read = |path| read_tour(path, cities.instance.cities(), session.memory_limit());
    let in_file = || args.file.display().to_string();
    ensure!(
        !cities.has_fixed_edges || (args.score.is_some() && !args.exports.any()),
        "{}: the solvers cannot honour a FIXED_EDGES_SECTION; remove it to solve without those edges",
        in_file()
    );
    let constants =
        if let Method::Tank(constants) = method { Some(constants) } else { args.constants() };
    let offset = args.exports.write(&cities.instance, constants, session).with_context(in_file)?;

    let mut solved = if let Some(path) = &args.score {
        scored(&cities, read(path)?)?
    } else {
        let bytes = match (method, cities.instance.cities()) {
            (Method::Anneal { .. }, count) => CITY_BYTES * count as u64,
            (_, count) => {
                NEURON_BYTES
                    * (count.min(MAX_ENCODED_CITIES).pow(2) * rayon::current_num_threads()) as u64
            }
        };
        session.memory_limit().allow("a tour of this many cities", bytes).with_context(in_file)?;
        let (budget, start) =
            (args.search.budget(args.rounds), args.start.as_deref().map(read).transpose()?);
        let settings = Settings {
            method,
            budget,
            runs: args.runs.map(|runs| runs as usize),
            start,
            seed: session.seed(),
        };
        Solved::new(&cities, settings, session).with_context(in_file)?
    };
    solved.qubo_offset = offset;
    if let Some((path, tour)) = args.output.as_ref().zip(solved.solution.tour.as_ref()) {
        write_tour(path, &cities, tour)?;
    }
    args.search.save("length", &solved.solution.history, || solved.figure())?;
    let exit = session.report(&solved)?;
    Ok(if solved.solution.tour.is_none() && exit == Exit::Done { Exit::NoSolution } else { exit })
}

fn scored(cities: &Cities, tour: hop_opt::tsp::Tour) -> Result<Solved<'_>> {
    let (length, seconds) = timed(|| cities.instance.length(&tour))?;
    let mut solution = Solution::default();
    (solution.tour, solution.length) = (Some(tour), Some(length));
    Ok(Solved { cities, settings: None, solution, seconds, qubo_offset: None })
}
