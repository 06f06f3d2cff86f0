//! The picture of a result.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use hop_plot::Figure;
use pyo3::prelude::*;

use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;

type Draw = Arc<dyn Fn() -> anyhow::Result<Figure> + Send + Sync>;

/// A figure that is drawn only when it is asked for.
#[pyclass(frozen, module = "hop._hop")]
pub struct Drawing {
    still: Draw,
    /// What a GIF shows.
    moving: Draw,
}

impl Drawing {
    pub fn new(draw: impl Fn() -> anyhow::Result<Figure> + Send + Sync + 'static) -> Self {
        let still: Draw = Arc::new(draw);
        Self { moving: still.clone(), still }
    }

    pub fn with_animation(
        self,
        draw: impl Fn() -> anyhow::Result<Figure> + Send + Sync + 'static,
    ) -> Self {
        Self { moving: Arc::new(draw), ..self }
    }
}

#[pymethods]
impl Drawing {
    fn png(&self, py: Python<'_>) -> Result<Vec<u8>> {
        let draw = self.still.clone();
        Job::new(py).run(move |_| Ok(draw()?.png()?))
    }

    fn svg(&self, py: Python<'_>) -> Result<String> {
        let draw = self.still.clone();
        Job::new(py).run(move |_| Ok(draw()?.svg()?))
    }

    fn save(&self, path: PathBuf, keywords: Keywords<'_>) -> Result<()> {
        let draw = match hop_io::extension(&path).as_str() {
            "png" | "svg" => self.still.clone(),
            "gif" => self.moving.clone(),
            _ => return Err(anyhow!("the name of a plot must end in .png, .svg or .gif").into()),
        };
        let size = keywords.size()?;
        Job::from(&keywords)?.run(move |_| match size {
            Some(size) => Ok(draw()?.with_size(size)?.save(&path)?),
            None => Ok(draw()?.save(&path)?),
        })
    }
}
