//! `hop maxcut` and `hop qubo`.

use std::path::PathBuf;

use anyhow::Result;
use hop_core::Coding;
use hop_dynamics::Stop;
use hop_io::quadratic::{Format, GraphFormat, read_graph, read_qubo, write_solution};
use hop_opt::quadratic::{Method, Model, Sense, Settings, Solution, solve};
use serde::Serialize;

use super::search::{SearchArgs, history_chart, json_number, watched};
use crate::args::{named, numbers_path};
use crate::plot::Figure;
use crate::session::{Exit, Report, Session, check_outputs};
use crate::text::{count, duration, facts};

/// The most variables whose values the report shows.
const SHOWN: usize = 64;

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
    args.solver.check(&args.file)?;
    let (model, format) = read_graph(&args.file, args.format, session.memory_limit())?;
    args.solver.run(&model, Kind::Graph(format), session)
}

pub fn qubo(args: &QuboArgs, session: &Session) -> Result<Exit> {
    args.solver.check(&args.file)?;
    let (model, format) = read_qubo(&args.file, args.format, session.memory_limit())?;
    args.solver.run(
        &model.with_sense(if args.maximize { Sense::Maximize } else { Sense::Minimize }),
        Kind::Qubo(format),
        session,
    )
}

impl SolverArgs {
    fn check(&self, file: &PathBuf) -> Result<()> {
        check_outputs([file], self.output.iter().chain(self.search.outputs()))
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
        self.search
            .save(solved.kind.value_name(), &solved.solution.history, || Ok(solved.figure()))?;
        session.report(&solved)
    }
}

/// Which command read the problem, and in what format.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Kind {
    Graph(GraphFormat),
    Qubo(Format),
}

impl Kind {
    fn value_name(self) -> &'static str {
        if let Self::Qubo(_) = self { "objective" } else { "cut" }
    }
}

pub struct Solved<'a> {
    model: &'a Model,
    kind: Kind,
    target: Option<f64>,
    solution: Solution,
    seconds: f64,
}

impl<'a> Solved<'a> {
    pub fn new(
        model: &'a Model,
        kind: Kind,
        settings: &Settings,
        session: &Session,
    ) -> Result<Self> {
        let (solution, seconds) =
            watched(kind.value_name(), session, |observer| solve(model, settings, observer))?;
        Ok(Self { model, kind, target: settings.target, solution, seconds })
    }

    fn coding(&self) -> Coding {
        if let Kind::Qubo(_) = self.kind { self.model.coding() } else { Coding::Binary }
    }

    fn sense(&self) -> &'static str {
        if self.model.sense() == Sense::Minimize { "minimize" } else { "maximize" }
    }

    pub fn figure(&self) -> Figure {
        Figure::default().below(history_chart(
            self.kind.value_name(),
            &self.solution.history,
            self.seconds,
        ))
    }
}

impl Report for Solved<'_> {
    fn text(&self) -> String {
        let (size, pairs, Solution { state, value, method, stop, .. }) =
            (self.model.variables(), self.model.coupling_count(), &self.solution);
        let variable = if self.coding() == Coding::Binary { "binary variable" } else { "spin" };
        let problem = match self.kind {
            Kind::Qubo(format) => format!(
                "{} and {}; format {format}, {}",
                count(size, variable),
                count(pairs, "coupling"),
                self.sense()
            ),
            Kind::Graph(format) => format!(
                "{} and {}; format {format}, maximize the cut",
                count(size, "node"),
                count(pairs, "edge")
            ),
        };
        let ending = match (stop, self.target) {
            (Stop::Target, _) => ", reached the target",
            (Stop::Interrupted, _) => ", interrupted",
            (_, Some(_)) => ", short of the target",
            _ => "",
        };
        let symbols = if self.coding() == Coding::Binary { ['0', '1'] } else { ['-', '+'] };
        let shown: String =
            state.iter().take(SHOWN).map(|high| symbols[usize::from(high)]).collect();
        facts(&[
            ("problem", problem),
            ("method", format!("{method}, {}{ending}", duration(self.seconds))),
            (
                self.kind.value_name(),
                format!("{value:.12e}")
                    .parse()
                    .map_or(value.to_string(), |rounded: f64| json_number(rounded).to_string()),
            ),
            ("solution", shown + if size > SHOWN { "… (-o writes it all)" } else { "" }),
        ])
    }

    fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Document {
            #[serde(flatten)]
            facts: serde_json::Value,
            solution: Vec<i8>,
        }
        let Solution { state, value, method, stop, .. } = &self.solution;

        let facts = serde_json::json!({
            self.kind.value_name(): json_number(*value), "method": method, "stop": stop, "format": self.kind, "sense": self.sense(), "seconds": self.seconds,
        });
        Document { facts, solution: state.to_array(self.coding()).to_vec() }
    }
}
