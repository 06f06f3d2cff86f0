//! Why a rule cannot hold some patterns.

use hop_core::{Patterns, Rule};
use serde::{Deserialize, Serialize};

/// Patterns whose overlaps with all the others are measured.
const SAMPLE: usize = 64;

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
    let (count, neurons) = (patterns.count(), patterns.neurons() as f64);
    let capacity = rule.capacity(patterns.neurons());
    let gram_rows = patterns
        .iter()
        .step_by(count.div_ceil(SAMPLE))
        .filter_map(|pattern| patterns.dots(&pattern.into()).ok());
    let squares: Vec<f64> = gram_rows
        .map(|row| row.iter().map(|&m| (f64::from(m) / neurons).powi(2)).sum::<f64>() - 1.0)
        .collect();
    let overlap =
        (squares.iter().sum::<f64>() / (squares.len() * (count - 1).max(1)) as f64).sqrt();
    let (load, chance) = (count as f64 / neurons, neurons.sqrt().recip());
    if matches!(rule, Rule::Dense(_)) || (overlap > 1.5 * chance && load < 2.0 * capacity) {
        Cause::Correlation { overlap, chance }
    } else {
        Cause::Load { load, capacity }
    }
}
