//! What a search or a sampler made of a quadratic problem.

use std::path::PathBuf;
use std::sync::Arc;

use hop_io::quadratic::write_found;
use hop_opt::quadratic::{Found, Method};
use hop_opt::{Improvement, State, Stop};
use hop_plot::quadratic as plot;
use ndarray::{Ix1, Ix2};
use pyo3::prelude::*;

use super::problem::Problem;
use crate::drawing::Drawing;
use crate::error::Result;
use crate::job::Job;
use crate::outputs::{Numpy, Plain, rows_of};

/// A best solution, or some samples.
#[pyclass(frozen, module = "hop._hop")]
pub struct QuadraticAnswer {
    pub(super) problem: Arc<Problem>,
    pub(super) found: Arc<Found>,
    #[pyo3(get)]
    pub(super) seconds: f64,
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
        Plain(self.found.method())
    }

    #[getter]
    fn stop(&self) -> Plain<Stop> {
        Plain(self.found.stop())
    }

    #[getter]
    fn history(&self) -> Plain<&[Improvement]> {
        Plain(self.found.history())
    }

    fn drawing(&self, names: Option<Vec<String>>) -> Result<Drawing> {
        let names = self.problem.named(names)?;
        let problem = self.problem.clone();
        let found = self.found.clone();
        let seconds = self.seconds;
        Ok(Drawing::new(move || {
            let Problem { model, is_cut, .. } = &*problem;
            Ok(plot::Solved { model, names: &names, is_cut: *is_cut, found: &found, seconds }
                .figure())
        }))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, names: Option<Vec<String>>) -> Result<()> {
        hop_io::check_solution_name(&path)?;
        let names = self.problem.named(names)?;
        let coding = self.problem.coding();
        let found = self.found.clone();
        Job::new(py).run(move |_| Ok(write_found(&path, &found, coding, &names)?))
    }
}
