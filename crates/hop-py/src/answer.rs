//! What Python keeps of a solver's result, beside its values.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hop_plot::Figure;
use pyo3::prelude::*;

use crate::drawing::Drawing;
use crate::error::Result;
use crate::job::Job;

/// A problem with its solution.
pub trait Solved: Send + Sync + 'static {
    fn figure(&self) -> anyhow::Result<Figure>;

    /// What a GIF shows.
    fn animation(&self) -> anyhow::Result<Figure> {
        self.figure()
    }

    /// Writes the solution as the command's `-o` does.
    fn save(&self, path: &Path) -> Result<()>;
}

/// A solution that can be drawn and saved.
#[pyclass(frozen, module = "hop._hop")]
pub struct Answer(Arc<dyn Solved>);

impl Answer {
    pub fn new(solved: impl Solved) -> Self {
        Self(Arc::new(solved))
    }
}

#[pymethods]
impl Answer {
    fn drawing(&self) -> Drawing {
        let still = self.0.clone();
        let moving = self.0.clone();
        Drawing::new(move || still.figure()).with_animation(move || moving.animation())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        hop_io::check_solution_name(&path)?;
        let solved = self.0.clone();
        Job::new(py).run(move |_| solved.save(&path))
    }
}
