//! Every state of a small model.

use std::sync::Arc;

use hop_memory::{Attractor, Coding, Model};
use hop_plot::states::{LISTED_NEURONS, StateMap, figure};
use ndarray::{Ix1, aview1};
use pyo3::prelude::*;

use crate::drawing::Drawing;
use crate::error::{Result, require};
use crate::job::Job;
use crate::keywords::Keywords;
use crate::outputs::{Numbers, Numpy};

/// The states by their numbers, and the attractors among them.
#[pyclass(frozen, module = "hop._hop")]
pub struct StateSpace {
    map: Arc<StateMap>,
    coding: Coding,
    #[pyo3(get)]
    seconds: f64,
}

#[derive(IntoPyObject)]
struct Found {
    states: Numbers,
    size: usize,
    basin: u64,
    share: f64,
    energy: f64,
    kind: String,
}

impl StateSpace {
    pub fn new(model: &Arc<Model>, keywords: &Keywords<'_>) -> Result<Self> {
        let job = Job::from(keywords)?;
        job.limit.allow("a list of all states", model.bytes_to_list_states())?;
        let update = keywords.choice("update")?.unwrap_or(model.default_update());
        let tie = keywords.or_default("tie")?;
        let coding = model.layer(None)?.catalog().coding;
        let model = model.clone();
        let (map, seconds) = job.time(move |observer| {
            Ok(StateMap { states: model.states(update, tie, observer)?, labels: model.labels() })
        })?;
        Ok(Self { map: Arc::new(map), coding, seconds })
    }
}

#[pymethods]
impl StateSpace {
    #[getter]
    fn neurons(&self) -> usize {
        self.map.neurons()
    }

    #[getter]
    fn attractor_count(&self) -> usize {
        self.map.states.census.count
    }

    fn attractors(&self, py: Python<'_>) -> Result<Vec<Found>> {
        let map = self.map.clone();
        let coding = self.coding;
        Job::new(py).run(move |_| {
            let describe = |attractor: &Attractor| Found {
                states: numbered(&map, attractor.states.iter().copied(), coding),
                size: attractor.states.len(),
                basin: attractor.basin,
                share: attractor.basin as f64 / map.all().len() as f64,
                energy: attractor.energy,
                kind: map.kind(attractor),
            };
            Ok(map.states.census.attractors.iter().map(describe).collect())
        })
    }

    fn states(&self, py: Python<'_>) -> Result<Numbers> {
        let map = self.map.clone();
        let coding = self.coding;
        Job::new(py).run(move |_| Ok(numbered(&map, map.all(), coding)))
    }

    fn energies(&self) -> Numpy<f64, Ix1> {
        Numpy(aview1(self.map.states.space.energies()).to_owned())
    }

    fn transitions(&self, number: u32) -> Vec<(u32, f64)> {
        self.map.states.space.transitions(number)
    }

    fn dot(&self, py: Python<'_>) -> Result<String> {
        let limit = format!("a graph is drawn for up to {LISTED_NEURONS} neurons");
        require(self.neurons() <= LISTED_NEURONS, &limit)?;
        let map = self.map.clone();
        Job::new(py).run(move |_| Ok(map.dot()))
    }

    fn drawing(&self) -> Drawing {
        let map = self.map.clone();
        Drawing::new(move || Ok(figure(&map)))
    }
}

/// The states that have these numbers. They are unpacked one at a time, since there may be millions.
fn numbered(
    map: &StateMap,
    numbers: impl ExactSizeIterator<Item = u32>,
    coding: Coding,
) -> Numbers {
    let mut rows = ndarray::Array2::zeros((numbers.len(), map.neurons()));
    for (mut row, number) in rows.outer_iter_mut().zip(numbers) {
        row.assign(&map.states.space.state(number).to_array(coding));
    }
    Numbers::Bits(Numpy(rows))
}
