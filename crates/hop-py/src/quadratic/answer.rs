//! What a search or a sampler made of a quadratic problem.

use std::path::PathBuf;
use std::sync::Arc;

use hop_io::quadratic::{write_samples, write_solution};
use hop_opt::quadratic::{Method, Sample, Samples, Solution};
use hop_opt::{Improvement, State, Stop};
use hop_plot::quadratic as plot;
use ndarray::{Ix1, Ix2};
use pyo3::prelude::*;

use super::problem::Problem;
use crate::arrays::{Numpy, Plain, rows_of};
use crate::drawing::Drawing;
use crate::error::Result;
use crate::job::Job;

/// A best solution, or some samples.
#[pyclass(frozen, module = "hop._hop")]
pub struct QuadraticAnswer {
    pub(super) problem: Arc<Problem>,
    pub(super) found: Arc<Found>,
    #[pyo3(get)]
    pub(super) seconds: f64,
}

pub(super) enum Found {
    Best(Solution),
    Samples(Samples),
}

#[pymethods]
impl QuadraticAnswer {
    /// The solution in one row, or the samples in the order of their starts.
    fn states(&self, py: Python<'_>) -> Result<Numpy<i8, Ix2>> {
        let states: Vec<&State> = match &*self.found {
            Found::Best(solution) => vec![&solution.state],
            Found::Samples(drawn) => drawn.samples.iter().map(|sample| &sample.state).collect(),
        };
        let variables = self.problem.model.variables();
        let job = Job::new(py).of_size(states.len() * variables);
        job.convert(|| Numpy(rows_of(&states, variables, self.problem.coding())))
    }

    /// The value of each of those states.
    fn values(&self) -> Numpy<f64, Ix1> {
        Numpy(match &*self.found {
            Found::Best(solution) => ndarray::array![solution.value],
            Found::Samples(drawn) => drawn.samples.iter().map(|sample| sample.value).collect(),
        })
    }

    /// The method, unless the problem was solved exactly.
    #[getter]
    fn method(&self) -> Plain<Option<Method>> {
        Plain(match &*self.found {
            Found::Best(solution) => solution.method,
            Found::Samples(drawn) => Some(drawn.method),
        })
    }

    #[getter]
    fn stop(&self) -> Plain<Stop> {
        Plain(match &*self.found {
            Found::Best(solution) => solution.stop,
            Found::Samples(drawn) => drawn.stop,
        })
    }

    #[getter]
    fn history(&self) -> Plain<&[Improvement]> {
        Plain(match &*self.found {
            Found::Best(solution) => &solution.history,
            Found::Samples(_) => &[],
        })
    }

    fn drawing(&self, names: Option<Vec<String>>) -> Result<Drawing> {
        let names = self.problem.named(names)?;
        let problem = self.problem.clone();
        let found = self.found.clone();
        let seconds = self.seconds;
        Ok(Drawing::new(move || {
            let Problem { model, is_cut, .. } = &*problem;
            let solved =
                |found| plot::Solved { model, names: &names, is_cut: *is_cut, found, seconds };
            Ok(match &*found {
                Found::Best(solution) => solved(plot::Found::Best(solution)).figure(),
                Found::Samples(drawn) => {
                    let samples: Vec<Sample> = drawn.best_first().into_iter().cloned().collect();
                    solved(plot::Found::Samples(&samples)).figure()
                }
            })
        }))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, names: Option<Vec<String>>) -> Result<()> {
        let names = self.problem.named(names)?;
        let coding = self.problem.coding();
        let found = self.found.clone();
        Job::new(py).run(move |_| match &*found {
            Found::Best(solution) => Ok(write_solution(&path, &solution.state, coding, &names)?),
            Found::Samples(drawn) => {
                let best_first = drawn.best_first().into_iter();
                let states: Vec<&State> = best_first.map(|sample| &sample.state).collect();
                Ok(write_samples(&path, &states, coding, &names)?)
            }
        })
    }
}
