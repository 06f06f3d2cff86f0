//! The class that holds a model.

use std::path::PathBuf;
use std::sync::Arc;

use hop_core::MemoryLimit;
use hop_io::ModelFile;
use hop_memory::{Basins, Description, Fork, Form, Layer, Side, StoreReport};
use ndarray::Ix2;
use pyo3::prelude::*;

use super::cues::CueSource;
use super::patterns::Source;
use super::runs::Runs;
use super::sampled::{Sampled, sample_states};
use super::settings::measuring_basins;
use super::states::StateSpace;
use super::store::{self, Made};
use crate::arrays::Rows;
use crate::drawing::Drawing;
use crate::error::{Result, warn};
use crate::job::Job;
use crate::keywords::Keywords;
use crate::outputs::{Numbers, Numpy, Plain};
use crate::reading::{OrFile, Read};

/// A memory of any kind.
#[pyclass(frozen, module = "hop._hop")]
pub struct Model {
    model: Arc<hop_memory::Model>,
    /// How well it holds its patterns, if it has just been stored.
    report: Option<StoreReport>,
    /// The time that storing took.
    #[pyo3(get)]
    seconds: Option<f64>,
    /// Each line and column of its files that was not taken as data.
    #[pyo3(get)]
    notes: Vec<String>,
}

#[derive(IntoPyObject)]
struct LayerFacts {
    shape: Vec<usize>,
    count: usize,
    holds_words: bool,
    columns: Option<Vec<String>>,
}

#[derive(IntoPyObject)]
struct Report {
    reason: Option<String>,
    stable: usize,
    unstable: Vec<String>,
    cause: Option<String>,
    forks: Plain<Vec<Fork>>,
}

impl From<Made> for Model {
    fn from(Made { stored, seconds, notes }: Made) -> Self {
        let report = Some(stored.report);
        Self { model: Arc::new(stored.model), report, seconds: Some(seconds), notes }
    }
}

impl From<hop_memory::Model> for Model {
    fn from(model: hop_memory::Model) -> Self {
        Self { model: Arc::new(model), report: None, seconds: None, notes: Vec::new() }
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn store(source: Source<'_>, keywords: Keywords<'_>) -> Result<Self> {
        store::store(source, &keywords).map(Self::from)
    }

    #[staticmethod]
    fn store_pairs(x: Source<'_>, y: Source<'_>, keywords: Keywords<'_>) -> Result<Self> {
        store::store_pairs(x, y, &keywords).map(Self::from)
    }

    #[staticmethod]
    fn network(
        weights: OrFile<Rows<'_>>,
        patterns: Option<Source<'_>>,
        keywords: Keywords<'_>,
    ) -> Result<Self> {
        let Read { contents, notes } = store::network(weights, patterns, &keywords)?;
        Ok(Self { notes, ..contents.into() })
    }

    fn with_weights(&self, weights: Rows<'_>, keywords: Keywords<'_>) -> Result<Self> {
        let job = Job::from(&keywords)?;
        let weights = weights.to_matrix(&job)?;
        let scale = keywords.get("scale")?;
        let model = self.model.clone();
        job.run(move |_| Ok(model.with_weights(weights, scale)?.into()))
    }

    fn append(&self, source: Source<'_>, keywords: Keywords<'_>) -> Result<Self> {
        store::append(&self.model, source, &keywords).map(Self::from)
    }

    #[staticmethod]
    fn load(path: PathBuf, keywords: Keywords<'_>) -> Result<Self> {
        let job = Job::from(&keywords)?;
        let limit = job.limit;
        job.run(move |_| Ok(hop_memory::Model::load(&path, limit)?.into()))
    }

    /// A pickle holds a model that was already allowed, so no limit applies.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: pyo3::pybacked::PyBackedBytes) -> Result<Self> {
        let no_limit = MemoryLimit(u64::MAX);
        Job::new(py).run(move |_| Ok(hop_memory::Model::from_bytes(&bytes, no_limit)?.into()))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        let model = self.model.clone();
        Job::new(py).run(move |_| Ok(model.save(&path)?))
    }

    fn to_bytes(&self, py: Python<'_>) -> Result<Vec<u8>> {
        let model = self.model.clone();
        Job::new(py).run(move |_| Ok(model.to_bytes()?))
    }

    #[getter]
    fn rule(&self) -> Option<String> {
        self.model.rule().map(|rule| rule.to_string())
    }

    #[getter]
    fn labels(&self) -> Vec<String> {
        self.model.labels()
    }

    #[getter]
    fn layers(&self) -> Vec<LayerFacts> {
        let facts = |layer: Layer<'_>| LayerFacts {
            shape: layer.catalog().shape_of(layer.neurons()),
            count: layer.count(),
            holds_words: layer.catalog().form == Form::Words,
            columns: layer.catalog().columns.clone(),
        };
        self.model.layers().into_iter().map(facts).collect()
    }

    /// The stored patterns of the layer with this index.
    fn patterns(&self, py: Python<'_>, index: usize) -> Result<Option<Numbers>> {
        let model = self.model.clone();
        Job::new(py).run(move |_| {
            if let hop_memory::Model::Softmax(memory, _) = &*model {
                return Ok(Some(memory.patterns().to_owned().into()));
            }
            let layer = model.layer((index > 0).then_some(Side::Y))?;
            Ok(layer.bits().map(|bits| Numbers::of_patterns(bits, layer.catalog().coding)))
        })
    }

    fn weights(&self, keywords: Keywords<'_>) -> Result<Numpy<f64, Ix2>> {
        let job = Job::from(&keywords)?;
        job.limit.allow("the weight matrix", self.model.bytes_of_weights())?;
        let model = self.model.clone();
        job.run(move |_| Ok(Numpy(model.weights()?)))
    }

    fn report(&self, py: Python<'_>) -> Result<Report> {
        let report = match &self.report {
            Some(report) => report.clone(),
            None => {
                let model = self.model.clone();
                Job::new(py).run(move |observer| Ok(model.report(observer)?))?
            }
        };
        Ok(Report {
            reason: report.reason(&self.model),
            stable: report.stable,
            unstable: report.unstable,
            cause: report.diagnosis.map(|diagnosis| diagnosis.to_string()),
            forks: Plain(report.forks),
        })
    }

    fn describe(&self, keywords: Keywords<'_>) -> Result<Plain<Description>> {
        let job = Job::from(&keywords)?;
        job.limit.allow("describing this model", self.model.bytes_to_describe())?;
        let model = self.model.clone();
        job.run(move |observer| Ok(Plain(model.describe(observer)?)))
    }

    fn recall(&self, cues: Option<CueSource<'_>>, keywords: Keywords<'_>) -> Result<Runs> {
        Runs::new(&self.model, cues, None, &keywords)
    }

    fn recall_both(
        &self,
        x: CueSource<'_>,
        y: CueSource<'_>,
        keywords: Keywords<'_>,
    ) -> Result<Runs> {
        Runs::new(&self.model, Some(x), Some(y), &keywords)
    }

    fn basins(&self, keywords: Keywords<'_>) -> Result<(Plain<Basins>, Drawing)> {
        let settings = measuring_basins(&keywords)?;
        let model = self.model.clone();
        let basins =
            Job::from(&keywords)?.run(move |observer| Ok(model.basins(&settings, observer)?))?;
        if let Some(caveat) = basins.caveat() {
            warn(keywords.py(), caveat, 1)?;
        }
        Ok((Plain(basins.clone()), Drawing::new(move || Ok(hop_plot::basins::figure(&basins)))))
    }

    fn states(&self, keywords: Keywords<'_>) -> Result<StateSpace> {
        StateSpace::new(&self.model, &keywords)
    }

    fn sample_states(&self, keywords: Keywords<'_>) -> Result<Sampled> {
        sample_states(&self.model, &keywords)
    }

    fn drawing(&self) -> Drawing {
        let model = self.model.clone();
        Drawing::new(move || hop_plot::model::figure(&model))
    }
}
