//! The flags of both commands, and the files that they read and write.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hop_io::quadratic::{
    Format, GraphFormat, Names, QuboOptions, read_graph, read_qubo, write_solution,
};
use hop_opt::Coding;
use hop_opt::quadratic::{Method, Model, Sense, Settings};

use super::report::{Kind, Solved};
use crate::args::{Reading, named, numbers_path};
use crate::commands::search::SearchArgs;
use crate::session::{Exit, Session};

/// Split a graph so that the edges across weigh the most
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop maxcut G1 --time 1s -o sides.txt")]
pub struct MaxCutArgs {
    /// A graph; in the Gset format, "nodes edges", then "i j weight" numbered from 1
    file: PathBuf,
    /// The file's format; edges is a list with no counts [default: the one that it declares, or gset]
    #[arg(long, value_parser = named::<GraphFormat>(&["gset", "dimacs", "edges", "matrix"]))]
    format: Option<GraphFormat>,
    #[command(flatten)]
    reading: Reading,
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
    /// The kind of variables, for a file that does not say
    #[arg(long)]
    vartype: Option<Vartype>,
    /// Which problem of an OR-Library file to solve, from 1
    #[arg(long, value_name = "N")]
    problem: Option<usize>,
    /// Look for the highest value instead
    #[arg(long, alias = "maximise")]
    maximize: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solver: SolverArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Vartype {
    /// 0 and 1
    Binary,
    /// -1 and +1
    Spin,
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
    session.check_outputs([&args.file], args.solver.outputs())?;
    let graph =
        args.reading.read(session, |reader| Ok(read_graph(&args.file, args.format, reader)?))?;
    args.solver.run(&graph.model, &graph.names, Kind::Graph(graph.format), session)
}

pub fn qubo(args: &QuboArgs, session: &Session) -> Result<Exit> {
    session.check_outputs([&args.file], args.solver.outputs())?;
    let vartype = args.vartype.map(|vartype| match vartype {
        Vartype::Binary => Coding::Binary,
        Vartype::Spin => Coding::Bipolar,
    });
    let options = QuboOptions { format: args.format, vartype, problem: args.problem };
    let qubo = args.reading.read(session, |reader| Ok(read_qubo(&args.file, options, reader)?))?;
    let sense = if args.maximize { Sense::Maximize } else { Sense::Minimize };
    args.solver.run(&qubo.model.with_sense(sense), &qubo.names, Kind::Qubo(qubo.format), session)
}

impl SolverArgs {
    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().chain(self.search.outputs())
    }

    fn run(&self, model: &Model, names: &Names, kind: Kind, session: &Session) -> Result<Exit> {
        let settings = Settings {
            method: self.method,
            budget: self.search.budget(self.sweeps),
            target: self.target,
            seed: session.seed(),
        };
        let mut solved = Solved::new(model, names, kind, &settings, session)?;
        if let Some(path) = &self.output {
            let write =
                |path: &Path| write_solution(path, &solved.solution.state, solved.coding(), names);
            solved.shows_whole_solution = !session.save(Some(path), write);
        }
        self.search.save(
            kind.value_name(),
            &solved.solution.history,
            || Ok(solved.figure()),
            session,
        );
        session.report(&solved)
    }
}
