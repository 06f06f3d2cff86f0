//! Building a quadratic problem, and solving or sampling it.

use std::path::PathBuf;
use std::sync::Arc;

use hop_core::{Coding, State};
use hop_io::Reader;
use hop_io::quadratic::{Graph, Names, Qubo, QuboOptions, read_graph, read_qubo, read_solutions};
use hop_opt::quadratic::{
    Found, Model, SampleSettings, Sense, Settings, Temperature, bytes_needed, sample, solve,
};
use pyo3::prelude::*;
use serde::Deserialize;

use super::answer::QuadraticAnswer;
use super::problem::Problem;
use crate::arrays::{Entries, Matrix, Rows};
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::outputs::Plain;
use crate::reading::{FOR_FILES, read_files};

/// What errors call a matrix that is in no file.
const MATRIX: &str = "the matrix";

/// A quadratic problem.
#[pyclass(frozen, module = "hop._hop")]
pub struct Quadratic {
    problem: Arc<Problem>,
    /// The format of its file, if it came from one.
    #[pyo3(get)]
    format: Option<String>,
    /// Each line and column of its file that was not taken as data.
    #[pyo3(get)]
    notes: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Vartype {
    Binary,
    Spin,
}

#[pymethods]
impl Quadratic {
    #[staticmethod]
    fn read(path: PathBuf, is_cut: bool, keywords: Keywords<'_>) -> Result<Self> {
        let read = if is_cut {
            let format = keywords.get("format")?;
            read_files(&keywords, move |reader| {
                let graph = read_graph(&path, format, reader)?;
                Ok((graph.format.to_string(), Problem::of_graph(graph)))
            })?
        } else {
            let options = QuboOptions {
                format: keywords.get("format")?,
                vartype: coding(&keywords)?,
                problem: keywords.get("problem")?.map(|index: usize| index.saturating_add(1)),
            };
            let sense = sense(&keywords)?;
            read_files(&keywords, move |reader| {
                let qubo = read_qubo(&path, options, reader)?;
                Ok((qubo.format.to_string(), Problem::of_qubo(qubo, sense)))
            })?
        };
        let (format, problem) = read.contents;
        Ok(Self { problem: Arc::new(problem), format: Some(format), notes: read.notes })
    }

    #[staticmethod]
    fn of_matrix(matrix: Matrix<'_>, is_cut: bool, keywords: Keywords<'_>) -> Result<Self> {
        let job = Job::from(&keywords)?;
        let values = matrix.to_values(&job)?;
        let reader = Reader::new(job.limit);
        let coding = coding(&keywords)?.unwrap_or(Coding::Binary);
        let sense = sense(&keywords)?;
        Self::build(&job, &keywords, move || {
            Ok(if is_cut {
                Problem::of_graph(Graph::of_matrix(MATRIX, values, &reader)?)
            } else {
                Problem::of_qubo(Qubo::of_matrix(MATRIX, values, coding, &reader)?, sense)
            })
        })
    }

    /// Each entry is an edge, or a term, which is linear if it names one variable twice.
    #[staticmethod]
    fn of_terms(terms: Entries<'_>, is_cut: bool, keywords: Keywords<'_>) -> Result<Self> {
        let job = Job::from(&keywords)?;
        let (variables, _) = terms.shape;
        let terms = terms.to_list(&job)?;
        let bytes = bytes_needed(variables, terms.len());
        job.limit.allow(&format!("a problem of {variables} variables"), bytes)?;
        let coding = coding(&keywords)?.unwrap_or(Coding::Binary);
        let sense = sense(&keywords)?;
        let offset = keywords.or_default("offset")?;
        Self::build(&job, &keywords, move || {
            let model = if is_cut {
                Model::max_cut(variables, terms)?
            } else {
                Model::new(variables, coding, terms)?.with_offset(offset)?.with_sense(sense)
            };
            Ok(Problem { model, names: Names::Counted(0..variables), is_cut })
        })
    }

    #[getter]
    fn variables(&self) -> usize {
        self.problem.model.variables()
    }

    /// What the file calls each variable.
    #[getter]
    fn names(&self) -> Plain<&Names> {
        Plain(&self.problem.names)
    }

    #[getter]
    fn sense(&self) -> Plain<Sense> {
        Plain(self.problem.model.sense())
    }

    fn solve(&self, keywords: Keywords<'_>) -> Result<QuadraticAnswer> {
        keywords.refuse(&["temperature"], "without samples")?;
        let job = Job::from(&keywords)?;
        let starts = self.starts(&keywords, &job)?;
        let mut settings = Settings {
            method: keywords.get("method")?,
            budget: keywords.budget("sweeps")?,
            target: keywords.get("target")?,
            start: None,
            seed: keywords.or_default("seed")?,
        };
        let problem = self.problem.clone();
        let (solution, seconds) = job.time(move |observer| {
            settings.start = problem.model.best_of(starts)?;
            Ok(solve(&problem.model, &settings, observer)?)
        })?;
        Ok(self.answer(Found::Best(solution), seconds))
    }

    fn sample(&self, keywords: Keywords<'_>) -> Result<QuadraticAnswer> {
        keywords.refuse(&["target"], "with samples")?;
        let job = Job::from(&keywords)?;
        let method = keywords.get("method")?;
        let settings = SampleSettings {
            count: keywords.or_default("samples")?,
            starts: self.starts(&keywords, &job)?,
            temperature: keywords
                .get("temperature")?
                .map_or(Temperature::Auto, Temperature::Schedule),
            budget: keywords.budget("sweeps")?,
            seed: keywords.or_default("seed")?,
        };
        job.limit.allow("drawing these samples", settings.bytes_needed(self.variables()))?;
        let problem = self.problem.clone();
        let (drawn, seconds) =
            job.time(move |observer| Ok(sample(&problem.model, method, &settings, observer)?))?;
        Ok(self.answer(Found::Samples(drawn), seconds))
    }
}

impl Quadratic {
    /// A problem that is in no file.
    fn build(
        job: &Job<'_>,
        keywords: &Keywords<'_>,
        build: impl FnOnce() -> Result<Problem> + Send + 'static,
    ) -> Result<Self> {
        keywords.refuse(FOR_FILES, "without a file")?;
        keywords.refuse(&["format", "problem"], "without a file")?;
        Ok(Self { problem: Arc::new(job.run(|_| build())?), format: None, notes: Vec::new() })
    }

    /// The argument `start`, which is an array of states or a file of them.
    fn starts(&self, keywords: &Keywords<'_>, job: &Job<'_>) -> Result<Vec<State>> {
        let Some(start) = keywords.object("start") else { return Ok(Vec::new()) };
        if let Ok(rows) = start.extract::<Rows<'_>>() {
            return rows.to_states(job);
        }
        let path: PathBuf = start.extract()?;
        let problem = self.problem.clone();
        let reader = Reader::new(job.limit);
        job.run(move |_| Ok(read_solutions(&path, &problem.names, &reader)?))
    }

    fn answer(&self, found: Found, seconds: f64) -> QuadraticAnswer {
        QuadraticAnswer { problem: self.problem.clone(), found: Arc::new(found), seconds }
    }
}

fn coding(keywords: &Keywords<'_>) -> Result<Option<Coding>> {
    Ok(keywords.get("vartype")?.map(|vartype| match vartype {
        Vartype::Binary => Coding::Binary,
        Vartype::Spin => Coding::Bipolar,
    }))
}

fn sense(keywords: &Keywords<'_>) -> Result<Sense> {
    Ok(if keywords.or_default("maximize")? { Sense::Maximize } else { Sense::Minimize })
}
