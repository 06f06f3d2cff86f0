//! Reading or building a constrained problem, and solving it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hop_io::constrained::{read_problem, read_values, write_values};
use hop_io::quadratic::{Format, write_qubo};
use hop_opt::constrained::{Problem, Sense, Settings, Solution, solve};
use hop_plot::Figure;
use pyo3::prelude::*;

use super::description::Description;
use crate::answer::{Answer, Solved};
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::outputs::Plain;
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
        let limit = job.limit;
        let problem = job.run(move |_| {
            limit.allow("this problem", description.bytes_needed())?;
            description.into_problem()
        })?;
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
        hop_io::check_numbers_name(&path)?;
        let limit = job.limit;
        let problem = self.problem.clone();
        job.run(move |_| {
            let model = problem.to_penalty_form(limit)?.model;
            write_qubo(&path, &model, Format::for_export(&path))?;
            Ok(model.offset())
        })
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
