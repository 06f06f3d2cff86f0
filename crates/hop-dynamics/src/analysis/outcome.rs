//! Naming an end state.

use std::fmt;

use hop_core::{Patterns, Result, State};
use serde::{Deserialize, Serialize};

/// A mixture is looked for among this many of the nearest patterns and inverses.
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
/// use hop_core::Patterns;
/// use hop_dynamics::analysis::{Outcome, classify};
///
/// let patterns = Patterns::new(["11110000".parse()?, "11001100".parse()?, "10101010".parse()?])?;
/// assert_eq!(classify(&patterns, &"11101000".parse()?)?.outcome, Outcome::Mixture);
/// # Ok::<(), hop_core::Error>(())
/// ```
pub fn classify(patterns: &Patterns, state: &State) -> Result<Classification> {
    let overlaps = patterns.dots(&state.clone().into())?;
    let largest = overlaps.iter().map(|overlap| overlap.abs()).max().unwrap_or(0);
    let place_of = |wanted: i32| overlaps.iter().position(|&overlap| overlap == wanted);
    let nearest = place_of(largest).or_else(|| place_of(-largest)).unwrap_or(0);
    let overlap = f64::from(overlaps[nearest]) / state.len() as f64;
    let outcome = match overlap {
        1.0 => Outcome::Stored,
        -1.0 => Outcome::Inverse,
        _ if is_mixture(patterns, state, &overlaps) => Outcome::Mixture,
        _ => Outcome::Spurious,
    };
    Ok(Classification { outcome, nearest, overlap })
}

/// A state is the majority of three patterns exactly when no two of them differ from it in the same place.
fn is_mixture(patterns: &Patterns, state: &State, overlaps: &[i32]) -> bool {
    let mut signed: Vec<(i32, usize, bool)> = overlaps
        .iter()
        .enumerate()
        .flat_map(|(index, &m)| [(m, index, false), (-m, index, true)])
        .collect();
    let nearness = |&(overlap, index, inverted): &(i32, usize, bool)| (-overlap, index, inverted);
    if signed.len() > MIXTURE_CANDIDATES {
        signed.select_nth_unstable_by_key(MIXTURE_CANDIDATES, nearness);
        signed.truncate(MIXTURE_CANDIDATES);
    }
    signed.sort_unstable_by_key(nearness);
    // Three sets of differences that do not meet have at most N members, so the overlaps sum to at least N.
    let needed = state.len() as i32 - signed[0].0 - signed[1].0;
    let differences: Vec<State> = signed
        .iter()
        .take_while(|candidate| candidate.0 >= needed)
        .filter_map(|&(_, index, inverted)| {
            Some(patterns.get(index)?.zip_with(state, |pattern, state| {
                if inverted { !pattern ^ state } else { pattern ^ state }
            }))
        })
        .collect();
    let apart = |a: &State, b: &State| a.words().iter().zip(b.words()).all(|(a, b)| a & b == 0);
    differences.iter().enumerate().any(|(index, first)| {
        let partners: Vec<_> =
            differences[index + 1..].iter().filter(|other| apart(first, other)).collect();
        partners
            .iter()
            .enumerate()
            .any(|(index, second)| partners[index + 1..].iter().any(|third| apart(second, third)))
    })
}
