//! The report on a solved quadratic problem.

use std::collections::HashSet;

use hop_io::quadratic::Names;
use hop_opt::quadratic::{Found, Sample, Sense};
use hop_opt::{Coding, State, Stop};
use serde::Serialize;
use serde_json::Value;

use super::solved::{Kind, Solved};
use crate::commands::search::{ending, json_number, shown};
use crate::session::{Fact, Report, Streamed};
use crate::text::{count, duration, rounded};

/// The most variables whose values the report shows, so that they fit on a line.
const MOST_SHOWN: usize = 64;

/// The significant digits of the samples' mean, beyond those that all the samples share.
const MEAN_DIGITS: usize = 3;

impl Solved<'_> {
    fn problem_line(&self) -> String {
        let variables = self.problem.model.variables();
        let couplings = self.problem.model.coupling_count();
        match self.problem.kind {
            Kind::Graph(format) => {
                let nodes = count(variables, "node");
                let edges = count(couplings, "edge");
                format!("{nodes} and {edges}; format {format}, maximize the cut")
            }
            Kind::Qubo(format) => {
                let variables = match self.problem.coding() {
                    Coding::Binary => count(variables, "binary variable"),
                    Coding::Bipolar => count(variables, "spin"),
                };
                let couplings = count(couplings, "coupling");
                let sense = match self.problem.model.sense() {
                    Sense::Minimize => "minimize",
                    Sense::Maximize => "maximize",
                };
                format!("{variables} and {couplings}; format {format}, {sense}")
            }
        }
    }

    fn method_name(&self) -> String {
        self.found.method().map_or("exact".into(), |method| method.to_string())
    }

    fn method_line(&self) -> String {
        let ending = ending(self.found.stop(), self.has_target);
        let proof = if self.found.method().is_none() { ", optimal" } else { "" };
        format!("{}, {}{proof}{ending}", self.method_name(), duration(self.seconds))
    }

    fn named_value(&self, value: f64) -> NamedValue {
        match self.problem.kind {
            Kind::Graph(_) => NamedValue::Cut(json_number(value)),
            Kind::Qubo(_) => NamedValue::Objective(json_number(value)),
        }
    }

    fn values_of(&self, state: &State) -> Vec<i8> {
        state.to_array(self.problem.coding()).to_vec()
    }

    /// The most variables that the report shows.
    fn most_shown(&self) -> usize {
        if self.shows_whole_solution { usize::MAX } else { MOST_SHOWN }
    }

    fn names_line(&self) -> String {
        let shown: Vec<_> = self.problem.names.iter().take(self.most_shown()).collect();
        shown.join(", ") + if shown.len() < self.problem.names.count() { ", …" } else { "" }
    }

    fn solution_line(&self) -> String {
        let [low, high] = match self.problem.coding() {
            Coding::Binary => ['0', '1'],
            Coding::Bipolar => ['-', '+'],
        };
        let most = self.most_shown();
        let shown = self.found.best_state().iter().take(most);
        let mut line: String = shown.map(|is_high| if is_high { high } else { low }).collect();
        if self.problem.model.variables() > most {
            line += "… (-o writes it all)";
        }
        line
    }
}

/// The samples must be in order, with the best first.
fn samples_line(samples: &[&Sample]) -> String {
    let best = samples[0].value;
    let worst = samples[samples.len() - 1].value;
    let different: HashSet<&State> = samples.iter().map(|sample| &sample.state).collect();
    let as_good = samples.iter().take_while(|sample| shown(sample.value) == shown(best)).count();
    let counts = format!(
        "{}, of which {} differ and {as_good} have the best value",
        samples.len(),
        different.len()
    );
    if as_good == samples.len() {
        return counts;
    }
    let mean_gap =
        samples.iter().map(|sample| sample.value - best).sum::<f64>() / samples.len() as f64;
    format!(
        "{counts}; mean {}, worst {}",
        shown(best + rounded(mean_gap, MEAN_DIGITS)),
        shown(worst)
    )
}

/// The value is under the key for its kind of problem.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum NamedValue {
    Cut(Value),
    Objective(Value),
}

#[derive(Serialize)]
struct JsonSample {
    #[serde(flatten)]
    value: NamedValue,
    solution: Vec<i8>,
}

#[derive(Serialize)]
struct Document<'a, List> {
    #[serde(flatten)]
    value: NamedValue,
    method: String,
    optimal: bool,
    stop: Stop,
    format: Kind,
    sense: Sense,
    seconds: f64,
    solution: Vec<i8>,
    names: &'a Names,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<List>,
}

impl Report for Solved<'_> {
    fn facts(&self) -> Vec<Fact> {
        let mut facts = vec![
            ("problem", self.problem_line()),
            ("method", self.method_line()),
            (self.problem.value_name(), shown(self.found.best_value())),
            ("solution", self.solution_line()),
        ];
        if !self.problem.names.are_places() {
            facts.push(("names", self.names_line()));
        }
        if let Found::Samples(drawn) = &self.found {
            facts.push(("samples", samples_line(&drawn.best_first())));
        }
        facts
    }

    fn json(&self) -> impl Serialize {
        let samples = match &self.found {
            Found::Best(_) => None,
            Found::Samples(drawn) => Some(Streamed(move || {
                drawn.best_first().into_iter().map(move |sample| JsonSample {
                    value: self.named_value(sample.value),
                    solution: self.values_of(&sample.state),
                })
            })),
        };
        Document {
            value: self.named_value(self.found.best_value()),
            method: self.method_name(),
            optimal: self.found.method().is_none(),
            stop: self.found.stop(),
            format: self.problem.kind,
            sense: self.problem.model.sense(),
            seconds: self.seconds,
            solution: self.values_of(self.found.best_state()),
            names: self.problem.names,
            samples,
        }
    }
}
