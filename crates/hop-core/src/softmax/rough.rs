//! The similarities of all patterns to many states, in single precision and with a known error.

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::Level;
use ndarray::{Array1, Array2, ArrayView2, Axis, aview1};

use super::panels::Panels;
use super::scoring::{Similarity, has_unknown};
use crate::kernels::panels::Term;
use crate::kernels::{manhattan_distance, products, squared_distance};

/// The lengths whose squares, and whose products with a weight, are far from the ends of `f32`.
const SAFE_LENGTHS: Range<f64> = 1e-15..1e15;

/// The roundings of an entry on its way into a sum, and of the sum on its way to a score.
const OTHER_ROUNDINGS: usize = 8;

/// The patterns, as the kernels take them.
#[derive(Debug, Clone)]
pub(super) struct RoughPatterns {
    similarity: Similarity,
    count: usize,
    /// The mean of the patterns. Measuring from it keeps terms small.
    centre: Vec<f32>,
    /// The patterns less the centre, or for the cosine at unit length.
    points: Panels,
    squared_lengths: Vec<f32>,
    /// The length of the longest point; for the Manhattan distance, the sum of its entries' sizes.
    radius: f64,
    /// The patterns less the centre, with the roles of pattern and entry swapped, for blends.
    columns: OnceLock<Panels>,
}

/// How a state's rough scores relate to its similarities.
#[derive(Debug, Clone, Copy)]
pub(super) struct Accuracy {
    /// A similarity is a score plus this.
    pub(super) offset: f64,
    /// The most that it is then off by.
    pub(super) error: f64,
}

impl RoughPatterns {
    /// There are none if the patterns are all equal, or their spread is at the ends of `f32`'s range.
    pub(super) fn new(patterns: ArrayView2<'_, f32>, similarity: Similarity) -> Option<Self> {
        let level = Level::new();
        let (count, entries) = patterns.dim();
        let values = patterns.to_slice().expect("patterns are stored row by row");
        let centre = patterns.mean_axis(Axis(0))?.to_vec();
        let each_pattern = |measure: &dyn Fn(&[f32]) -> f64| -> Vec<f64> {
            values.chunks(entries).map(measure).collect()
        };
        let largest = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
        let squared_lengths = each_pattern(&|pattern| squared_distance(level, pattern, &centre));
        let spread = largest(&squared_lengths).sqrt();
        if !SAFE_LENGTHS.contains(&spread) {
            return None;
        }
        let points = if similarity == Similarity::Cosine {
            let lengths = each_pattern(&|pattern| products(level, pattern, pattern).state.sqrt());
            let factor = |length: &f64| if *length > 0.0 { length.recip() } else { 0.0 };
            let factors: Vec<f64> = lengths.iter().map(factor).collect();
            Panels::new(count, entries, |pattern, entry| {
                (f64::from(values[pattern * entries + entry]) * factors[pattern]) as f32
            })
        } else {
            Panels::new(count, entries, |pattern, entry| {
                values[pattern * entries + entry] - centre[entry]
            })
        };
        let radius = match similarity {
            Similarity::Euclidean | Similarity::Dot => spread,
            Similarity::Cosine => 1.0,
            Similarity::Manhattan => {
                largest(&each_pattern(&|pattern| manhattan_distance(level, pattern, &centre)))
            }
        };
        let squared_lengths = squared_lengths.into_iter().map(|square| square as f32).collect();
        Some(Self {
            similarity,
            count,
            centre,
            points,
            squared_lengths,
            radius,
            columns: OnceLock::new(),
        })
    }

    /// A row of scores for each state, filled up with -∞ to whole panels. A row means nothing
    /// unless its state has an [`RoughPatterns::accuracy`].
    pub(super) fn scores(&self, states: &[&[f32]]) -> Array2<f32> {
        let queries: Vec<Vec<f32>> = states.iter().map(|state| self.query(state)).collect();
        let term = if self.similarity == Similarity::Manhattan { Term::Gap } else { Term::Product };
        let mut scores = self.points.sums(term, &queries);

        // Neighbouring states often lack the same entries, and then share their correction.
        let mut masks: Vec<Vec<f32>> = Vec::new();
        let mut mask_indices = Vec::with_capacity(states.len());
        for state in states {
            let mask = self.mask(state);
            let has_mask = mask.is_some();
            masks.extend(mask.filter(|mask| masks.last() != Some(mask)));
            mask_indices.push(has_mask.then(|| masks.len() - 1));
        }
        let term = if self.similarity == Similarity::Manhattan { Term::Size } else { Term::Square };
        let corrections = self.points.sums(term, &masks);

        for (row, mask_index) in scores.outer_iter_mut().zip(mask_indices) {
            let row = row.into_slice().expect("scores are stored row by row");
            let (row, padding) = row.split_at_mut(self.count);
            let correction = mask_index.and_then(|index| corrections.row(index).to_slice());
            self.sums_to_scores(row, correction);
            padding.fill(f32::NEG_INFINITY);
        }
        scores
    }

    /// What the points are compared with. An unknown entry is 0.
    fn query(&self, state: &[f32]) -> Vec<f32> {
        let mut query = state.to_vec();
        match self.similarity {
            Similarity::Dot => {}
            Similarity::Cosine => {
                let factor = products(Level::new(), state, state).state.sqrt().recip() as f32;
                query.iter_mut().for_each(|entry| *entry *= factor);
            }
            Similarity::Euclidean | Similarity::Manhattan => {
                query.iter_mut().zip(&self.centre).for_each(|(entry, centre)| *entry -= centre);
            }
        }
        query.into_iter().map(|entry| if entry.is_finite() { entry } else { 0.0 }).collect()
    }

    /// The entries that a state's correction sums over: the unknown ones for the Manhattan
    /// distance, which counted them, and otherwise the known ones, for the points' lengths.
    fn mask(&self, state: &[f32]) -> Option<Vec<f32>> {
        let marks_unknown = self.similarity == Similarity::Manhattan;
        let mark = |entry: &f32| f32::from(entry.is_nan() == marks_unknown);
        let needs_one = self.similarity != Similarity::Dot && has_unknown(state);
        needs_one.then(|| state.iter().map(mark).collect())
    }

    fn sums_to_scores(&self, sums: &mut [f32], correction: Option<&[f32]>) {
        fn merge(sums: &mut [f32], others: &[f32], score: impl Fn(f32, f32) -> f32) {
            for (sum, &other) in sums.iter_mut().zip(others) {
                *sum = score(*sum, other);
            }
        }
        match (self.similarity, correction) {
            (Similarity::Euclidean, squares) => {
                let squares = squares.unwrap_or(&self.squared_lengths);
                merge(sums, squares, |dot, square| dot - square / 2.0);
            }
            (Similarity::Cosine, Some(squares)) => {
                merge(sums, squares, |dot, square| dot / square.max(f32::MIN_POSITIVE).sqrt());
            }
            (Similarity::Manhattan, Some(extras)) => {
                merge(sums, extras, |gaps, extra| extra - gaps)
            }
            (Similarity::Manhattan, None) => sums.iter_mut().for_each(|gaps| *gaps = -*gaps),
            (Similarity::Dot | Similarity::Cosine, _) => {}
        }
    }

    /// There is none for a state that is too long or too short for single precision.
    pub(super) fn accuracy(&self, state: &[f32]) -> Option<Accuracy> {
        let level = Level::new();
        let share =
            (self.points.roundings() + OTHER_ROUNDINGS) as f64 * f64::from(f32::EPSILON) / 2.0;
        let with_centre = products(level, &self.centre, state);
        let length = with_centre.state.sqrt();
        let (size, offset, largest_sum) = match self.similarity {
            Similarity::Euclidean => {
                let distance = squared_distance(level, &self.centre, state).sqrt();
                let reach = self.radius + distance;
                (reach, -distance.powi(2) / 2.0, reach.powi(2) / 2.0)
            }
            Similarity::Dot => (length, with_centre.mixed, self.radius * length),
            // The correction for unknown entries is rounded as much again.
            Similarity::Cosine => (length, 0.0, 2.0),
            Similarity::Manhattan => {
                let reach = self.radius + manhattan_distance(level, &self.centre, state);
                (reach, 0.0, 2.0 * reach)
            }
        };
        SAFE_LENGTHS.contains(&size).then_some(Accuracy { offset, error: share * largest_sum })
    }

    /// For each row of weights, with its sum, the weighted mean of the patterns.
    pub(super) fn blends(
        &self,
        patterns: ArrayView2<'_, f32>,
        weights: &[&[f32]],
        totals: &[f64],
    ) -> Vec<Array1<f32>> {
        let centre = &self.centre;
        let columns = self.columns.get_or_init(|| {
            Panels::new(centre.len(), self.count, |entry, pattern| {
                patterns[[pattern, entry]] - centre[entry]
            })
        });
        let sums = columns.sums(Term::Product, weights);
        let mean = |(sums, total): (ndarray::ArrayView1<'_, f32>, &f64)| {
            let entry = |(&sum, &centre)| (f64::from(sum) / total + f64::from(centre)) as f32;
            sums.iter().zip(aview1(centre)).map(entry).collect()
        };
        sums.outer_iter().zip(totals).map(mean).collect()
    }
}
