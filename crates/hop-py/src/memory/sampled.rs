//! The attractors that random starts reach.

use std::sync::Arc;

use hop_memory::{Model, Outcome, Part, SampleSettings, SampledAttractor};
use hop_plot::recall::caption;
use hop_plot::states::sampled_figure;
use pyo3::prelude::*;

use super::settings::updates;
use crate::drawing::Drawing;
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::outputs::{Numbers, Plain};

#[derive(IntoPyObject)]
pub struct Sampled {
    starts: usize,
    unsettled: usize,
    attractors: Vec<Reached>,
    seconds: f64,
    drawing: Drawing,
}

#[derive(IntoPyObject)]
struct Reached {
    states: Numbers,
    size: u64,
    basin: usize,
    share: f64,
    energy: f64,
    kind: String,
    outcome: Plain<Option<Outcome>>,
    nearest: Option<usize>,
    overlap: Option<f64>,
    parts: Plain<Vec<Part>>,
}

pub fn sample_states(model: &Arc<Model>, keywords: &Keywords<'_>) -> Result<Sampled> {
    let settings = SampleSettings {
        starts: keywords.or_default("sample")?,
        updates: updates(keywords)?,
        seed: keywords.or_default("seed")?,
    };
    let model = model.clone();
    let (sampled, seconds) = Job::from(keywords)?.time(move |observer| {
        let sample = model.sample_states(&settings, observer)?;
        let labels = model.labels();
        let describe = |SampledAttractor { count, end, .. }: &SampledAttractor| Reached {
            states: Numbers::of_neurons(&end.state),
            size: end.period.unwrap_or(1),
            basin: *count,
            share: *count as f64 / sample.starts as f64,
            energy: end.energy,
            kind: caption(end, &labels),
            outcome: Plain(end.outcome),
            nearest: end.nearest,
            overlap: end.overlap,
            parts: Plain(end.parts.clone()),
        };
        Ok(Sampled {
            starts: sample.starts,
            unsettled: sample.unsettled,
            attractors: sample.attractors.iter().map(describe).collect(),
            seconds: 0.0,
            drawing: Drawing::new(move || Ok(sampled_figure(&model, &sample))),
        })
    })?;
    Ok(Sampled { seconds, ..sampled })
}
