//! A linear constraint, and when it holds.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// A row of fractions may miss by this share of its smallest coefficient, since files round them.
const TOLERANCE: f64 = 1e-9;

/// How a row's sum must compare with its limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    /// ≤
    AtMost,
    /// =
    Equal,
    /// ≥
    AtLeast,
}

impl Relation {
    /// The sums that stand in this relation to a limit.
    pub fn range(self, limit: f64) -> RangeInclusive<f64> {
        match self {
            Self::AtMost => f64::NEG_INFINITY..=limit,
            Self::Equal => limit..=limit,
            Self::AtLeast => limit..=f64::INFINITY,
        }
    }
}

/// The constraint `lower ≤ Σ coefficient · variable ≤ upper`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// What reports call it.
    pub name: String,
    /// Each variable once, in order, with a coefficient that is not zero.
    pub terms: Vec<(usize, f64)>,
    /// The least sum, which may be minus infinity.
    pub lower: f64,
    /// The greatest sum, which may be infinity.
    pub upper: f64,
}

impl Row {
    /// Adds up repeated terms, and drops those that come to nothing.
    pub(super) fn new(
        name: String,
        mut terms: Vec<(usize, f64)>,
        range: RangeInclusive<f64>,
    ) -> Self {
        terms.sort_by_key(|&(variable, _)| variable);
        terms.dedup_by(|later, earlier| {
            let is_repeat = later.0 == earlier.0;
            if is_repeat {
                earlier.1 += later.1;
            }
            is_repeat
        });
        terms.retain(|&(_, coefficient)| coefficient != 0.0);
        Self { name, terms, lower: *range.start(), upper: *range.end() }
    }

    /// The sum, with these values for all the problem's variables.
    ///
    /// # Panics
    /// If there are too few values.
    pub fn activity(&self, values: &[i64]) -> f64 {
        let term = |&(variable, coefficient): &(usize, f64)| coefficient * values[variable] as f64;
        self.terms.iter().map(term).fold(0.0, |sum, term| sum + term)
    }

    /// The sums at which the row counts as held: its limits, widened for rounding.
    pub(super) fn allowed(&self) -> RangeInclusive<f64> {
        let sizes = self.terms.iter().map(|(_, coefficient)| coefficient.abs());
        let smallest = sizes.clone().reduce(f64::min).unwrap_or(1.0);
        if self.terms.iter().all(|(_, coefficient)| coefficient.fract() == 0.0) {
            return (self.lower - TOLERANCE).ceil()..=(self.upper + TOLERANCE).floor();
        }
        let all_sizes: f64 = sizes.sum();
        let slack =
            |limit: f64| TOLERANCE * smallest + 4.0 * f64::EPSILON * (all_sizes + limit.abs());
        self.lower - slack(self.lower)..=self.upper + slack(self.upper)
    }

    /// By how much the values break the row, in units of its typical coefficient.
    pub(super) fn violation(&self, values: &[i64]) -> f64 {
        let activity = self.activity(values);
        if (self.lower..=self.upper).contains(&activity) {
            return 0.0;
        }
        let allowed = self.allowed();
        let miss = (allowed.start() - activity).max(activity - allowed.end()).max(0.0);
        miss / typical_size(&self.terms)
    }
}

/// The root mean square of some coefficients, or 1 if there are none.
pub(super) fn typical_size(terms: &[(usize, f64)]) -> f64 {
    let squares: f64 = terms.iter().map(|(_, coefficient)| coefficient * coefficient).sum();
    if squares > 0.0 { (squares / terms.len() as f64).sqrt() } else { 1.0 }
}
