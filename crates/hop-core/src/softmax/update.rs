//! The update that moves a state to the weighted mean of the patterns.

use std::sync::Arc;

use fearless_simd::Level;
use ndarray::{Array1, ArrayView2, Axis};

use super::blend::{self, Blend};
use super::screen::{Screen, Shortlist};
use crate::kernels::{add_share, squared_distance};

/// A pattern whose weight is below `exp(-NEGLIGIBLE)`, beside the nearest one's 1, is left out. An
/// `f64` cannot add so little to 1.
const NEGLIGIBLE: f64 = 39.0;

/// The share by which a bound on a distance is loosened, to cover the rounding of its sums.
const ROUNDING: f64 = 1e-9;

/// What one update of a state gives.
#[derive(Debug, Clone)]
pub struct SoftmaxUpdate {
    /// The next state.
    pub next: Array1<f32>,
    /// The energy `-log Σ exp(-β d²/2) / β` of the state that was updated.
    pub energy: f64,
    /// The index of the pattern nearest to the state that was updated.
    pub nearest: usize,
    /// The patterns around that state or an earlier one, which may serve the next update too.
    pub(super) around: Option<Arc<Surroundings>>,
}

#[derive(Debug)]
pub(super) struct Surroundings {
    state: Vec<f32>,
    list: Shortlist,
}

/// The patterns and β of a memory, which is all that an update needs.
#[derive(Clone, Copy)]
pub(super) struct Updater<'a> {
    pub(super) patterns: ArrayView2<'a, f32>,
    pub(super) beta: f64,
    pub(super) level: Level,
}

impl<'a> Updater<'a> {
    /// A pattern carries weight if its squared distance is within this of the least.
    pub(super) fn window(self) -> f64 {
        2.0 * NEGLIGIBLE / self.beta
    }

    fn pattern(self, index: usize) -> &'a [f32] {
        let row = self.patterns.index_axis_move(Axis(0), index);
        row.to_slice().expect("patterns are stored row by row")
    }

    pub(super) fn squared_distances(
        self,
        state: &[f32],
        patterns: impl Iterator<Item = usize>,
    ) -> Vec<f64> {
        patterns.map(|index| squared_distance(self.level, self.pattern(index), state)).collect()
    }

    /// Updates each state from its short list, or else together with the others that have none.
    pub(super) fn update_screened(self, states: &[&[f32]], screen: &Screen) -> Vec<SoftmaxUpdate> {
        let can_blend = |state: &[f32]| {
            let reach =
                screen.radius() + squared_distance(self.level, state, &screen.centre).sqrt();
            blend::is_exact(state.len(), reach, self.beta)
                && !state.iter().any(|entry| entry.is_nan())
        };
        let mut updates = Vec::with_capacity(states.len());
        let mut crowded = Vec::new();
        for (&state, list) in states.iter().zip(screen.shortlists(states, self.window())) {
            if list.is_none() && can_blend(state) {
                crowded.push(state);
                updates.push(None);
            } else {
                updates.push(Some(self.update(state, list)));
            }
        }
        if !crowded.is_empty() {
            let blends = blend::blend(self.patterns, &screen.centre, self.beta, &crowded);
            for (update, blend) in updates.iter_mut().filter(|update| update.is_none()).zip(blends)
            {
                let Blend { mean, nearest, least, total } = blend;
                *update = Some(SoftmaxUpdate {
                    next: mean,
                    energy: self.energy(least, total),
                    nearest,
                    around: None,
                });
            }
        }
        updates.into_iter().flatten().collect()
    }

    /// The energy, from the least squared distance and the sum of the weights.
    fn energy(self, least: f64, total: f64) -> f64 {
        least / 2.0 - total.ln() / self.beta
    }

    /// Updates a state whose list, if it has one, holds every pattern that carries weight.
    pub(super) fn update(self, state: &[f32], list: Option<Shortlist>) -> SoftmaxUpdate {
        let everything = || Shortlist {
            patterns: (0..self.patterns.nrows()).collect(),
            others_distance: f64::INFINITY,
        };
        let mut list = list.unwrap_or_else(everything);
        let mut distances = self.squared_distances(state, list.patterns.iter().copied());
        let limit = least(&distances) + self.window();
        for &distance in distances.iter().filter(|&&distance| distance > limit) {
            list.others_distance = list.others_distance.min(distance.sqrt());
        }
        let mut is_near = distances.iter().map(|&distance| distance <= limit);
        list.patterns.retain(|_| is_near.next().expect("each pattern has a distance"));
        list.patterns.shrink_to_fit();
        distances.retain(|&distance| distance <= limit);
        self.weigh(&distances, Arc::new(Surroundings { state: state.to_vec(), list }))
    }

    /// Updates a state with no unknown entry, if it is so near an earlier one that the same patterns carry weight.
    pub(super) fn update_nearby(
        self,
        state: &[f32],
        around: &Arc<Surroundings>,
    ) -> Option<SoftmaxUpdate> {
        let moved = squared_distance(self.level, state, &around.state).sqrt();
        let others = (1.0 - ROUNDING) * around.list.others_distance - (1.0 + ROUNDING) * moved;
        if others < self.window().sqrt() {
            return None;
        }
        let distances = self.squared_distances(state, around.list.patterns.iter().copied());
        (others.powi(2) > least(&distances) + self.window())
            .then(|| self.weigh(&distances, around.clone()))
    }

    /// The mean of the listed patterns, which are at these squared distances.
    fn weigh(self, distances: &[f64], around: Arc<Surroundings>) -> SoftmaxUpdate {
        let least = least(distances);
        let listed = around.list.patterns.iter().copied().zip(distances.iter().copied());
        let (nearest, _) =
            listed.clone().find(|&(_, distance)| distance == least).expect("a list is not empty");
        let near = listed.filter(|&(_, distance)| distance <= least + self.window());
        let weights: Vec<(usize, f64)> = near
            .map(|(pattern, distance)| (pattern, (self.beta * (least - distance) / 2.0).exp()))
            .collect();
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        let next = if weights.len() == 1 {
            self.pattern(nearest).to_vec().into()
        } else {
            let mut mean = vec![0.0; self.patterns.ncols()];
            for (pattern, weight) in weights {
                add_share(self.level, &mut mean, weight / total, self.pattern(pattern));
            }
            mean.into_iter().map(|value| value as f32).collect()
        };
        SoftmaxUpdate { next, energy: self.energy(least, total), nearest, around: Some(around) }
    }
}

fn least(distances: &[f64]) -> f64 {
    distances.iter().copied().fold(f64::INFINITY, f64::min)
}
