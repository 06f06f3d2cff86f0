//! Problems with constraints.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hop_io::constrained::{read_problem, read_values, write_values};
use hop_io::quadratic::{Format, write_qubo};
use hop_opt::constrained::{
    LARGEST_BOUND, Penalty, Problem, Sense, Settings, Solution, bytes_needed, solve,
};
use hop_plot::Figure;
use pyo3::prelude::*;
use serde::Deserialize;

use crate::answer::{Answer, Solved};
use crate::arrays::Plain;
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::reading::read_files;

/// A constrained problem.
#[pyclass(frozen, module = "hop._hop")]
pub struct Constrained {
    problem: Arc<Problem>,
    /// The format of its file, if it came from one.
    #[pyo3(get)]
    format: Option<String>,
    /// Each line of its file that was not taken as data.
    #[pyo3(get)]
    notes: Vec<String>,
}

/// A problem to minimise, as the package describes one of dimod's.
#[derive(Deserialize)]
struct Description {
    variables: Vec<Variable>,
    objective: Sum,
    constant: f64,
    rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Variable {
    name: String,
    lower: f64,
    upper: f64,
}

/// Terms over the indices of the variables.
#[derive(Deserialize)]
struct Sum {
    linear: Vec<(usize, f64)>,
    products: Vec<(usize, usize, f64)>,
}

#[derive(Deserialize)]
struct Row {
    name: String,
    sum: Sum,
    lower: f64,
    upper: f64,
    /// What missing the row costs, if it is soft.
    penalty: Option<Penalty>,
}

#[derive(IntoPyObject)]
struct Outcome {
    solution: Plain<Solution>,
    seconds: f64,
    answer: Answer,
}

struct Found {
    problem: Arc<Problem>,
    solution: Solution,
    seconds: f64,
}

#[pymethods]
impl Constrained {
    #[staticmethod]
    fn read(path: PathBuf, keywords: Keywords<'_>) -> Result<Self> {
        let format = keywords.get("format")?;
        let read = read_files(&keywords, move |reader| Ok(read_problem(&path, format, reader)?))?;
        let format = Some(read.contents.format.to_string());
        Ok(Self { problem: Arc::new(read.contents.problem), format, notes: read.notes })
    }

    /// Products in rows and soft rows add variables, which come after those described.
    #[staticmethod]
    fn describe(description: &Bound<'_, PyAny>, keywords: Keywords<'_>) -> Result<Self> {
        let description: Description = pythonize::depythonize(description)?;
        let job = Job::from(&keywords)?;
        job.limit.allow("this problem", description.bytes_needed())?;
        let problem = job.run(|_| description.into_problem())?;
        Ok(Self { problem: Arc::new(problem), format: None, notes: Vec::new() })
    }

    #[getter]
    fn names(&self) -> Vec<&str> {
        self.problem.variables().iter().map(|variable| variable.name.as_str()).collect()
    }

    #[getter]
    fn sense(&self) -> Plain<Sense> {
        Plain(self.problem.sense())
    }

    fn solve(&self, keywords: Keywords<'_>) -> Result<Outcome> {
        let job = Job::from(&keywords)?;
        let start = keywords.or_file("start")?;
        let mut settings = Settings {
            budget: keywords.budget("sweeps")?,
            target: keywords.get("target")?,
            start: None,
            seed: keywords.or_default("seed")?,
        };
        let reader = hop_io::Reader::new(job.limit);
        let problem = self.problem.clone();
        let (solution, seconds) = job.time(move |observer| {
            let read = |path: &Path| read_values(path, &problem, &reader);
            settings.start = start.map(|start| start.read(read)).transpose()?;
            Ok(solve(&problem, &settings, observer)?)
        })?;
        let found = Found { problem: self.problem.clone(), solution: solution.clone(), seconds };
        Ok(Outcome { solution: Plain(solution), seconds, answer: Answer::new(found) })
    }

    /// Writes the problem as a QUBO with penalties, and returns the QUBO's offset.
    fn export_qubo(&self, path: PathBuf, keywords: Keywords<'_>) -> Result<f64> {
        let job = Job::from(&keywords)?;
        let limit = job.limit;
        let problem = self.problem.clone();
        job.run(move |_| {
            let model = problem.to_penalty_form(limit)?.model;
            write_qubo(&path, &model, Format::of_path(&path).unwrap_or(Format::Qbsolv))?;
            Ok(model.offset())
        })
    }
}

impl Description {
    fn bytes_needed(&self) -> u64 {
        let sums = self.rows.iter().map(|row| &row.sum).chain([&self.objective]);
        let terms = sums.map(|sum| sum.linear.len() + sum.products.len()).sum();
        bytes_needed(self.variables.len(), self.rows.len(), terms)
    }

    fn into_problem(self) -> Result<Problem> {
        let mut problem = Problem::new(Sense::Minimize);
        for Variable { name, lower, upper } in self.variables {
            // dimod gives an unbounded integer a bound of 2⁵³.
            let lower = (lower.ceil() as i64).max(-LARGEST_BOUND);
            let upper = (upper.floor() as i64).min(LARGEST_BOUND);
            problem.add_integer(name, lower..=upper)?;
        }
        problem.add_constant(self.constant)?;
        for (variable, coefficient) in self.objective.linear {
            problem.add_linear(variable, coefficient)?;
        }
        for (first, second, coefficient) in self.objective.products {
            problem.add_quadratic(first, second, coefficient)?;
        }

        let mut product_variables = HashMap::new();
        for Row { name, sum, lower, upper, penalty } in self.rows {
            let mut terms = sum.linear;
            for (first, second, coefficient) in sum.products {
                let product = match product_variables.entry((first.min(second), first.max(second)))
                {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(place) => *place.insert(problem.add_product(first, second)?),
                };
                terms.push((product, coefficient));
            }
            match penalty {
                Some(penalty) => problem.add_soft_range(&name, terms, lower..=upper, penalty)?,
                None => problem.add_range(name, terms, lower..=upper)?,
            }
        }
        Ok(problem)
    }
}

impl Solved for Found {
    fn figure(&self) -> anyhow::Result<Figure> {
        hop_plot::constrained::figure(&self.problem, &self.solution, self.seconds)
    }

    fn save(&self, path: &Path) -> Result<()> {
        Ok(write_values(path, &self.problem, &self.solution.values)?)
    }
}
