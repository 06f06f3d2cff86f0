//! The terms of a dense memory's energy, and which of them matter.

use super::interaction::Interaction;

/// The change in an overlap when one neuron flips.
pub(super) const FLIP: i32 = 2;

/// Two sums this close, relative to their size, are a tie: some thousands of roundings.
pub(super) const TIE_TOLERANCE: f64 = 1e-12;

/// Terms that together are below this share of a sum cannot change it in `f64`.
const NEGLIGIBLE: f64 = 1e-17;

/// An overlap below that of any state, and far enough from `i32::MIN` to subtract from.
const LOWEST_OVERLAP: i32 = -(1 << 29);

/// The most exponential terms that are computed ahead. They fit the first-level cache.
const MAX_TABULATED_TERMS: i32 = 1 << 12;

/// An interaction, for a given number of patterns.
#[derive(Debug, Clone)]
pub(super) struct Terms {
    pub(super) interaction: Interaction,
    /// The overlap at which the terms of all patterns together are negligible, for a reference of 1.
    negligible_overlap: f64,
    /// For the exponential, the term of each overlap that matters, from the reference down.
    tabulated: Vec<f64>,
}

impl Terms {
    pub(super) fn new(interaction: Interaction, patterns: usize) -> Self {
        let negligible_overlap = interaction.overlap(NEGLIGIBLE / patterns as f64, 1);
        let mut terms = Self { interaction, negligible_overlap, tabulated: Vec::new() };
        if let Interaction::Exponential { .. } = interaction {
            // An exponential term depends only on the distance from the reference.
            let deepest = FLIP - (terms.matters_from(0) - FLIP);
            let depths = 0..(deepest + 1).min(MAX_TABULATED_TERMS);
            terms.tabulated = depths.map(|depth| interaction.term(-depth, 0)).collect();
        }
        terms
    }

    /// The least overlap that can change a field, when the largest is `best`.
    pub(super) fn matters_from(&self, best: i32) -> i32 {
        // A flip may lower the best overlap and raise this one.
        let reference = best - FLIP;
        let negligible = match self.interaction {
            Interaction::Exponential { .. } => f64::from(reference - 1) + self.negligible_overlap,
            Interaction::Power { .. } => f64::from(reference.max(0)) * self.negligible_overlap,
        };
        // The 1 allows for the lost fraction.
        (negligible as i32).max(LOWEST_OVERLAP) - FLIP - 1
    }

    /// `F(overlap) / F(reference)`.
    pub(super) fn term(&self, overlap: i32, reference: i32) -> f64 {
        match self.tabulated.get((reference - overlap) as usize) {
            Some(&term) => term,
            None => self.interaction.term(overlap, reference),
        }
    }

    /// The energy that goes with a sum of terms.
    pub(super) fn energy(&self, sum: f64, reference: i32) -> f64 {
        // Subtracting from zero never gives -0, as negating would.
        0.0 - self.interaction.overlap(sum, reference)
    }
}

/// The sum of the terms with one neuron low, and with it high. Sums that tie are equal.
pub(super) struct Sums {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Sums {
    pub(super) fn new(low: f64, high: f64) -> Self {
        Self { low, high: if is_tie(low, high) { low } else { high } }
    }
}

pub(super) fn is_tie(a: f64, b: f64) -> bool {
    (a - b).abs() <= TIE_TOLERANCE * b
}
