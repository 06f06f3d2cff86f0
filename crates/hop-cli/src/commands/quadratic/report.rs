//! A solved quadratic problem: its report and its plot.

use anyhow::Result;
use hop_io::quadratic::{Format, GraphFormat, Names};
use hop_opt::quadratic::{Method, Model, Sense, Settings, Solution, solve};
use hop_opt::{Coding, Stop};
use serde::Serialize;
use serde_json::Value;

use crate::commands::search::{history_chart, json_number};
use crate::plot::Figure;
use crate::session::{Fact, Job, Report, Session};
use crate::text::{count, duration, rounded};

/// The most variables whose values the report shows, so that they fit on a line.
const MOST_SHOWN: usize = 64;

/// The significant digits of the value in the report. Later ones hold only the rounding of its sum.
const VALUE_DIGITS: usize = 13;

/// Which command read the problem, and in what format.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Kind {
    Graph(GraphFormat),
    Qubo(Format),
}

impl Kind {
    pub(super) fn value_name(self) -> &'static str {
        match self {
            Self::Graph(_) => "cut",
            Self::Qubo(_) => "objective",
        }
    }
}

pub struct Solved<'a> {
    model: &'a Model,
    names: &'a Names,
    kind: Kind,
    /// A solution that could not be saved is printed whole.
    pub(super) shows_whole_solution: bool,
    has_target: bool,
    pub(super) solution: Solution,
    seconds: f64,
}

impl<'a> Solved<'a> {
    pub fn new(
        model: &'a Model,
        names: &'a Names,
        kind: Kind,
        settings: &Settings,
        session: &Session,
    ) -> Result<Self> {
        let job = Job::Search { value_name: kind.value_name() };
        let (solution, seconds) =
            session.watch(job, |observer| solve(model, settings, observer))?;
        Ok(Self {
            model,
            names,
            kind,
            shows_whole_solution: false,
            has_target: settings.target.is_some(),
            solution,
            seconds,
        })
    }

    pub fn figure(&self) -> Figure {
        let chart = history_chart(self.kind.value_name(), &self.solution.history, self.seconds);
        Figure::default().below(chart)
    }

    /// How the solution is written: in the file's own variables, or as side 0 or 1 of a cut.
    pub(super) fn coding(&self) -> Coding {
        match self.kind {
            Kind::Graph(_) => Coding::Binary,
            Kind::Qubo(_) => self.model.coding(),
        }
    }

    fn problem_line(&self) -> String {
        let variables = self.model.variables();
        let couplings = self.model.coupling_count();
        match self.kind {
            Kind::Graph(format) => {
                let nodes = count(variables, "node");
                let edges = count(couplings, "edge");
                format!("{nodes} and {edges}; format {format}, maximize the cut")
            }
            Kind::Qubo(format) => {
                let variables = match self.coding() {
                    Coding::Binary => count(variables, "binary variable"),
                    Coding::Bipolar => count(variables, "spin"),
                };
                let couplings = count(couplings, "coupling");
                let sense = match self.model.sense() {
                    Sense::Minimize => "minimize",
                    Sense::Maximize => "maximize",
                };
                format!("{variables} and {couplings}; format {format}, {sense}")
            }
        }
    }

    fn method_line(&self) -> String {
        let ending = match self.solution.stop {
            Stop::Target => ", reached the target",
            Stop::Interrupted => ", interrupted",
            _ if self.has_target => ", short of the target",
            _ => "",
        };
        format!("{}, {}{ending}", self.solution.method, duration(self.seconds))
    }

    /// The most variables that the report shows.
    fn most_shown(&self) -> usize {
        if self.shows_whole_solution { usize::MAX } else { MOST_SHOWN }
    }

    fn names_line(&self) -> String {
        let shown: Vec<_> = self.names.iter().take(self.most_shown()).collect();
        shown.join(", ") + if shown.len() < self.names.count() { ", …" } else { "" }
    }

    fn solution_line(&self) -> String {
        let [low, high] = match self.coding() {
            Coding::Binary => ['0', '1'],
            Coding::Bipolar => ['-', '+'],
        };
        let most = self.most_shown();
        let shown = self.solution.state.iter().take(most);
        let mut line: String = shown.map(|is_high| if is_high { high } else { low }).collect();
        if self.model.variables() > most {
            line += "… (-o writes it all)";
        }
        line
    }
}

/// The value is under the key for its kind of problem.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum NamedValue {
    Cut(Value),
    Objective(Value),
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    value: NamedValue,
    method: Method,
    stop: Stop,
    format: Kind,
    sense: Sense,
    seconds: f64,
    solution: Vec<i8>,
    names: &'a Names,
}

impl Report for Solved<'_> {
    fn facts(&self) -> Vec<Fact> {
        let value = json_number(rounded(self.solution.value, VALUE_DIGITS));
        let mut facts = vec![
            ("problem", self.problem_line()),
            ("method", self.method_line()),
            (self.kind.value_name(), value.to_string()),
            ("solution", self.solution_line()),
        ];
        if !self.names.are_places() {
            facts.push(("names", self.names_line()));
        }
        facts
    }

    fn json(&self) -> impl Serialize {
        let value = json_number(self.solution.value);
        Document {
            value: match self.kind {
                Kind::Graph(_) => NamedValue::Cut(value),
                Kind::Qubo(_) => NamedValue::Objective(value),
            },
            method: self.solution.method,
            stop: self.solution.stop,
            format: self.kind,
            sense: self.model.sense(),
            seconds: self.seconds,
            solution: self.solution.state.to_array(self.coding()).to_vec(),
            names: self.names,
        }
    }
}
