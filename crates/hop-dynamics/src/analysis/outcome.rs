//! Naming an end state.

use std::fmt;

use hop_core::{Patterns, Result, State};
use serde::{Deserialize, Serialize};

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
    let candidates = nearest_candidates(dots);
    // Such three differ from it in at most N places in all, so their dot products sum to at least N.
    let least_dot = state.len() as i32 - candidates[0].dot - candidates[1].dot;
    let differences: Vec<State> = candidates
        .iter()
        .take_while(|candidate| candidate.dot >= least_dot)
        .map(|candidate| candidate.differences(patterns, state))
        .collect();
    has_disjoint_triple(&differences)
}

/// The nearest [`MIXTURE_CANDIDATES`] patterns and inverses, nearest first.
fn nearest_candidates(dots: &[i32]) -> Vec<Candidate> {
    let mut candidates = Vec::with_capacity(2 * dots.len());
    for (index, &dot) in dots.iter().enumerate() {
        candidates.push(Candidate { index, is_inverse: false, dot });
        candidates.push(Candidate { index, is_inverse: true, dot: -dot });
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
