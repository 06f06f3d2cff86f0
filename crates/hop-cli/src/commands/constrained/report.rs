//! The report on a solved constrained problem.

use anyhow::Result;
use hop_io::constrained::Format;
use hop_opt::Stop;
use hop_opt::constrained::{Problem, Sense, Settings, Solution, solve};
use hop_plot::Figure;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::commands::search::{ending, json_number, shown};
use crate::session::{Fact, Job, Report, Session};
use crate::text::{count, duration, number, some_of};

/// The most variables that the report names, so that they fit on a few lines.
const MOST_SHOWN: usize = 16;

/// The penalty form that was written.
#[derive(Clone, Copy, Serialize)]
pub struct Export {
    pub variables: usize,
    pub weight: f64,
    pub offset: f64,
}

pub struct Solved<'a> {
    problem: &'a Problem,
    pub solution: Solution,
    seconds: f64,
    has_target: bool,
    pub(super) format: Option<Format>,
    pub(super) export: Option<Export>,
    /// Whether the report is the only place where the solution is to be had.
    pub(super) shows_whole_solution: bool,
}

impl<'a> Solved<'a> {
    pub fn new(problem: &'a Problem, settings: &Settings, session: &Session) -> Result<Self> {
        let job = Job::Search { value_name: "objective" };
        let (solution, seconds) =
            session.watch(job, |observer| solve(problem, settings, observer))?;
        let has_target = settings.target.is_some();
        Ok(Self {
            problem,
            solution,
            seconds,
            has_target,
            format: None,
            export: None,
            shows_whole_solution: false,
        })
    }

    pub fn figure(&self) -> Result<Figure> {
        hop_plot::constrained::figure(self.problem, &self.solution, self.seconds)
    }

    fn is_optimal(&self) -> bool {
        self.solution.is_proved && self.solution.is_feasible()
    }

    fn problem_line(&self) -> String {
        let variables = self.problem.variables();
        let binaries = variables.iter().filter(|it| it.lower >= 0 && it.upper <= 1).count();
        let variables = match variables.len() - binaries {
            0 => count(binaries, "binary variable"),
            integers if binaries == 0 => count(integers, "integer variable"),
            integers => format!("{binaries} binary and {}", count(integers, "integer variable")),
        };
        let kind = if self.problem.quadratic().is_empty() { "linear" } else { "quadratic" };
        let aim = match self.problem.sense() {
            _ if !self.problem.has_objective() => "no objective".into(),
            Sense::Minimize => format!("minimize a {kind} objective"),
            Sense::Maximize => format!("maximize a {kind} objective"),
        };
        let format = self.format.map(|format| format!("format {format}, ")).unwrap_or_default();
        format!("{variables}, {}; {format}{aim}", count(self.problem.rows().len(), "row"))
    }

    fn result_line(&self) -> String {
        let verdict = match (self.solution.is_feasible(), self.solution.is_proved) {
            (true, true) if self.problem.has_objective() => "optimal",
            (true, _) => "feasible",
            (false, true) => "infeasible: no state holds every row",
            (false, false) => "no feasible state found",
        };
        format!(
            "{verdict}, {}{}",
            duration(self.seconds),
            ending(self.solution.stop, self.has_target)
        )
    }

    fn solution_line(&self) -> String {
        let most = if self.shows_whole_solution { usize::MAX } else { MOST_SHOWN };
        let mut used = self.named_values().filter(|&(_, value)| value != 0);
        let named: Vec<String> =
            used.by_ref().take(most).map(|(name, value)| format!("{name} = {value}")).collect();
        let rest = match used.count() {
            0 if named.is_empty() => return "every variable is 0".into(),
            0 if named.len() == self.solution.values.len() => String::new(),
            0 => "; the rest are 0".into(),
            more => format!(" and {more} more that are not 0 (-o writes them all)"),
        };
        named.join(", ") + &rest
    }

    fn named_values(&self) -> impl Iterator<Item = (&str, i64)> {
        let names = self.problem.variables().iter().map(|variable| variable.name.as_str());
        names.zip(self.solution.values.iter().copied())
    }
}

/// Each variable's name with its value, as a JSON object.
struct ByName<'a>(&'a Solved<'a>);

impl Serialize for ByName<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.named_values())
    }
}

#[derive(Serialize)]
struct Document<'a> {
    objective: Value,
    feasible: bool,
    optimal: bool,
    stop: Stop,
    format: Option<Format>,
    sense: Sense,
    seconds: f64,
    broken: &'a [String],
    solution: ByName<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    qubo: Option<Export>,
}

impl Report for Solved<'_> {
    fn facts(&self) -> Vec<Fact> {
        let mut facts = vec![("problem", self.problem_line()), ("result", self.result_line())];
        if self.problem.has_objective() {
            facts.push(("objective", shown(self.solution.objective)));
        }
        facts.push(("solution", self.solution_line()));
        if !self.solution.is_feasible() {
            facts.push(("broken", some_of(&self.solution.broken)));
        }
        if let Some(Export { variables, weight, offset }) = self.export {
            let sizes = format!("penalty weight {}, offset {}", number(weight), number(offset));
            facts.push(("qubo", format!("{}, {sizes}", count(variables, "bit"))));
        }
        facts
    }

    fn json(&self) -> impl Serialize {
        Document {
            objective: json_number(self.solution.objective),
            feasible: self.solution.is_feasible(),
            optimal: self.is_optimal(),
            stop: self.solution.stop,
            format: self.format,
            sense: self.problem.sense(),
            seconds: self.seconds,
            broken: &self.solution.broken,
            solution: ByName(self),
            qubo: self.export,
        }
    }
}
