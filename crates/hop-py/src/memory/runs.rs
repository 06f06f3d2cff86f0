//! A recall that has run.

use std::sync::Arc;

use anyhow::anyhow;
use hop_memory::{Frame, Model, Recall, RecallSettings};
use hop_plot::recall::{Results, figure};
use ndarray::{Array1, Array2, Axis, Ix1, Ix2, stack};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde::Serialize;

use super::cues::{CueSource, cues, mask};
use super::settings::recalling;
use crate::arrays::{Numbers, Numpy, Plain};
use crate::drawing::Drawing;
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::reading::Read;

self_cell::self_cell!(
    /// The results, with the model on which their cues can run again.
    struct Kept {
        owner: Arc<Model>,
        #[not_covariant]
        dependent: Results,
    }
);

/// Cues with their end states. Each part is converted only when it is asked for.
#[pyclass(frozen, module = "hop._hop")]
pub struct Runs {
    kept: Arc<Kept>,
    /// Each line and column of the cues' files that was not taken as data.
    #[pyo3(get)]
    notes: Vec<String>,
}

#[derive(IntoPyObject)]
struct Trace {
    time: Numpy<f64, Ix1>,
    energy: Numpy<f64, Ix1>,
    overlaps: Numpy<f64, Ix2>,
    states: Numpy<f64, Ix2>,
}

struct Step {
    time: f64,
    energy: f64,
    overlaps: Array1<f64>,
    state: Array1<f64>,
}

impl Runs {
    pub fn new(
        model: &Arc<Model>,
        source: Option<CueSource<'_>>,
        keywords: &Keywords<'_>,
    ) -> Result<Self> {
        let job = Job::from(keywords)?;
        let settings = recalling(keywords)?;
        let settings = RecallSettings { mask: mask(model, &settings, keywords, &job)?, ..settings };
        let Read { contents: cues, notes } = cues(source, model, &settings, keywords, &job)?;
        job.limit.allow("recalling these cues", model.bytes_to_recall(&cues, &settings))?;

        let layer = model.layer(settings.side)?;
        let count = cues.count().unwrap_or(layer.count());
        let per_cue = layer.neurons().saturating_mul(layer.neurons().max(layer.count()));
        let model = model.clone();
        let kept = job.of_size(per_cue.saturating_mul(count)).run(move |observer| {
            Kept::try_new(model, |model| {
                let batch = model.prepare(cues, &settings)?;
                let recalled = batch.run(observer)?;
                Ok(Results { batch, recalled })
            })
        })?;
        Ok(Self { kept: Arc::new(kept), notes })
    }

    fn with<T>(&self, read: impl FnOnce(&Results<'_>) -> T) -> T {
        self.kept.with_dependent(|_, results| read(results))
    }

    /// Makes something of the results that takes a pass over every neuron of every cue.
    fn gather<T: Send + 'static>(
        &self,
        py: Python<'_>,
        gather: impl FnOnce(&Results<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let size = self.with(|results| results.ends().len() * results.batch.neurons());
        let kept = self.kept.clone();
        Job::new(py).of_size(size).run(move |_| kept.with_dependent(|_, results| gather(results)))
    }
}

#[pymethods]
impl Runs {
    fn __len__(&self) -> usize {
        self.with(|results| results.ends().len())
    }

    #[getter]
    fn seconds(&self) -> f64 {
        self.with(|results| results.recalled.seconds)
    }

    /// The end states. Those of the circuit are the sides of the middle that its outputs are on.
    fn states(&self, py: Python<'_>) -> Result<Numbers> {
        self.gather(py, |results| {
            let layer = results.batch.answer_layer();
            if layer.is_real() {
                return Ok(results.recalled.states::<f32>().into());
            }
            let states: Vec<_> = results.ends().iter().filter_map(|end| end.state.bits()).collect();
            Ok(Numbers::of_states(&states, layer.neurons(), layer.catalog().coding))
        })
    }

    /// The last outputs, if the circuit ran.
    fn outputs(&self, py: Python<'_>) -> Result<Option<Numpy<f64, Ix2>>> {
        self.gather(py, |results| {
            Ok(results.batch.circuit().map(|_| Numpy(results.recalled.states())))
        })
    }

    /// The cues after their mask and noise, with NaN for an unknown neuron.
    fn starts(&self, py: Python<'_>) -> Result<Numpy<f64, Ix2>> {
        self.gather(py, |Results { batch, .. }| {
            let mut starts = Array2::zeros((batch.labels().len(), batch.cue_layer().neurons()));
            for (index, mut start) in starts.outer_iter_mut().enumerate() {
                start.assign(&batch.cue(index)?.to_array());
            }
            Ok(Numpy(starts))
        })
    }

    /// One field of each cue's result.
    fn field<'py>(&self, py: Python<'py>, name: &str) -> Result<Bound<'py, PyAny>> {
        self.with(|results| {
            let ends = results.ends();
            match name {
                "cue" => list(py, ends, |end| &end.cue),
                "stop" => list(py, ends, |end| end.stop),
                "outcome" => list(py, ends, |end| end.outcome),
                "nearest" => list(py, ends, |end| end.nearest),
                "label" => list(py, ends, |end| results.nearest_label(end)),
                "overlap" => list(py, ends, |end| end.overlap),
                "energy" => list(py, ends, |end| end.energy),
                "sweeps" => list(py, ends, |end| end.sweeps),
                "period" => list(py, ends, |end| end.period),
                "time" => list(py, ends, |end| end.time),
                "word" => list(py, ends, |end| &end.word),
                _ => Err(anyhow!("a recall has no field {name}").into()),
            }
        })
    }

    /// Runs a cue again, and keeps its start and the end of each step.
    fn trace(&self, index: usize, keywords: Keywords<'_>) -> Result<Trace> {
        let job = Job::from(&keywords)?;
        let limit = job.limit;
        let kept = self.kept.clone();
        job.run(move |_| {
            kept.with_dependent(|_, Results { batch, recalled }| {
                let steps = recalled.results.get(index).map_or(0, |end| end.sweeps);
                let values = batch.neurons() + batch.cue_layer().count();
                // The steps are held twice, as they are stacked.
                let per_step = 2 * values * size_of::<f64>();
                limit.allow("this trace", steps.saturating_mul(per_step as u64))?;
                let steps: Vec<Step> =
                    batch.trace(index, Step::at)?.into_iter().flatten().collect();
                Ok(Trace {
                    time: Numpy(steps.iter().map(|step| step.time).collect()),
                    energy: Numpy(steps.iter().map(|step| step.energy).collect()),
                    overlaps: Numpy(stack(
                        Axis(0),
                        &Vec::from_iter(steps.iter().map(|step| step.overlaps.view())),
                    )?),
                    states: Numpy(stack(
                        Axis(0),
                        &Vec::from_iter(steps.iter().map(|step| step.state.view())),
                    )?),
                })
            })
        })
    }

    fn drawing(&self) -> Drawing {
        let kept = self.kept.clone();
        Drawing::new(move || Ok(kept.with_dependent(|_, results| figure(results))))
    }
}

impl Step {
    fn at(now: &Frame<'_>) -> Option<Self> {
        (!now.is_inside_sweep()).then(|| Self {
            time: now.time(),
            energy: now.energy(),
            overlaps: now.overlaps().into(),
            state: now.values(),
        })
    }
}

fn list<'py, 'a, T: Serialize>(
    py: Python<'py>,
    ends: &'a [Recall],
    field: impl Fn(&'a Recall) -> T,
) -> Result<Bound<'py, PyAny>> {
    Ok(Plain(Vec::from_iter(ends.iter().map(field))).into_bound_py_any(py)?)
}
