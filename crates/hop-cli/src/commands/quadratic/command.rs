//! The flags of both commands, and the files that they read and write.

use std::path::PathBuf;

use anyhow::Result;
use hop_io::quadratic::{Format, GraphFormat, read_graph, read_qubo, write_solution};
use hop_opt::quadratic::{Method, Model, Sense, Settings};

use super::report::{Kind, Solved};
use crate::args::{named, numbers_path};
use crate::commands::search::SearchArgs;
use crate::session::{Exit, Session, check_outputs};

/// Split a graph so that the edges across weigh the most
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop maxcut G1 --time 1s -o sides.txt")]
pub struct MaxCutArgs {
    /// A graph; in the Gset format, "nodes edges", then "i j weight" numbered from 1
    file: PathBuf,
    /// The file's format; edges is a list with no counts [default: gset, or matrix for .npy]
    #[arg(long, value_parser = named::<GraphFormat>(&["gset", "edges", "matrix"]))]
    format: Option<GraphFormat>,
    #[command(flatten)]
    solver: SolverArgs,
}

/// Minimise a quadratic function of binary variables or spins
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop qubo problem.qubo --time 1s")]
pub struct QuboArgs {
    /// The problem
    file: PathBuf,
    /// The file's format [default: the one that it declares]
    #[arg(long, value_parser = named::<Format>(&["qbsolv", "biqmac", "coo", "matrix"]))]
    format: Option<Format>,
    /// Look for the highest value instead
    #[arg(long, alias = "maximise")]
    maximize: bool,
    #[command(flatten)]
    solver: SolverArgs,
}

#[derive(clap::Args)]
struct SolverArgs {
    /// The solver [default: picked from the instance]
    #[arg(long, value_parser = named::<Method>(&["anneal", "bifurcation", "descent"]))]
    method: Option<Method>,
    /// Sweeps for each replica
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    sweeps: Option<u64>,
    /// Stop once this value is reached
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    target: Option<f64>,
    /// Write the solution, one value a line or as .npy
    #[arg(short, long, value_name = "OUT", value_parser = numbers_path)]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn max_cut(args: &MaxCutArgs, session: &Session) -> Result<Exit> {
    check_outputs([&args.file], args.solver.outputs())?;
    let (model, format) = read_graph(&args.file, args.format, session.memory_limit())?;
    args.solver.run(&model, Kind::Graph(format), session)
}

pub fn qubo(args: &QuboArgs, session: &Session) -> Result<Exit> {
    check_outputs([&args.file], args.solver.outputs())?;
    let (model, format) = read_qubo(&args.file, args.format, session.memory_limit())?;
    let sense = if args.maximize { Sense::Maximize } else { Sense::Minimize };
    args.solver.run(&model.with_sense(sense), Kind::Qubo(format), session)
}

impl SolverArgs {
    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().chain(self.search.outputs())
    }

    fn run(&self, model: &Model, kind: Kind, session: &Session) -> Result<Exit> {
        let settings = Settings {
            method: self.method,
            budget: self.search.budget(self.sweeps),
            target: self.target,
            seed: session.seed(),
        };
        let solved = Solved::new(model, kind, &settings, session)?;
        if let Some(path) = &self.output {
            write_solution(path, &solved.solution.state, solved.coding())?;
        }
        self.search.save(kind.value_name(), &solved.solution.history, || Ok(solved.figure()))?;
        session.report(&solved)
    }
}
