//! How far apart the closest two patterns are, without comparing every pair.
//!
//! No two patterns are closer than their projections onto a line, and sorting finds the closest
//! projections. But rounding hides a gap that is tiny beside the spread of the patterns. So each
//! cluster of projections that cannot be told apart is projected again, from its own first
//! pattern and onto a new line.

use ndarray::{Array1, ArrayView2, aview1};
use rayon::prelude::*;

use crate::random::Random;

/// The share of a gap between projections that may be rounding error.
const GAP_ERROR: f64 = 0.1;

/// The entries that are worth a task of their own to project: about 0.1 ms of work.
const ENTRIES_PER_TASK: usize = 1 << 17;

/// No two different patterns are closer than nine tenths of this. It is `None` if all are equal.
pub(super) fn least_distance(patterns: ArrayView2<'_, f32>) -> Option<f64> {
    let mut random = Random::new(0);
    let mut least = f64::INFINITY;
    let mut clusters: Vec<Vec<usize>> = vec![(0..patterns.nrows()).collect()];
    while let Some(cluster) = clusters.pop() {
        let first = patterns.row(cluster[0]);
        if cluster[1..].iter().all(|&index| patterns.row(index) == first) {
            continue;
        }
        let line = Line::through(patterns, &cluster, &mut random);
        for pair in line.points.windows(2) {
            let gap = line.gap(&pair[0], &pair[1]);
            if gap > 0.0 {
                least = least.min(gap);
            }
        }
        let is_unresolved = |a: &Point, b: &Point| GAP_ERROR * line.gap(a, b) <= line.gap_error;
        for points in line.points.chunk_by(is_unresolved).filter(|points| points.len() > 1) {
            clusters.push(points.iter().map(|point| point.pattern).collect());
        }
    }
    least.is_finite().then_some(least)
}

/// Some patterns, projected onto a random direction.
struct Line {
    /// In rising order of position.
    points: Vec<Point>,
    direction_length: f64,
    /// The most that rounding can have added to a gap.
    gap_error: f64,
}

struct Point {
    pattern: usize,
    /// The dot product of the direction with the pattern's offset from the cluster's first.
    position: f64,
    /// The squared length of that offset.
    squared_radius: f64,
}

impl Line {
    fn through(patterns: ArrayView2<'_, f32>, cluster: &[usize], random: &mut Random) -> Self {
        let entries = patterns.ncols();
        let direction = Array1::from_shape_fn(entries, |_| random.normal());
        let row = |index| patterns.row(index).to_slice().expect("patterns are stored row by row");
        let origin = row(cluster[0]);
        let project = |offset: &mut Vec<f64>, &pattern: &usize| {
            for ((offset, &value), &origin) in offset.iter_mut().zip(row(pattern)).zip(origin) {
                *offset = f64::from(value) - f64::from(origin);
            }
            let offset = aview1(offset);
            Point { pattern, position: offset.dot(&direction), squared_radius: offset.dot(&offset) }
        };
        let tasks = cluster.par_iter().with_min_len(ENTRIES_PER_TASK.div_ceil(entries));
        let mut points: Vec<Point> = tasks.map_init(|| vec![0.0; entries], project).collect();
        points.sort_by(|a, b| a.position.total_cmp(&b.position));
        let squared_radius = points.iter().map(|point| point.squared_radius).fold(0.0, f64::max);
        // A dot product is off by at most one rounding a term, and one more for the offset. A
        // rounding is half of `EPSILON`, and a gap lies between two such products.
        let gap_error = (entries + 1) as f64 * f64::EPSILON * squared_radius.sqrt();
        Self { points, direction_length: direction.dot(&direction).sqrt(), gap_error }
    }

    /// The distance along the line from a point to a later one.
    fn gap(&self, earlier: &Point, later: &Point) -> f64 {
        (later.position - earlier.position) / self.direction_length
    }
}
