//! Ruling out most patterns for many states at once.
//!
//! Patterns and states are rounded to a grid, on which distances are exact and quick to find.
//! Rounding moves a point by a known distance at most, so no pattern that matters is ruled out.

use fearless_simd::Level;
use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use super::scoring::has_unknown;
use super::update::{Shortlist, longest_list};
use crate::kernels::nearby::{
    PANEL, PanelRow, QUERIES, pair, round_to_grid, score_panel, squared_lengths,
};
use crate::kernels::squared_distance;
use crate::pages;

/// The distance in grid steps from the patterns' mean to the farthest of them.
const RADIUS: f64 = 8192.0;

/// The farthest that a state may be from the mean, in grid steps. Sums then stay within 31 bits.
const REACH: f64 = 32_000.0;

/// The most that rounding moves a coordinate, in grid steps: a half, and the error of `f32` at the reach.
const COORDINATE_ERROR: f64 = 0.51;

/// The patterns on the grid.
#[derive(Debug, Clone)]
pub(super) struct Screen {
    count: usize,
    /// The mean of the patterns.
    centre: Vec<f32>,
    /// The grid steps in a unit of distance.
    scale: f32,
    /// The panels one after another. The last is filled up with its last pattern.
    rows: Vec<PanelRow>,
    /// The squared lengths of the patterns of each panel.
    lengths: Vec<[i32; PANEL]>,
}

/// The search for one state. A score is a squared distance in grid steps, less `own_length`.
struct Search {
    own_length: f64,
    /// The most that rounding changes a distance, in grid steps.
    error: f64,
    /// By how much a pattern's squared distance may pass the least, in grid steps.
    window: f64,
    least: i32,
    /// A pattern with a higher score carries no weight.
    limit: i32,
    /// Scores, each with its pattern.
    kept: Vec<(i32, usize)>,
    longest_list: usize,
    /// The list is whole if this is above the limit.
    least_dropped: i32,
}

impl Screen {
    /// There is none for patterns that are all equal, or whose spread is at the ends of `f32`'s range.
    pub(super) fn new(patterns: ArrayView2<'_, f32>) -> Option<Self> {
        let level = Level::new();
        let (count, entries) = patterns.dim();
        let row =
            |index: usize| patterns.row(index).to_slice().expect("patterns are stored row by row");
        let centre = patterns.mean_axis(Axis(0))?.to_vec();
        let distances =
            (0..count).into_par_iter().map(|index| squared_distance(level, row(index), &centre));
        let scale = (RADIUS / distances.reduce(|| 0.0, f64::max).sqrt()) as f32;
        let is_in_range =
            (1e-30..1e30).contains(&scale) && centre.iter().all(|mean| mean.is_finite());
        // The rounding of millions of coordinates would add up to more than the radius.
        if !is_in_range || COORDINATE_ERROR * (entries as f64).sqrt() > RADIUS / 4.0 {
            return None;
        }
        let pairs = entries.div_ceil(2);
        let mut rows = pages::filled(count.div_ceil(PANEL) * pairs, PanelRow([0; PANEL]));
        rows.par_chunks_mut(pairs).enumerate().for_each(|(panel, rows)| {
            let mut point = vec![0; 2 * pairs];
            for lane in 0..PANEL {
                let pattern = row((panel * PANEL + lane).min(count - 1));
                round_to_grid(level, pattern, &centre, scale, &mut point);
                for (row, &[first, second]) in rows.iter_mut().zip(point.as_chunks().0) {
                    row.0[lane] = pair(first, second);
                }
            }
        });
        let all = vec![-1; pairs];
        let lengths =
            rows.par_chunks(pairs).map(|panel| squared_lengths(level, panel, &all)).collect();
        Some(Self { count, centre, scale, rows, lengths })
    }

    /// For each state, the patterns whose squared distance may be within `window` of the least.
    /// There is no list for a state that is far outside the patterns, or near too many of them.
    pub(super) fn shortlists(&self, states: &[&[f32]], window: f64) -> Vec<Option<Shortlist>> {
        let masks: Vec<Option<Vec<i32>>> = states.iter().map(|state| known_pairs(state)).collect();
        let mut lists = Vec::with_capacity(states.len());
        for masks in masks.chunk_by(|a, b| a == b) {
            let states = &states[lists.len()..lists.len() + masks.len()];
            lists.extend(
                self.search(states, masks[0].as_deref(), window)
                    .map(|search| search.finish(self.scale)),
            );
        }
        lists
    }

    /// Searches for states that all know the same entries.
    fn search(
        &self,
        states: &[&[f32]],
        known: Option<&[i32]>,
        window: f64,
    ) -> impl Iterator<Item = Search> + use<> {
        let level = Level::new();
        let pairs = self.centre.len().div_ceil(2);
        let error = 2.0 * COORDINATE_ERROR * (self.centre.len() as f64).sqrt();
        let window = window * f64::from(self.scale).powi(2);
        let longest_list = longest_list(self.count);
        let mut blocks = vec![[0; QUERIES]; states.len().div_ceil(QUERIES) * pairs];
        let mut searches = Vec::with_capacity(states.len());
        let mut point = vec![0; 2 * pairs];
        for (index, state) in states.iter().enumerate() {
            let own_length =
                round_to_grid(level, state, &self.centre, self.scale, &mut point) as f64;
            let is_in_reach = own_length < REACH * REACH;
            if is_in_reach {
                let block = &mut blocks[index / QUERIES * pairs..][..pairs];
                for (row, &[first, second]) in block.iter_mut().zip(point.as_chunks().0) {
                    row[index % QUERIES] = pair(first, second);
                }
            }
            searches.push(Search {
                own_length,
                error,
                window,
                least: i32::MAX,
                limit: i32::MAX,
                kept: Vec::new(),
                longest_list,
                least_dropped: if is_in_reach { i32::MAX } else { i32::MIN },
            });
        }
        for (index, panel) in self.rows.chunks(pairs).enumerate() {
            let lengths =
                known.map_or(self.lengths[index], |known| squared_lengths(level, panel, known));
            let first = index * PANEL;
            let present = PANEL.min(self.count - first);
            score_panel(level, panel, &lengths, &blocks, &mut |block, scores| {
                for (query, search) in
                    searches[block * QUERIES..].iter_mut().take(QUERIES).enumerate()
                {
                    search.meet(first, &scores.all[query][..present], scores.least[query]);
                }
            });
        }
        searches.into_iter()
    }
}

/// All bits for each known entry of a state and none for NaN, in pairs; or nothing if all are known.
fn known_pairs(state: &[f32]) -> Option<Vec<i32>> {
    if !has_unknown(state) {
        return None;
    }
    let bits = |entry: Option<&f32>| -i16::from(entry.is_some_and(|entry| !entry.is_nan()));
    Some(state.chunks(2).map(|entries| pair(bits(entries.first()), bits(entries.get(1)))).collect())
}

impl Search {
    /// Takes the scores of the patterns from `first` on.
    #[inline]
    fn meet(&mut self, first: usize, scores: &[i32], least: i32) {
        if least > self.limit {
            self.least_dropped = self.least_dropped.min(least);
            return;
        }
        if least < self.least {
            self.least = least;
            let nearest = (f64::from(least) + self.own_length).sqrt() + self.error;
            let farthest = (nearest.powi(2) + self.window).sqrt() + self.error;
            self.limit = (farthest.powi(2) - self.own_length).ceil() as i32;
        }
        // Unless a nearer pattern lowers the limit, the list can no longer be whole.
        if self.least_dropped <= self.limit {
            self.least_dropped = self.least_dropped.min(least);
            return;
        }
        for (pattern, &score) in (first..).zip(scores) {
            if score <= self.limit {
                self.kept.push((score, pattern));
            } else {
                self.least_dropped = self.least_dropped.min(score);
            }
        }
        if self.kept.len() > 2 * self.longest_list {
            self.prune();
        }
    }

    /// Drops the patterns that were kept before a nearer one was found, or all if too many remain.
    fn prune(&mut self) {
        let is_crowded =
            self.kept.iter().filter(|(score, _)| *score <= self.limit).count() > self.longest_list;
        for (score, _) in self.kept.extract_if(.., |(score, _)| is_crowded || *score > self.limit) {
            self.least_dropped = self.least_dropped.min(score);
        }
    }

    fn finish(mut self, scale: f32) -> Option<Shortlist> {
        self.prune();
        let steps = match self.least_dropped {
            i32::MAX => f64::INFINITY,
            score if score <= self.limit => return None,
            score => (f64::from(score) + self.own_length).sqrt() - self.error,
        };
        let patterns = self.kept.into_iter().map(|(_, pattern)| pattern).collect();
        let others_distance = steps.max(0.0) / f64::from(scale);
        Some(Shortlist { patterns, others_best: -others_distance.powi(2) / 2.0 })
    }
}
