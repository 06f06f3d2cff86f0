//! The plot of a model: its patterns, their overlaps and its weights.

use anyhow::Result;
use hop_memory::{Layer, Model};

use crate::picture::Picture;
use crate::plot::{Chart, Figure, Gallery, Scale};

/// The most patterns in the chart of overlaps, which then has a pixel or two for each.
const COMPARED_PATTERNS: usize = 256;

/// The most pictures that fit in a row.
const PICTURED_PATTERNS: usize = 13;

/// The first patterns, their overlaps, and the weights if the model has any.
///
/// # Errors
/// If the overlaps or the weights cannot be computed.
pub fn figure(model: &Model) -> Result<Figure> {
    let mut figure = patterns_figure(model)?;
    if let Some(weights) = model.sample_weights()? {
        let title = match weights.step {
            1 => "Weights".into(),
            step => format!("Weights, one neuron in {step}"),
        };
        figure =
            figure.beside(Chart::of_matrix(title, "neuron", weights.values.view(), Scale::Signed));
    }
    Ok(figure)
}

/// Pictures of the first patterns, above the overlaps of all. It is empty if there are none.
fn patterns_figure(model: &Model) -> Result<Figure> {
    let mut figure = Figure::default();
    let labels = model.labels();
    if labels.is_empty() {
        return Ok(figure);
    }
    for layer in model.layers() {
        figure = figure.below(gallery(&layer));
    }
    let overlaps = model.overlaps(COMPARED_PATTERNS)?;
    let title = match overlaps.step {
        1 => "Overlaps between patterns".into(),
        step => format!("Overlaps between patterns, one in {step}"),
    };
    let chart = Chart::of_matrix(title, "pattern", overlaps.values.view(), Scale::Signed);
    Ok(figure
        .first_of(PICTURED_PATTERNS, labels.len(), "patterns")
        .below(chart.with_row_names(&labels)))
}

fn gallery(layer: &Layer<'_>) -> Gallery {
    let catalog = layer.catalog();
    let patterns = (0..PICTURED_PATTERNS).map_while(|index| layer.pattern(index));
    let pictures = patterns.map(|pattern| Picture::of(catalog, &pattern));
    Gallery(catalog.labels.iter().cloned().zip(pictures).collect())
}
