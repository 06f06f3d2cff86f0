//! Updating and ranking many states, from rough scores of all the patterns.
//!
//! Where few patterns can carry weight, they are scored again exactly. Where many do, a second
//! product blends them, and only the heavy ones, whose errors would show, are scored exactly.

use ndarray::ArrayViewMut1;

use super::rough::{Accuracy, RoughPatterns};
use super::scoring::{NEGLIGIBLE, Separation, Weighing};
use super::update::{Share, Shortlist, SoftmaxUpdate, Updater, longest_list};
use crate::kernels::panels::{self, PANEL, QUERIES};

/// The scores that are held at a time: 8 MB.
const SCORES_TOGETHER: usize = 1 << 21;

/// The fewest states that are scored together, so that reading the patterns is not the main cost.
const FEWEST_TOGETHER: usize = 6 * QUERIES;

/// The most that the error of one rough score may move a blend, as a share of the patterns' spread.
/// It is for the worst case, which is tens of times the usual one, so an `f32` hardly shows it.
const BLEND_ERROR: f64 = 4e-6;

/// If rough weights may be off by more than this share, so many need exact scores that all get them.
const MOST_WEIGHT_ERROR: f64 = 0.01;

/// A state's rough scores.
struct Scores<'a> {
    state: &'a [f32],
    all: &'a mut [f32],
    /// The largest score of each panel.
    maxima: Vec<f32>,
    best: f32,
    accuracy: Accuracy,
}

/// A state whose next one is a blend of all the patterns.
struct Blend<'a> {
    weights: &'a [f32],
    weighing: Weighing,
}

impl<'a> Scores<'a> {
    fn new(
        updater: Updater<'_>,
        rough: &RoughPatterns,
        state: &'a [f32],
        row: ArrayViewMut1<'a, f32>,
    ) -> Option<Self> {
        let accuracy = rough.accuracy(state)?;
        let all = row.into_slice().expect("scores are stored row by row");
        let maxima = panels::maxima(updater.level, all.as_chunks().0);
        let best = maxima.iter().copied().fold(f32::MIN, f32::max);
        Some(Self { state, all, maxima, best, accuracy })
    }

    /// The patterns whose similarity may be within `window` of the best, if they are at most `most`.
    fn shortlist(&self, window: f64, most: usize) -> Option<Shortlist> {
        let Accuracy { offset, error } = self.accuracy;
        let limit =
            ((f64::from(self.best) - window - 2.0 * error) as f32).next_down().max(f32::MIN);
        let mut patterns = Vec::new();
        let mut others = f32::NEG_INFINITY;
        for (panel, &maximum) in self.maxima.iter().enumerate() {
            if maximum < limit {
                others = others.max(maximum);
                continue;
            }
            for pattern in panel * PANEL..(panel + 1) * PANEL {
                if self.all[pattern] >= limit {
                    patterns.push(pattern);
                } else {
                    others = others.max(self.all[pattern]);
                }
            }
            if patterns.len() > most {
                return None;
            }
        }
        Some(Shortlist { patterns, others_best: f64::from(others) + offset + error })
    }

    fn whole_shortlist(&self, window: f64) -> Shortlist {
        self.shortlist(window, usize::MAX).expect("the list has no limit")
    }

    /// Sparsemax's threshold is usually far above the bound on it, and rough scores tell where.
    fn narrowed_window(&self, updater: Updater<'_>) -> f64 {
        if updater.separation != Separation::Sparsemax {
            return updater.window();
        }
        let exponent = |pattern: usize| updater.beta * f64::from(self.all[pattern] - self.best);
        let candidates = self.whole_shortlist(updater.window()).patterns;
        -updater.separation.level(candidates.into_iter().map(exponent)) / updater.beta
    }

    /// Turns the scores into softmax's weights, in which the best has about 1.
    fn into_blend(self, updater: Updater<'_>) -> Blend<'a> {
        let contenders = self.whole_shortlist(0.0).patterns;
        let nearest = updater.ranked(self.state, contenders, 1)[0];
        let beta = updater.beta;
        let weights = self.all;
        panels::exponentials(updater.level, weights, self.best, beta as f32, -NEGLIGIBLE as f32);

        let mut total = sum(weights);
        let reference = f64::from(self.best) + self.accuracy.offset;
        let heavy = (total * BLEND_ERROR / (beta * self.accuracy.error)) as f32;
        if heavy < 1.0 {
            for (pattern, weight) in weights.iter_mut().enumerate() {
                if *weight > heavy {
                    let similarity = updater.similarity_of(pattern, self.state);
                    *weight = (beta * (similarity - reference)).exp() as f32;
                }
            }
            total = sum(weights);
        }
        let weighing = Weighing {
            separation: Separation::Softmax,
            beta,
            nearest: nearest.pattern,
            best: nearest.similarity,
            level: total * (beta * (reference - nearest.similarity)).exp(),
        };
        Blend { weights, weighing }
    }
}

/// The sum of whole panels of weights. Sums side by side run in vectors.
fn sum(weights: &[f32]) -> f64 {
    let mut sums = [0.0; 8];
    for eight in weights.as_chunks::<8>().0 {
        for (sum, &weight) in sums.iter_mut().zip(eight) {
            *sum += f64::from(weight);
        }
    }
    sums.into_iter().sum()
}

/// Even groups of states, whose scores do not take much memory.
fn groups<'a, 's>(
    states: &'a [&'s [f32]],
    patterns: usize,
) -> impl Iterator<Item = &'a [&'s [f32]]> {
    let count = states.len().div_ceil((SCORES_TOGETHER / patterns).max(FEWEST_TOGETHER));
    states.chunks(states.len().div_ceil(count.max(1)).max(1).next_multiple_of(QUERIES))
}

/// Updates each state, with the result that it would have in any other batch.
pub(super) fn update_all(
    updater: Updater<'_>,
    rough: &RoughPatterns,
    states: &[&[f32]],
) -> Vec<SoftmaxUpdate> {
    let groups = groups(states, updater.patterns.nrows());
    groups.flat_map(|group| update_group(updater, rough, group)).collect()
}

fn update_group(
    updater: Updater<'_>,
    rough: &RoughPatterns,
    states: &[&[f32]],
) -> Vec<SoftmaxUpdate> {
    let mut rows = rough.scores(states);
    let mut updates = Vec::with_capacity(states.len());
    let mut blends = Vec::new();
    for (&state, row) in states.iter().zip(rows.outer_iter_mut()) {
        let Some(scores) = Scores::new(updater, rough, state, row) else {
            updates.push(Some(updater.update(state, None)));
            continue;
        };
        let can_blend = updater.separation == Separation::Softmax
            && updater.beta * scores.accuracy.error < MOST_WEIGHT_ERROR
            && (updater.beta as f32).is_normal();
        let most = if can_blend { longest_list(updater.patterns.nrows()) } else { usize::MAX };
        match scores.shortlist(scores.narrowed_window(updater), most) {
            Some(list) => updates.push(Some(updater.update(state, Some(list)))),
            None => {
                blends.push(scores.into_blend(updater));
                updates.push(None);
            }
        }
    }
    if !blends.is_empty() {
        let weights: Vec<&[f32]> = blends.iter().map(|blend| blend.weights).collect();
        let totals: Vec<f64> = weights.iter().map(|weights| sum(weights)).collect();
        let means = rough.blends(updater.patterns, &weights, &totals);
        let waiting = updates.iter_mut().zip(states).filter(|(update, _)| update.is_none());
        for (((update, state), blend), mean) in waiting.zip(blends).zip(means) {
            *update = Some(updater.blended(state, blend.weighing, mean));
        }
    }
    updates.into_iter().flatten().collect()
}

/// For each state, the `count` most similar patterns, best first and with no weights yet.
pub(super) fn rank_all(
    updater: Updater<'_>,
    rough: &RoughPatterns,
    states: &[&[f32]],
    count: usize,
) -> Vec<Vec<Share>> {
    let patterns = updater.patterns.nrows();
    let mut rankings = Vec::with_capacity(states.len());
    for group in groups(states, patterns) {
        let mut rows = rough.scores(group);
        for (&state, row) in group.iter().zip(rows.outer_iter_mut()) {
            let contenders = match Scores::new(updater, rough, state, row) {
                // At least `count` patterns reach the maximum of the panel that has that rank.
                Some(scores) if count <= scores.maxima.len() => {
                    let mut maxima = scores.maxima.clone();
                    let (_, &mut last, _) =
                        maxima.select_nth_unstable_by(count - 1, |a, b| b.total_cmp(a));
                    scores.whole_shortlist(f64::from(scores.best) - f64::from(last)).patterns
                }
                _ => (0..patterns).collect(),
            };
            rankings.push(updater.ranked(state, contenders, count));
        }
    }
    rankings
}
