//! Choosing the threshold of the covariance rule.

use std::ops::Range;

/// The middle of the stretch that most ranges cover. If that is under half of them, the memory is
/// overloaded and those few say little, so it is the median of the ranges' middles.
pub(super) fn best_threshold(ranges: Vec<Range<f64>>) -> f64 {
    struct Edge {
        threshold: f64,
        gain: isize,
    }
    let mut edges = Vec::new();
    for range in ranges.iter().filter(|range| !range.is_empty()) {
        edges.push(Edge { threshold: range.start, gain: 1 });
        edges.push(Edge { threshold: range.end, gain: -1 });
    }
    edges.sort_by(|a, b| a.threshold.total_cmp(&b.threshold).then(a.gain.cmp(&b.gain)));

    let mut middles: Vec<f64> =
        ranges.iter().map(|range| range.start.midpoint(range.end)).collect();
    let mut best = *middles.select_nth_unstable_by(ranges.len() / 2, f64::total_cmp).1;
    let mut most_stable = (ranges.len() as isize - 1) / 2;
    let mut stable = 0;
    for [edge, next] in edges.array_windows() {
        stable += edge.gain;
        if stable > most_stable {
            most_stable = stable;
            best = edge.threshold.midpoint(next.threshold);
        }
    }
    best
}
