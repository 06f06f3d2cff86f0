//! The flags of both commands, and the files that they read and write.

use std::path::PathBuf;

use anyhow::Result;
use hop_io::quadratic::{
    Format, GraphFormat, QuboOptions, read_graph, read_qubo, read_solutions, write_found,
};
use hop_opt::quadratic::{Method, SampleSettings, Sense, Settings, Temperature};
use hop_opt::{Coding, State};

use super::solved::{Kind, Problem, Solved};
use crate::args::{Reading, named, non_negative, solution_path};
use crate::commands::search::SearchArgs;
use crate::session::{Exit, Session, Usage};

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
#[command(after_help = "Example:\n  hop qubo problem.qubo --samples 100 -o samples.csv")]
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
    /// The solver [default: those that suit the problem compete; a tiny one is solved exactly]
    #[arg(long, value_parser = named::<Method>(&["anneal", "tabu", "hopping", "bifurcation", "descent"]))]
    method: Option<Method>,
    /// Sweeps for each replica
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    sweeps: Option<u64>,
    /// Stop once this value is reached
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    target: Option<f64>,
    /// Make this many independent runs, and report them all
    #[arg(long, value_name = "N", conflicts_with_all = ["target", "trace"], value_parser = clap::value_parser!(u32).range(1..))]
    samples: Option<u32>,
    /// Hold the samples at this temperature, in the units of the value, for Boltzmann statistics
    #[arg(long, value_name = "T", requires = "samples", allow_hyphen_values = true, value_parser = non_negative)]
    temperature: Option<f64>,
    /// Improve this solution, or these samples, as -o writes them
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Write the solution with a value a line, or the samples with one a row; as text or .npy
    #[arg(short, long, value_name = "OUT", value_parser = solution_path)]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn max_cut(args: &MaxCutArgs, session: &Session) -> Result<Exit> {
    args.solver.check(&args.file, session)?;
    let graph =
        args.reading.read(session, |reader| Ok(read_graph(&args.file, args.format, reader)?))?;
    let kind = Kind::Graph(graph.format);
    args.solver.run(Problem { model: &graph.model, names: &graph.names, kind }, session)
}

pub fn qubo(args: &QuboArgs, session: &Session) -> Result<Exit> {
    args.solver.check(&args.file, session)?;
    let vartype = args.vartype.map(|vartype| match vartype {
        Vartype::Binary => Coding::Binary,
        Vartype::Spin => Coding::Bipolar,
    });
    let options = QuboOptions { format: args.format, vartype, problem: args.problem };
    let qubo = args.reading.read(session, |reader| Ok(read_qubo(&args.file, options, reader)?))?;
    let sense = if args.maximize { Sense::Maximize } else { Sense::Minimize };
    let model = &qubo.model.with_sense(sense);
    args.solver.run(Problem { model, names: &qubo.names, kind: Kind::Qubo(qubo.format) }, session)
}

impl SolverArgs {
    fn check(&self, file: &PathBuf, session: &Session) -> Result<()> {
        if let Some(method) = self.method.filter(|&method| method != Method::Anneal)
            && self.temperature.is_some()
        {
            return Err(
                Usage::no_effect("--temperature", &format!("with --method {method}")).into()
            );
        }
        let outputs = self.output.iter().chain(self.search.outputs());
        session.check_outputs([file].into_iter().chain(&self.start), outputs)
    }

    fn run(&self, problem: Problem<'_>, session: &Session) -> Result<Exit> {
        let starts = match &self.start {
            Some(path) => read_solutions(path, problem.names, session.reader())?,
            None => Vec::new(),
        };
        let mut solved = match self.samples {
            Some(count) => self.sample(problem, count as usize, starts, session)?,
            None => self.solve(problem, starts, session)?,
        };
        if let Some(path) = &self.output {
            let is_saved = session.save(Some(path), |path| {
                write_found(path, &solved.found, problem.coding(), problem.names)
            });
            solved.shows_whole_solution = !is_saved;
        }
        let history = solved.found.history();
        self.search.save(problem.value_name(), history, || Ok(solved.figure()), session);
        session.report(&solved)
    }

    fn solve<'a>(
        &self,
        problem: Problem<'a>,
        starts: Vec<State>,
        session: &Session,
    ) -> Result<Solved<'a>> {
        let settings = Settings {
            method: self.method,
            budget: self.search.budget(self.sweeps),
            target: self.target,
            start: problem.model.best_of(starts)?,
            seed: session.seed(),
        };
        Solved::by_search(problem, &settings, session)
    }

    fn sample<'a>(
        &self,
        problem: Problem<'a>,
        count: usize,
        starts: Vec<State>,
        session: &Session,
    ) -> Result<Solved<'a>> {
        let settings = SampleSettings {
            count,
            starts,
            temperature: self.temperature.map_or(Temperature::Auto, Temperature::Fixed),
            budget: self.search.budget(self.sweeps),
            seed: session.seed(),
        };
        let bytes = settings.bytes_needed(problem.model.variables());
        session.memory_limit().allow(&format!("drawing {count} samples"), bytes)?;
        Solved::by_sampling(problem, self.method, &settings, session)
    }
}
