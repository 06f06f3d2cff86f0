//! The flags of `hop solve`, and the files that it reads and writes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hop_io::constrained::{Format, read_problem, read_values, write_values};
use hop_opt::constrained::{Problem, Settings};

use super::report::{Export, Solved};
use crate::args::{named, numbers_path, solution_path};
use crate::commands::search::{SearchArgs, save_qubo};
use crate::session::{Exit, Session, Usage};

/// Solve a model with constraints, over binary and bounded integer variables
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop solve roster.lp --time 1s -o roster.csv")]
pub struct Args {
    /// The model: an LP, MPS or OPB file, gzipped or not
    model: PathBuf,
    /// The file's format [default: the one that it declares]
    #[arg(long, value_parser = named::<Format>(&["lp", "mps", "opb"]))]
    format: Option<Format>,
    /// Sweeps for all the runs together
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    sweeps: Option<u64>,
    /// Stop once a feasible state reaches this objective
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    target: Option<f64>,
    /// Improve this solution, as -o writes it; it need not be feasible
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Write the solution, as a table of name,value or as .npy
    #[arg(short, long, value_name = "OUT", value_parser = solution_path)]
    output: Option<PathBuf>,
    /// Write the penalty form with slack bits: as .coo, .sparse, .npz, .csv, or else for qbsolv
    #[arg(long, value_name = "OUT", value_parser = numbers_path)]
    export_qubo: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let outputs = args.output.iter().chain(&args.export_qubo).chain(args.search.outputs());
    session.check_outputs([&args.model].into_iter().chain(&args.start), outputs)?;
    let program = read_problem(&args.model, args.format, session.reader())?;
    let problem = &program.problem;
    if args.target.is_some() && !problem.has_objective() {
        return Err(Usage::no_effect("--target", "on a model with no objective").into());
    }
    let start =
        args.start.as_ref().map(|path| read_values(path, problem, session.reader())).transpose()?;
    let export =
        args.export_qubo.as_ref().map(|path| export(path, problem, session)).transpose()?;

    let budget = args.search.budget(args.sweeps);
    let settings = Settings { budget, target: args.target, start, seed: session.seed() };
    let mut solved = Solved::new(problem, &settings, session)?;
    solved.format = Some(program.format);
    solved.export = export;
    if let Some(path) = &args.output {
        let values = &solved.solution.values;
        solved.shows_whole_solution =
            !session.save(Some(path), |path| write_values(path, problem, values));
    }
    args.search.save("objective", &solved.solution.history, || solved.figure(), session);
    match session.report(&solved)? {
        Exit::Done if !solved.solution.is_feasible() => Ok(Exit::NoSolution),
        exit => Ok(exit),
    }
}

fn export(path: &Path, problem: &Problem, session: &Session) -> Result<Export> {
    let form = problem.to_penalty_form(session.memory_limit())?;
    save_qubo(path, &form.model, session)?;
    Ok(Export {
        variables: form.model.variables(),
        weight: form.weight,
        offset: form.model.offset(),
    })
}
