//! The few patterns that are near enough to a state to matter.
//!
//! The terms of the energy usually fall so steeply that one bound serves for all other patterns.

use std::cmp::Ordering;
use std::ops::Range;

use super::interaction::FLIP;
use super::terms::{Sums, TIE_TOLERANCE, Terms, is_tie};
use crate::cue::Spins;
use crate::estimates::Signs;
use crate::patterns::Patterns;
use crate::sieve::Match;
use crate::state::{State, bit, set_bits};

/// The patterns near a state, and a bound on all the others.
#[derive(Debug, Clone)]
pub(super) struct Near {
    tracked: Vec<Match>,
    /// Those of the tracked patterns that can change a field.
    mattering: Vec<NearPattern>,
    /// The largest overlap.
    pub(super) best: i32,
    /// No pattern outside `tracked` has a larger overlap. It is `None` if there is no such pattern.
    untracked_bound: Option<i32>,
}

#[derive(Debug, Clone)]
struct NearPattern {
    index: usize,
    /// The pattern's terms, for overlaps from one flip below the present one to one flip above.
    terms: [f64; 5],
}

impl NearPattern {
    /// The term if the overlap changed by this much.
    fn term_after(&self, change: i32) -> f64 {
        self.terms[(FLIP + change) as usize]
    }
}

/// A neuron's spin in a pattern.
fn spin_in(patterns: &Patterns, index: usize, neuron: usize) -> i32 {
    2 * i32::from(bit(patterns.row(index), neuron)) - 1
}

impl Near {
    /// Tracks these patterns, which include the nearest. No other has an overlap above the bound.
    pub(super) fn new(terms: &Terms, tracked: Vec<Match>, untracked_bound: Option<i32>) -> Self {
        let best = tracked.iter().map(|found| found.overlap).max();
        let best = best.expect("the nearest pattern is always tracked");
        let mut near = Self { tracked, mattering: Vec::new(), best, untracked_bound };
        near.refresh_terms(terms);
        near
    }

    fn refresh_terms(&mut self, terms: &Terms) {
        let reference = self.best + FLIP;
        let matters_from = terms.matters_from(self.best);
        self.mattering.clear();
        for &Match { index, overlap } in &self.tracked {
            if overlap >= matters_from {
                let term = |step| terms.term(overlap - FLIP + step as i32, reference);
                self.mattering.push(NearPattern { index, terms: std::array::from_fn(term) });
            }
        }
    }

    /// Follows a change of one spin, and stops tracking the patterns more than `slack` below those
    /// that matter. Returns false if an untracked pattern may now matter.
    pub(super) fn shift(
        &mut self,
        patterns: &Patterns,
        terms: &Terms,
        neuron: usize,
        change: i32,
        slack: i32,
    ) -> bool {
        self.best = i32::MIN;
        for found in &mut self.tracked {
            found.overlap += change * spin_in(patterns, found.index, neuron);
            self.best = self.best.max(found.overlap);
        }
        let matters_from = terms.matters_from(self.best);
        if let Some(bound) = &mut self.untracked_bound {
            *bound += change.abs();
            if *bound >= matters_from {
                return false;
            }
        }
        let tracked_from = (matters_from - slack).min(self.best);
        for dropped in self.tracked.extract_if(.., |found| found.overlap < tracked_from) {
            self.untracked_bound = self.untracked_bound.max(Some(dropped.overlap));
        }
        self.refresh_terms(terms);
        true
    }

    /// The signs of a range of fields, if only one pattern matters.
    pub(super) fn lone_signs(&self, patterns: &Patterns, range: Range<usize>) -> Option<Signs> {
        let [near] = self.mattering.as_slice() else { return None };
        survey_lone_pattern(patterns, near, range)
    }

    /// Follows any number of changes towards the nearest pattern. No other gains more than it does.
    pub(super) fn approach(&mut self, patterns: &Patterns, terms: &Terms, spins: &Spins) {
        let earlier_best = self.best;
        for found in &mut self.tracked {
            found.overlap = patterns.dot(found.index, spins);
            self.best = self.best.max(found.overlap);
        }
        if let Some(bound) = &mut self.untracked_bound {
            *bound += self.best - earlier_best;
        }
        self.refresh_terms(terms);
    }

    /// The sum of the terms, if every overlap changed by this much.
    pub(super) fn sum_after(&self, change: i32) -> f64 {
        self.mattering.iter().fold(0.0, |sum, near| sum + near.term_after(change))
    }

    #[inline]
    pub(super) fn sums(&self, patterns: &Patterns, neuron: usize, spin: i32) -> Sums {
        let mut low = 0.0;
        let mut high = 0.0;
        for near in &self.mattering {
            let stored_spin = spin_in(patterns, near.index, neuron);
            low += near.term_after(stored_spin * (-1 - spin));
            high += near.term_after(stored_spin * (1 - spin));
        }
        Sums::new(low, high)
    }

    /// The indices of the patterns with this overlap, which is at most one flip below the best.
    pub(super) fn with_overlap(&self, overlap: i32) -> Vec<usize> {
        let found = self.tracked.iter().filter(|found| found.overlap == overlap);
        found.map(|found| found.index).collect()
    }

    /// The signs of a range of fields, unless unknown neurons leave no quick way to them.
    pub(super) fn survey(
        &self,
        patterns: &Patterns,
        spins: &Spins,
        range: Range<usize>,
        all_known: bool,
    ) -> Option<Signs> {
        if self.mattering.len() == 1 {
            return self.lone_signs(patterns, range);
        }
        all_known.then(|| self.survey_flips(patterns, spins.state(), range))
    }

    /// For each neuron of a range, the sum of the terms if it alone flipped. All must be known.
    ///
    /// A flip lowers every overlap, except with the patterns that differ from the state there. Near
    /// patterns differ in few bits, so only those bits are visited.
    fn flipped_sums(&self, patterns: &Patterns, state: &State, range: Range<usize>) -> Vec<f64> {
        let words = range.start / 64..range.end.div_ceil(64);
        let state_words = &state.words()[words.clone()];
        let mut sums = vec![self.sum_after(-FLIP); 64 * words.len()];
        for near in &self.mattering {
            let gain = near.term_after(FLIP) - near.term_after(-FLIP);
            let pattern_words = &patterns.row(near.index)[words.clone()];
            let differences = pattern_words.iter().zip(state_words).map(|(a, b)| a ^ b);
            for (difference, sums) in differences.zip(sums.chunks_exact_mut(64)) {
                for place in set_bits(difference) {
                    sums[place] += gain;
                }
            }
        }
        sums[range.start % 64..][..range.len()].to_vec()
    }

    fn survey_flips(&self, patterns: &Patterns, state: &State, range: Range<usize>) -> Signs {
        let present_sum = self.sum_after(0);
        let flipped_sums = self.flipped_sums(patterns, state, range.clone());
        let sign = |(neuron, flipped_sum): (usize, f64)| {
            if is_tie(flipped_sum, present_sum) {
                Ordering::Equal
            } else if state.get(neuron) {
                present_sum.total_cmp(&flipped_sum)
            } else {
                flipped_sum.total_cmp(&present_sum)
            }
        };
        let signs: Vec<Ordering> = range.zip(flipped_sums).map(sign).collect();
        Signs::from_orderings(&signs)
    }
}

/// With one pattern in reach, every field points to it, unless its terms are level enough to tie.
fn survey_lone_pattern(
    patterns: &Patterns,
    near: &NearPattern,
    range: Range<usize>,
) -> Option<Signs> {
    let level_from = near.term_after(0) * (1.0 - 2.0 * TIE_TOLERANCE);
    if near.term_after(-FLIP) >= level_from || near.term_after(-1) == 0.0 {
        return None;
    }
    let words = &patterns.row(near.index)[range.start / 64..range.end.div_ceil(64)];
    let start = range.start % 64;
    let end = start + range.len();
    let above = State::from_words(words.to_vec(), end).slice(start..end);
    Some(Signs { below: above.inverse(), above })
}
