//! The picture of a result.

use std::path::PathBuf;
use std::sync::Arc;

use hop_plot::Figure;
use pyo3::prelude::*;

use crate::error::{Result, require};
use crate::job::Job;

/// A figure that is drawn only when it is asked for.
#[pyclass(frozen, module = "hop._hop")]
pub struct Drawing(Arc<dyn Fn() -> anyhow::Result<Figure> + Send + Sync>);

impl Drawing {
    pub fn new(draw: impl Fn() -> anyhow::Result<Figure> + Send + Sync + 'static) -> Self {
        Self(Arc::new(draw))
    }

    fn render<T: Send + 'static>(
        &self,
        py: Python<'_>,
        render: impl FnOnce(&Figure) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T> {
        let draw = self.0.clone();
        Job::new(py).run(move |_| Ok(render(&draw()?)?))
    }
}

#[pymethods]
impl Drawing {
    fn png(&self, py: Python<'_>) -> Result<Vec<u8>> {
        self.render(py, Figure::png)
    }

    fn svg(&self, py: Python<'_>) -> Result<String> {
        self.render(py, Figure::svg)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        let is_picture = matches!(hop_io::extension(&path).as_str(), "png" | "svg");
        require(is_picture, "the name of a plot must end in .png or .svg")?;
        self.render(py, move |figure| figure.save(&path))
    }
}
