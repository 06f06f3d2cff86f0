//! The plot of recall against noise.

use hop_memory::{Basins, Score};

use crate::plot::{Chart, Figure, Series, Style};

/// The most patterns whose curves are drawn. More would only darken the chart.
const PLOTTED_PATTERNS: usize = 100;

/// The most patterns that get a name and a colour each, beside the mean's.
const NAMED_PATTERNS: usize = 9;

/// The colour that all the curves share if there are more.
const SHARED_COLOUR: usize = 5;

/// Exact recall and final overlap, for each pattern and for all.
pub fn figure(basins: &Basins) -> Figure {
    let exact = chart(basins, "Exact recall", "share", |score| score.exact).of_shares();
    let overlap = chart(basins, "Final overlap", "overlap", |score| score.mean_overlap);
    Figure::default().below(exact).beside(overlap)
}

fn chart(basins: &Basins, title: &str, axis: &'static str, part: fn(&Score) -> f64) -> Chart {
    let Basins { labels, noises, scores, .. } = basins;
    let mut series = Vec::new();
    for (pattern, scores) in scores.iter().enumerate().take(PLOTTED_PATTERNS) {
        let points = noises.iter().copied().zip(scores.iter().map(part));
        series.push(if labels.len() <= NAMED_PATTERNS {
            Series::new(&labels[pattern], Style::Thin, pattern + 1, points)
        } else {
            Series::new("", Style::Thin, SHARED_COLOUR, points)
        });
    }
    let means = noises.iter().copied().zip(basins.mean(part));
    series.push(Series::new("all patterns", Style::Marked, 0, means));
    Chart::new(title, [if basins.gaussian { "Gaussian noise" } else { "noise" }, axis], series)
}
