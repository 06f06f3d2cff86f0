//! Finding the patterns that a state is a mixture of.

use hop_core::{Patterns, State};

use super::outcome::Part;

/// A mixture is looked for among this many of the nearest patterns and inverses. It bounds the
/// search, which is cubic at worst.
const MIXTURE_CANDIDATES: usize = 512;

/// The most sparse patterns in a mixture. A state that holds more is active nearly everywhere.
const MOST_JOINED: usize = 5;

/// The sparse patterns that are all active in a state, if together they make up the state.
pub(super) fn union_parts(patterns: &Patterns, state: &State) -> Option<Vec<Part>> {
    let mut union = State::low(state.len());
    let mut parts = Vec::new();
    for (index, pattern) in patterns.iter().enumerate() {
        let is_within = pattern.words().iter().zip(state.words()).all(|(own, all)| own & !all == 0);
        if is_within && pattern.any() {
            union = union.zip_with(&pattern, |a, b| a | b);
            parts.push(Part { pattern: index, weight: 1.0 });
        }
    }
    (union == *state && (2..=MOST_JOINED).contains(&parts.len())).then_some(parts)
}

/// A pattern or its inverse, as a possible part of a mixture.
struct Candidate {
    index: usize,
    is_inverse: bool,
    /// Its dot product with the state.
    dot: i32,
}

impl Candidate {
    /// High where the candidate differs from the state.
    fn differences(&self, patterns: &Patterns, state: &State) -> State {
        let pattern = patterns.get(self.index).expect("a candidate is a stored pattern");
        let signed = if self.is_inverse { pattern.inverse() } else { pattern };
        signed.zip_with(state, |a, b| a ^ b)
    }
}

/// A state is the majority of three patterns exactly when no two differ from it in the same place.
pub(super) fn majority_parts(
    patterns: &Patterns,
    state: &State,
    dots: &[i32],
) -> Option<Vec<Part>> {
    let mut largest = 0;
    let mut second = 0;
    for size in dots.iter().map(|dot| dot.abs()) {
        second = second.max(size.min(largest));
        largest = largest.max(size);
    }
    // Such three differ from it in at most N places in all, so their dot products sum to at least N.
    let candidates = nearest_candidates(dots, state.len() as i32 - largest - second);
    let differences: Vec<State> =
        candidates.iter().map(|candidate| candidate.differences(patterns, state)).collect();
    let part = |place: usize| {
        let Candidate { index, is_inverse, .. } = candidates[place];
        Part { pattern: index, weight: if is_inverse { -1.0 } else { 1.0 } }
    };
    let mut parts = disjoint_triple(&differences)?.map(part);
    parts.sort_by_key(|part| part.pattern);
    Some(parts.into())
}

/// The nearest [`MIXTURE_CANDIDATES`] patterns and inverses that have at least this dot product.
fn nearest_candidates(dots: &[i32], least_dot: i32) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (index, &dot) in dots.iter().enumerate() {
        for (is_inverse, dot) in [(false, dot), (true, -dot)] {
            if dot >= least_dot {
                candidates.push(Candidate { index, is_inverse, dot });
            }
        }
    }
    let rank = |candidate: &Candidate| (-candidate.dot, candidate.index, candidate.is_inverse);
    if candidates.len() > MIXTURE_CANDIDATES {
        candidates.select_nth_unstable_by_key(MIXTURE_CANDIDATES, rank);
        candidates.truncate(MIXTURE_CANDIDATES);
    }
    candidates.sort_unstable_by_key(rank);
    candidates
}

/// The places of the first three sets of which no two meet.
fn disjoint_triple(sets: &[State]) -> Option<[usize; 3]> {
    for first in 0..sets.len() {
        let later = first + 1..sets.len();
        let partners: Vec<usize> =
            later.filter(|&other| are_disjoint(&sets[first], &sets[other])).collect();
        for (place, &second) in partners.iter().enumerate() {
            let fits = |&&third: &&usize| are_disjoint(&sets[second], &sets[third]);
            if let Some(&third) = partners[place + 1..].iter().find(fits) {
                return Some([first, second, third]);
            }
        }
    }
    None
}

fn are_disjoint(a: &State, b: &State) -> bool {
    a.words().iter().zip(b.words()).all(|(a, b)| a & b == 0)
}
