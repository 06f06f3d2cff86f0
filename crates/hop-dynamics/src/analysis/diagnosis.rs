//! Why a rule cannot hold some patterns.

use hop_core::{Patterns, Rule};
use serde::{Deserialize, Serialize};

/// The patterns whose overlaps with all the others are measured. So many give a steady mean.
const SAMPLED_PATTERNS: usize = 64;

/// Patterns count as correlated when they overlap by this many times chance, which random ones
/// seldom reach.
const CORRELATED: f64 = 1.5;

/// Past this many times a rule's capacity, patterns would be lost even if they were uncorrelated.
const OVERLOADED: f64 = 2.0;

/// The main reason that patterns are unstable.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// There are too many for the number of neurons.
    Load {
        /// Patterns per neuron.
        load: f64,
        /// About the load up to which the rule holds random patterns exactly.
        capacity: f64,
    },
    /// They resemble each other far more than random patterns do.
    Correlation {
        /// The root mean square overlap between two of them.
        overlap: f64,
        /// The same for random patterns of this size.
        chance: f64,
    },
}

/// Blames the load, unless the patterns are correlated and as many random ones would nearly fit.
pub fn diagnose(patterns: &Patterns, rule: Rule) -> Cause {
    let neurons = patterns.neurons() as f64;
    let load = patterns.count() as f64 / neurons;
    let capacity = rule.capacity(patterns.neurons());
    let overlap = typical_overlap(patterns);
    let chance = neurons.sqrt().recip();
    let is_correlated = overlap > CORRELATED * chance;
    let is_overloaded = load >= OVERLOADED * capacity;
    if matches!(rule, Rule::Dense(_)) || (is_correlated && !is_overloaded) {
        Cause::Correlation { overlap, chance }
    } else {
        Cause::Load { load, capacity }
    }
}

/// The root mean square overlap between an even sample of the patterns and all the others.
fn typical_overlap(patterns: &Patterns) -> f64 {
    let neurons = patterns.neurons() as f64;
    let others = (patterns.count() - 1).max(1);
    let mut sum_of_squares = 0.0;
    let mut pairs = 0;
    for pattern in patterns.iter().step_by(patterns.count().div_ceil(SAMPLED_PATTERNS)) {
        let dots = patterns.dots(&pattern.into()).expect("patterns have one length");
        let squares: f64 = dots.iter().map(|&dot| (f64::from(dot) / neurons).powi(2)).sum();
        // A pattern's overlap with itself is 1, and does not count.
        sum_of_squares += squares - 1.0;
        pairs += others;
    }
    (sum_of_squares / pairs as f64).sqrt()
}
