//! Naming an end state.

use std::fmt;

use hop_core::{Observer, Patterns, Result, State};
use serde::{Deserialize, Serialize};

use crate::batch::run_batch;

/// A mixture is looked for among this many of the nearest patterns and inverses. It bounds the
/// search, which is cubic at worst.
const MIXTURE_CANDIDATES: usize = 512;

/// How a state relates to the stored patterns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It is one of them.
    Stored,
    /// It is one of them with every bit flipped.
    Inverse,
    /// It is the sign of ±a ±b ±c for three of them.
    Mixture,
    /// It is none of these.
    Spurious,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Stored => "stored",
            Self::Inverse => "inverse",
            Self::Mixture => "mixture",
            Self::Spurious => "spurious",
        })
    }
}

/// What a state is, and the pattern that it is most like.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Classification {
    /// The kind of state.
    pub outcome: Outcome,
    /// The index of the pattern with the largest overlap in size; a positive one wins a tie.
    pub nearest: usize,
    /// The overlap `ξ·s / N` with that pattern.
    pub overlap: f64,
}

/// Classes a state as stored, inverse, mixture or spurious.
///
/// ```
/// use hop_dynamics::Patterns;
/// use hop_dynamics::analysis::{Outcome, classify};
///
/// let patterns = Patterns::new(["11110000".parse()?, "11001100".parse()?, "10101010".parse()?])?;
/// assert_eq!(classify(&patterns, &"11101000".parse()?)?.outcome, Outcome::Mixture);
/// # Ok::<(), hop_dynamics::Error>(())
/// ```
///
/// # Errors
/// [`Error::Size`](hop_core::Error::Size) for a state of another length.
pub fn classify(patterns: &Patterns, state: &State) -> Result<Classification> {
    let dots = patterns.dots(&state.clone().into())?;
    let largest = dots.iter().map(|dot| dot.abs()).fold(0, i32::max);
    let index_of = |wanted: i32| dots.iter().position(|&dot| dot == wanted);
    let nearest = index_of(largest).or_else(|| index_of(-largest));
    let nearest = nearest.expect("some pattern has the largest overlap");
    let overlap = f64::from(dots[nearest]) / state.len() as f64;
    let outcome = match overlap {
        1.0 => Outcome::Stored,
        -1.0 => Outcome::Inverse,
        _ if is_mixture(patterns, state, &dots) => Outcome::Mixture,
        _ => Outcome::Spurious,
    };
    Ok(Classification { outcome, nearest, overlap })
}

/// [`classify`] for many states. One pass over the patterns finds all that are stored.
///
/// # Errors
/// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks, and as for [`classify`].
pub fn classify_batch(
    patterns: &Patterns,
    states: &[State],
    observer: Observer<'_>,
) -> Result<Vec<Classification>> {
    let positions = patterns.positions(states);
    run_batch(states.len(), observer, |index, _| match positions[index] {
        Some(nearest) => Ok(Classification { outcome: Outcome::Stored, nearest, overlap: 1.0 }),
        None => classify(patterns, &states[index]),
    })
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
fn is_mixture(patterns: &Patterns, state: &State, dots: &[i32]) -> bool {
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
    has_disjoint_triple(&differences)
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

fn has_disjoint_triple(sets: &[State]) -> bool {
    for (place, first) in sets.iter().enumerate() {
        let later = sets[place + 1..].iter();
        let partners: Vec<&State> = later.filter(|other| are_disjoint(first, other)).collect();
        for (place, second) in partners.iter().enumerate() {
            if partners[place + 1..].iter().any(|third| are_disjoint(second, third)) {
                return true;
            }
        }
    }
    false
}

fn are_disjoint(a: &State, b: &State) -> bool {
    a.words().iter().zip(b.words()).all(|(a, b)| a & b == 0)
}
