//! The update that moves a state to the weighted mean of the patterns.

use std::sync::Arc;

use fearless_simd::Level;
use ndarray::{Array1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::scoring::{Separation, Similarity, Weighing, has_unknown};
use crate::kernels::{add_share, manhattan_distance, products, squared_distance};

/// The share by which a bound on a similarity is loosened, to cover the rounding of its sums.
const ROUNDING: f64 = 1e-9;

/// A list of more than one pattern in this many is slower than blending them all by products.
const CROWD_SHARE: usize = 16;

/// A list may always be this long.
const SHORT_LIST: usize = 32;

/// A list is never longer than this, for its memory.
const LONG_LIST: usize = 1 << 14;

/// What one update of a state gives.
#[derive(Debug, Clone)]
pub struct SoftmaxUpdate {
    /// The next state.
    pub next: Array1<f32>,
    /// The energy of the state that was updated: minus the smooth maximum of its similarities,
    /// and for the dot product plus half its squared length.
    pub energy: f64,
    /// The index of the pattern that is most similar to the state that was updated.
    pub nearest: usize,
    pub(super) weighing: Weighing,
    /// The patterns around that state or an earlier one, which may serve the next update too. There
    /// are none if all the patterns were blended.
    pub(super) around: Option<Arc<Surroundings>>,
}

impl SoftmaxUpdate {
    /// The weight that the nearest pattern has in the next state.
    pub fn nearest_weight(&self) -> f64 {
        self.weighing.weight(self.nearest, self.weighing.best)
    }
}

/// A pattern's part in the update of a state.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Share {
    /// The pattern's index.
    pub pattern: usize,
    /// Its similarity to the state.
    pub similarity: f64,
    /// Its weight in the next state, from 0 to 1.
    pub weight: f64,
}

/// The patterns that may carry weight for a state.
#[derive(Debug, Clone)]
pub(super) struct Shortlist {
    /// In rising order.
    pub(super) patterns: Vec<usize>,
    /// No other pattern has a higher similarity to the state.
    pub(super) others_best: f64,
}

/// The length from which a [`Shortlist`] no longer pays, in a memory of this many patterns.
pub(super) fn longest_list(patterns: usize) -> usize {
    (patterns / CROWD_SHARE).clamp(SHORT_LIST, LONG_LIST)
}

#[derive(Debug)]
pub(super) struct Surroundings {
    state: Vec<f32>,
    list: Shortlist,
}

/// All that an update needs of a memory.
#[derive(Clone, Copy)]
pub(super) struct Updater<'a> {
    pub(super) patterns: ArrayView2<'a, f32>,
    pub(super) similarity: Similarity,
    pub(super) separation: Separation,
    pub(super) beta: f64,
    /// The length of the longest pattern, if the similarity is the dot product.
    pub(super) longest: f64,
    pub(super) level: Level,
}

impl<'a> Updater<'a> {
    /// A pattern carries weight only if its similarity is within this of the best.
    pub(super) fn window(self) -> f64 {
        self.separation.window(self.beta)
    }

    fn pattern(self, index: usize) -> &'a [f32] {
        let row = self.patterns.index_axis_move(Axis(0), index);
        row.to_slice().expect("patterns are stored row by row")
    }

    pub(super) fn similarity_of(self, pattern: usize, state: &[f32]) -> f64 {
        self.similarity.between(self.level, self.pattern(pattern), state)
    }

    fn similarities(self, state: &[f32], patterns: &[usize]) -> Vec<f64> {
        patterns.iter().map(|&pattern| self.similarity_of(pattern, state)).collect()
    }

    /// The `count` most similar of some patterns, best first and with no weights yet.
    pub(super) fn ranked(self, state: &[f32], patterns: Vec<usize>, count: usize) -> Vec<Share> {
        let share = |pattern| Share {
            pattern,
            similarity: self.similarity_of(pattern, state),
            weight: 0.0,
        };
        let mut shares: Vec<Share> = patterns.into_iter().map(share).collect();
        shares.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        shares.truncate(count);
        shares.shrink_to_fit();
        shares
    }

    /// Updates a state whose list, if it has one, holds every pattern that carries weight.
    pub(super) fn update(self, state: &[f32], list: Option<Shortlist>) -> SoftmaxUpdate {
        let everything = || Shortlist {
            patterns: (0..self.patterns.nrows()).collect(),
            others_best: f64::NEG_INFINITY,
        };
        let mut list = list.unwrap_or_else(everything);
        let mut similarities = self.similarities(state, &list.patterns);
        let limit = largest(&similarities) - self.window();
        for &similarity in similarities.iter().filter(|&&similarity| similarity < limit) {
            list.others_best = list.others_best.max(similarity);
        }
        let mut is_near = similarities.iter().map(|&similarity| similarity >= limit);
        list.patterns.retain(|_| is_near.next().expect("each pattern has a similarity"));
        list.patterns.shrink_to_fit();
        similarities.retain(|&similarity| similarity >= limit);
        self.weigh(state, &similarities, Arc::new(Surroundings { state: state.to_vec(), list }))
    }

    /// Updates a state with no unknown entry, if it is so near an earlier one that the same
    /// patterns carry weight.
    pub(super) fn update_nearby(
        self,
        state: &[f32],
        around: &Arc<Surroundings>,
    ) -> Option<SoftmaxUpdate> {
        let others = self.others_best(state, around)?;
        let similarities = self.similarities(state, &around.list.patterns);
        (others < largest(&similarities) - self.window())
            .then(|| self.weigh(state, &similarities, around.clone()))
    }

    /// A bound on the similarity of a state to the patterns that an earlier one did not list.
    fn others_best(self, state: &[f32], around: &Surroundings) -> Option<f64> {
        let earlier = around.state.as_slice();
        let others = around.list.others_best;
        if others == f64::NEG_INFINITY {
            return Some(others);
        }
        let others = others + ROUNDING * others.abs();
        let loosened = |gain: f64| (1.0 + ROUNDING) * gain;
        // An entry that was unknown can only add to a distance. To a dot product it added nothing.
        Some(match self.similarity {
            Similarity::Euclidean => {
                let moved = loosened(squared_distance(self.level, state, earlier).sqrt());
                let distance = (-2.0 * others).max(0.0).sqrt() - moved;
                -distance.max(0.0).powi(2) / 2.0
            }
            Similarity::Manhattan => {
                others + loosened(manhattan_distance(self.level, state, earlier))
            }
            Similarity::Dot => {
                let known_only: Vec<f32> =
                    earlier.iter().map(|&entry| if entry.is_nan() { 0.0 } else { entry }).collect();
                let moved = squared_distance(self.level, state, &known_only).sqrt();
                others + loosened(self.longest * moved)
            }
            Similarity::Cosine if has_unknown(earlier) => return None,
            Similarity::Cosine => {
                let angle = |cosine: f64| cosine.clamp(-1.0, 1.0).acos();
                let turned = angle(self.similarity.between(self.level, state, earlier) - ROUNDING);
                (angle(others) - turned).max(0.0).cos() + ROUNDING
            }
        })
    }

    /// The mean of the listed patterns, which have these similarities.
    fn weigh(
        self,
        state: &[f32],
        similarities: &[f64],
        around: Arc<Surroundings>,
    ) -> SoftmaxUpdate {
        let best = largest(similarities);
        let listed = around.list.patterns.iter().copied().zip(similarities.iter().copied());
        let near = listed.filter(|&(_, similarity)| similarity >= best - self.window());
        let nearest = near.clone().find(|&(_, similarity)| similarity == best);
        let (nearest, _) = nearest.expect("a list is not empty");
        let exponents = near.clone().map(|(_, similarity)| self.beta * (similarity - best));
        let level = self.separation.level(exponents);
        let weighing =
            Weighing { separation: self.separation, beta: self.beta, nearest, best, level };

        let share = |(pattern, similarity)| Share {
            pattern,
            similarity,
            weight: weighing.weight(pattern, similarity),
        };
        let shares: Vec<Share> = near.map(share).filter(|share| share.weight > 0.0).collect();
        let next = if shares.len() == 1 {
            self.pattern(nearest).to_vec().into()
        } else {
            let mut mean = vec![0.0; self.patterns.ncols()];
            for share in &shares {
                add_share(self.level, &mut mean, share.weight, self.pattern(share.pattern));
            }
            mean.into_iter().map(|value| value as f32).collect()
        };
        let smooth_best = weighing.smooth_best(shares.iter().map(|share| share.weight));
        let energy = self.energy(state, smooth_best);
        SoftmaxUpdate { next, energy, nearest, weighing, around: Some(around) }
    }

    /// The update of a state under softmax, whose mean of all the patterns is known.
    pub(super) fn blended(
        self,
        state: &[f32],
        weighing: Weighing,
        next: Array1<f32>,
    ) -> SoftmaxUpdate {
        let energy = self.energy(state, weighing.smooth_best(std::iter::empty()));
        SoftmaxUpdate { next, energy, nearest: weighing.nearest, weighing, around: None }
    }

    fn energy(self, state: &[f32], smooth_best: f64) -> f64 {
        let squared_length = match self.similarity {
            Similarity::Dot => products(self.level, state, state).state,
            _ => 0.0,
        };
        squared_length / 2.0 - smooth_best
    }
}

fn largest(similarities: &[f64]) -> f64 {
    similarities.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}
