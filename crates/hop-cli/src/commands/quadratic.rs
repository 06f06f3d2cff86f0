//! `hop maxcut` and `hop qubo`.

use std::path::PathBuf;

use anyhow::Result;
use hop_core::Coding;
use hop_dynamics::Stop;
use hop_io::quadratic::{Format, read_graph, read_qubo, write_solution};
use hop_opt::quadratic::{Method, Model, Sense, Settings, Solution, solve};
use serde::Serialize;

use super::search::{SearchArgs, history_chart, json_number, watched};
use crate::args::named;
use crate::plot::Figure;
use crate::session::{Exit, Report, Session, check_outputs};
use crate::text::{count, duration, facts};

/// The most variables whose values the report shows.
const SHOWN: usize = 64;

/// Split a graph so that the edges across weigh the most
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop maxcut G1 --time 1s -o sides.txt")]
pub struct MaxCutArgs {
    /// A graph in the Gset format: "nodes edges", then "i j weight" numbered from 1
    file: PathBuf,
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
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn max_cut(args: &MaxCutArgs, session: &Session) -> Result<Exit> {
    args.solver.check(&args.file)?;
    args.solver.run(&read_graph(&args.file, session.memory_limit())?, None, session)
}

pub fn qubo(args: &QuboArgs, session: &Session) -> Result<Exit> {
    args.solver.check(&args.file)?;
    let (model, format) = read_qubo(&args.file, args.format, session.memory_limit())?;
    args.solver.run(
        &model.with_sense(if args.maximize { Sense::Maximize } else { Sense::Minimize }),
        Some(format),
        session,
    )
}

impl SolverArgs {
    fn check(&self, file: &PathBuf) -> Result<()> {
        check_outputs([file], self.output.iter().chain(self.search.outputs()))
    }

    fn run(&self, model: &Model, format: Option<Format>, session: &Session) -> Result<Exit> {
        let settings = Settings {
            method: self.method,
            budget: self.search.budget(self.sweeps),
            target: self.target,
            seed: session.seed(),
        };
        let solved = Solved::new(model, format, &settings, session)?;
        if let Some(path) = &self.output {
            write_solution(path, &solved.solution.state, solved.coding())?;
        }
        self.search.save(solved.value_name(), &solved.solution.history, || Ok(solved.figure()))?;
        session.report(&solved)
    }
}

pub struct Solved<'a> {
    model: &'a Model,
    /// None for a graph.
    format: Option<Format>,
    target: Option<f64>,
    solution: Solution,
    seconds: f64,
}

impl<'a> Solved<'a> {
    pub fn new(
        model: &'a Model,
        format: Option<Format>,
        settings: &Settings,
        session: &Session,
    ) -> Result<Self> {
        let (solution, seconds) =
            watched(value_name(format), session, |observer| solve(model, settings, observer))?;
        Ok(Self { model, format, target: settings.target, solution, seconds })
    }

    fn value_name(&self) -> &'static str {
        value_name(self.format)
    }

    fn coding(&self) -> Coding {
        if self.format.is_some() { self.model.coding() } else { Coding::Binary }
    }

    fn sense(&self) -> &'static str {
        if self.model.sense() == Sense::Minimize { "minimize" } else { "maximize" }
    }

    pub fn figure(&self) -> Figure {
        Figure::default().below(history_chart(
            self.value_name(),
            &self.solution.history,
            self.seconds,
        ))
    }
}

fn value_name(format: Option<Format>) -> &'static str {
    if format.is_some() { "objective" } else { "cut" }
}

impl Report for Solved<'_> {
    fn text(&self) -> String {
        let (size, pairs, Solution { state, value, method, stop, .. }) =
            (self.model.variables(), self.model.coupling_count(), &self.solution);
        let variable = if self.coding() == Coding::Binary { "binary variable" } else { "spin" };
        let problem = match self.format {
            Some(format) => format!(
                "{} and {}; format {format}, {}",
                count(size, variable),
                count(pairs, "coupling"),
                self.sense()
            ),
            None => format!(
                "{} and {}; format gset, maximize the cut",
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
                self.value_name(),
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
        let format = self.format.map_or("gset".into(), |format| format.to_string());
        let facts = serde_json::json!({
            self.value_name(): json_number(*value), "method": method, "stop": stop, "format": format, "sense": self.sense(), "seconds": self.seconds,
        });
        Document { facts, solution: state.to_array(self.coding()).to_vec() }
    }
}
