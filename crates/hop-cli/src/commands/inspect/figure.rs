//! The plot of a model: its patterns, their overlaps and its weights.

use anyhow::Result;
use hop_bam::Side;
use hop_core::{Patterns, Rule};
use hop_dynamics::softmax;
use hop_io::Model;
use hop_io::patterns::Catalog;
use ndarray::Array2;

use super::{weight_count, weights};
use crate::commands::bam::pair_labels;
use crate::commands::recall::real_picture;
use crate::picture::Picture;
use crate::plot::{Chart, Figure, Gallery, Scale};

/// The most neurons and patterns that the plot's matrices show; larger models show an even sample.
const PLOTTED_NEURONS: usize = 2048;
const PLOTTED_PATTERNS: usize = 256;
const GALLERY: usize = 13;

pub fn figure(model: &Model) -> Result<Figure> {
    let gallery = |patterns: &Patterns, catalog: &Catalog| {
        let pictures =
            patterns.iter().map(|pattern| Picture::of_spins(catalog.form, &pattern.into()));
        Gallery(catalog.labels.iter().cloned().zip(pictures).take(GALLERY).collect())
    };
    let sample = |patterns: &Patterns| {
        Patterns::new(patterns.iter().step_by(patterns.count().div_ceil(PLOTTED_PATTERNS)))
    };
    let overlaps = |patterns: &Patterns| {
        anyhow::Ok(sample(patterns)?.gram()?.mapv(|m| f64::from(m) / patterns.neurons() as f64))
    };
    let (figure, overlaps, labels) = match model {
        Model::Network(matrix) => {
            return Ok(Figure::default().below(Chart::of_matrix(
                "Weights",
                "neuron",
                matrix.weights(),
                Scale::Signed,
            )));
        }
        Model::Memory(memory, catalog) => (
            Figure::default().below(gallery(memory.patterns(), catalog)),
            overlaps(memory.patterns())?,
            catalog.labels.clone(),
        ),
        Model::Bam(bam, [x, y]) => (
            Figure::default()
                .below(gallery(bam.patterns(Side::X), x))
                .below(gallery(bam.patterns(Side::Y), y)),
            overlaps(bam.pairs())?,
            pair_labels(x, y),
        ),
        Model::Softmax(memory, catalog) => {
            let patterns = memory.patterns();
            let pictures =
                patterns.outer_iter().map(|pattern| real_picture(memory, catalog.form, pattern));
            let some: Vec<_> = patterns
                .outer_iter()
                .step_by(patterns.nrows().div_ceil(PLOTTED_PATTERNS))
                .collect();
            let cosines = Array2::from_shape_fn((some.len(), some.len()), |(a, b)| {
                softmax::cosine(some[a], some[b]).unwrap_or(f64::NAN)
            });
            (
                Figure::default().below(Gallery(
                    catalog.labels.iter().cloned().zip(pictures).take(GALLERY).collect(),
                )),
                cosines,
                catalog.labels.clone(),
            )
        }
    };
    let title = match labels.len().div_ceil(PLOTTED_PATTERNS) {
        1 => "Overlaps between patterns".into(),
        step => format!("Overlaps between patterns, one in {step}"),
    };
    let chart = Chart::of_matrix(title, "pattern", overlaps.view(), Scale::Signed);
    let figure =
        figure.first_of(GALLERY, labels.len(), "patterns").below(chart.with_row_names(&labels));
    let (title, weights) = match model {
        Model::Memory(memory, _)
            if memory.rule() == Rule::Hebb && memory.patterns().neurons() > PLOTTED_NEURONS =>
        {
            let step = memory.patterns().neurons().div_ceil(PLOTTED_NEURONS / 4);
            let thinned = Patterns::new(
                memory.patterns().iter().map(|pattern| pattern.iter().step_by(step).collect()),
            )?;
            (format!("Weights, one neuron in {step}"), hop_core::Hebb::new(thinned).weights()?)
        }
        _ if (1..=4 * PLOTTED_NEURONS.pow(2)).contains(&weight_count(model)) => {
            ("Weights".into(), weights(model)?)
        }
        _ => return Ok(figure),
    };
    Ok(figure.beside(Chart::of_matrix(title, "neuron", weights.view(), Scale::Signed)))
}
