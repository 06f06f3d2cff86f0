//! The plot of the attractors that random starts reached.

use hop_memory::{Model, SampledAttractor, SampledStates};

use crate::picture::Picture;
use crate::plot::{Chart, Figure, Gallery, Series, Style};
use crate::recall::caption;
use crate::text::{count, percent};

/// The most pictures that fit in a row with their captions.
const PICTURED: usize = 8;

/// The most attractors that get a bar.
const MOST_BARS: usize = 60;

/// The share of its place that a bar fills.
const BAR_WIDTH: f64 = 0.8;

/// Pictures of the most often reached attractors, their shares, and each one's share against its energy.
pub fn sampled_figure(model: &Model, sample: &SampledStates) -> Figure {
    let labels = model.labels();
    let layers = model.layers();
    let catalog = layers[layers.len() - 1].catalog();
    let share = |attractor: &SampledAttractor| attractor.count as f64 / sample.starts as f64;
    let still = |attractor: &SampledAttractor| {
        let name = format!("{}: {}", percent(share(attractor)), caption(&attractor.end, &labels));
        (name, Picture::of(catalog, &attractor.end.state))
    };
    let attractors = sample.attractors.iter();
    let tops = (1_u32..).map(f64::from).zip(attractors.clone().map(share)).take(MOST_BARS);
    let title =
        format!("{} from {}", count(attractors.len(), "attractor"), count(sample.starts, "start"));
    let depths = attractors.clone().map(|attractor| (attractor.end.energy, share(attractor)));
    Figure::default()
        .below(Gallery(attractors.take(PICTURED).map(still).collect()))
        .below(Chart::new(title, ["attractor", "share"], [Series::bars(0, BAR_WIDTH, tops)]))
        .beside(Chart::new(
            "Share against energy",
            ["energy", "share"],
            [Series::new("", Style::Dots, 1, depths)],
        ))
}
