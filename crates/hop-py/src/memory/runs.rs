//! A recall that has run.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use hop_io::patterns::write_neurons;
use hop_memory::{Layer, Model, Neurons, Recall, RecallSettings, Side};
use hop_plot::recall::{Results, animation, figure};
use ndarray::{Array2, Ix2, Ix3};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde::Serialize;

use super::cues::{CueSource, cues, mask};
use super::settings::recalling;
use crate::drawing::Drawing;
use crate::error::{Result, require, warn};
use crate::job::Job;
use crate::keywords::Keywords;
use crate::outputs::{Numbers, Numpy, Plain, filled};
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
    time: Numpy<f64, Ix2>,
    energy: Numpy<f64, Ix2>,
    overlaps: Numpy<f64, Ix3>,
    states: Numpy<f64, Ix3>,
}

impl Runs {
    /// With `for_y`, both layers of a BAM are cued.
    pub fn new(
        model: &Arc<Model>,
        source: Option<CueSource<'_>>,
        for_y: Option<CueSource<'_>>,
        keywords: &Keywords<'_>,
    ) -> Result<Self> {
        let job = Job::from(keywords)?;
        let settings = recalling(keywords)?;
        let settings = RecallSettings { mask: mask(model, &settings, keywords, &job)?, ..settings };
        let for_y = for_y.map(|source| {
            let settings = RecallSettings { side: Some(Side::Y), ..settings.clone() };
            cues(Some(source), model, &settings, keywords, &job)
        });
        let Read { contents: cues, mut notes } = cues(source, model, &settings, keywords, &job)?;
        let y_cues = for_y.transpose()?.map(|read| {
            notes.extend(read.notes);
            read.contents
        });
        job.limit.allow("recalling these cues", model.bytes_to_recall(&cues, &settings))?;

        let layer = model.layer(settings.side)?;
        let count = cues.count().unwrap_or(layer.count());
        let per_cue = layer.neurons().saturating_mul(layer.neurons().max(layer.count()));
        let model = model.clone();
        let kept = job.of_size(per_cue.saturating_mul(count)).run(move |observer| {
            Kept::try_new(model, |model| {
                let batch = match y_cues {
                    Some(y_cues) => model.prepare_both(cues, y_cues, &settings)?,
                    None => model.prepare(cues, &settings)?,
                };
                let recalled = batch.run(observer)?;
                Ok(Results { batch, recalled })
            })
        })?;
        kept.with_dependent(|_, results| {
            results.batch.caveats().iter().try_for_each(|caveat| warn(keywords.py(), caveat, 1))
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

    #[getter]
    fn accuracy(&self) -> Option<f64> {
        self.with(|results| results.recalled.accuracy)
    }

    /// The shape of a pattern in the layer that was cued, and in the layer that answered.
    #[getter]
    fn shapes(&self) -> [Vec<usize>; 2] {
        let shape = |layer: &Layer<'_>| layer.catalog().shape_of(layer.neurons());
        self.with(|Results { batch, .. }| [shape(batch.cue_layer()), shape(batch.answer_layer())])
    }

    /// The labels of the stored patterns.
    #[getter]
    fn labels(&self) -> Vec<String> {
        self.with(|results| results.pattern_labels().to_vec())
    }

    /// The end states in this shape. Those of the circuit are the sides of the middle that its
    /// outputs are on.
    fn states<'py>(&self, py: Python<'py>, shape: Vec<usize>) -> Result<Bound<'py, PyAny>> {
        self.with(|results| {
            let layer = results.batch.answer_layer();
            let ends = results.ends();
            if layer.is_real() {
                return filled(py, &shape, ends, layer.neurons(), |end, row: &mut [f32]| {
                    if let Neurons::Reals { values, .. } = &end.state {
                        values.assign_to(row);
                    }
                });
            }
            let coding = layer.catalog().coding;
            filled(py, &shape, ends, layer.neurons(), |end, row| {
                end.state.bits().expect("the layer holds bits").write_to(row, coding);
            })
        })
    }

    /// The end states of the layer that was cued, if that is another.
    fn cued_states(&self, py: Python<'_>) -> Result<Option<Numbers>> {
        self.gather(py, |results| {
            let layer = results.batch.cue_layer();
            let states = results.ends().iter().map(|end| end.cued_state.as_ref()?.bits());
            let states: Option<Vec<_>> = states.collect();
            Ok(states
                .map(|states| Numbers::of_states(&states, layer.neurons(), layer.catalog().coding)))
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
                "similarity" => list(py, ends, |end| end.similarity),
                "mean_overlap" => list(py, ends, |end| end.mean_overlap),
                "parts" => list(py, ends, |end| &end.parts),
                "top" => list(py, ends, |end| &end.top),
                "energy" => list(py, ends, |end| end.energy),
                "sweeps" => list(py, ends, |end| end.sweeps),
                "period" => list(py, ends, |end| end.period),
                "time" => list(py, ends, |end| end.time),
                "word" => list(py, ends, |end| &end.word),
                _ => Err(anyhow!("a recall has no field {name}").into()),
            }
        })
    }

    /// Runs the cues again, and keeps each start and the end of each step.
    fn trace(&self, keywords: Keywords<'_>) -> Result<Trace> {
        let job = Job::from(&keywords)?;
        let bytes = self.with(|Results { batch, recalled }| batch.bytes_to_trace(recalled));
        job.limit.allow("this trace", bytes)?;
        let kept = self.kept.clone();
        let traces =
            job.run(move |_| Ok(kept.with_dependent(|_, results| results.batch.traces())?))?;
        Ok(Trace {
            time: Numpy(traces.times),
            energy: Numpy(traces.energies),
            overlaps: Numpy(traces.overlaps),
            states: Numpy(traces.states),
        })
    }

    /// Writes the end states, or each step of a sequence.
    fn save(&self, path: PathBuf, keywords: Keywords<'_>) -> Result<()> {
        let job = Job::from(&keywords)?;
        let bytes = self.with(|Results { batch, recalled }| batch.bytes_to_play(recalled));
        job.limit.allow("every step of this sequence", bytes)?;
        let kept = self.kept.clone();
        job.run(move |_| {
            kept.with_dependent(|_, Results { batch, recalled }| {
                let (labels, states) = batch.outputs(recalled)?;
                Ok(write_neurons(&path, &labels, &states, batch.answer_layer().catalog())?)
            })
        })
    }

    fn drawing(&self) -> Result<Drawing> {
        require(self.__len__() > 0, "there are no cues to draw")?;
        let still = self.kept.clone();
        let moving = self.kept.clone();
        Ok(Drawing::new(move || Ok(still.with_dependent(|_, results| figure(results))))
            .with_animation(move || Ok(moving.with_dependent(|_, results| animation(results)))))
    }
}

fn list<'py, 'a, T: Serialize>(
    py: Python<'py>,
    ends: &'a [Recall],
    field: impl Fn(&'a Recall) -> T,
) -> Result<Bound<'py, PyAny>> {
    Ok(Plain(Vec::from_iter(ends.iter().map(field))).into_bound_py_any(py)?)
}
