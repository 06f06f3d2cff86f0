//! Dense associative memory, whose energy is a soft maximum of the overlaps.
//!
//! The terms of the energy fall so steeply that only the patterns nearest to the state matter.
//! The cache tracks those, and keeps one bound for all the others.

use std::cmp::Ordering;
use std::ops::Range;

use super::interaction::Interaction;
use crate::cue::Spins;
use crate::error::Result;
use crate::network::{Network, Signs};
use crate::patterns::Patterns;
use crate::state::{State, bit, set_bits};

/// The change in an overlap when one neuron flips.
const FLIP: i32 = 2;

/// Terms that together are below this share of a sum cannot change it in `f64`.
const NEGLIGIBLE: f64 = 1e-17;

/// Two sums this close, relative to their size, are a tie: some thousands of roundings.
const TIE_TOLERANCE: f64 = 1e-12;

/// An overlap below that of any state, and far enough from `i32::MIN` to subtract from.
const LOWEST_OVERLAP: i32 = -(1 << 30);

/// Patterns are tracked down to this much overlap, plus `√N`, below those that matter. The slack
/// makes it rare that all overlaps must be counted anew.
const TRACKING_SLACK: i32 = 8;

/// The most exponential terms that are computed ahead. They fit the first-level cache.
const MAX_TABULATED_TERMS: i32 = 1 << 12;

/// The overlaps tested together for a near pattern: a few SIMD registers of them.
const OVERLAPS_PER_TEST: usize = 32;

/// Counting all overlaps anew costs one flip for each this many bits of patterns, as measured.
const BITS_PER_FLIP: usize = 20_000;

/// The quick test of stability leaves out terms up to this share of the pattern's own. A larger
/// share would track fewer patterns, but leave more cases undecided.
const QUICK_TEST_ERROR: f64 = 1.0 / 8.0;

/// The memory of Krotov and Hopfield, and of Demircigil et al.
///
/// A neuron's field is half the energy that it saves by being high rather than low.
///
/// Of two states one bit apart, at most one is a strict minimum of any energy. So that such
/// patterns are both stable, the bit between them is [pinned](Network::pinned) while the known
/// neurons match either.
///
/// ```
/// use hop_core::{Dense, Interaction, Network, Patterns};
///
/// let patterns = Patterns::new(["1111".parse()?, "1110".parse()?, "0111".parse()?])?;
/// let dense = Dense::new(patterns, Interaction::DEFAULT)?;
/// assert!(dense.is_stable(&"1110".parse()?)?);
/// assert!(!dense.is_stable(&"1100".parse()?)?);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Dense {
    patterns: Patterns,
    interaction: Interaction,
    /// The share of the largest term below which the terms of all patterns together are negligible.
    negligible_term: f64,
    /// For the exponential, the term of each overlap that matters, from the reference down.
    tabulated_terms: Vec<f64>,
}

/// The patterns near enough to matter, and a bound on all the others.
#[derive(Debug, Clone)]
pub struct DenseCache {
    near: Vec<NearPattern>,
    /// The largest overlap.
    best: i32,
    /// No pattern outside `near` has a larger overlap. It is `None` if there is no such pattern.
    untracked_bound: Option<i32>,
    known_neurons: i32,
}

impl DenseCache {
    /// The largest overlap that one flip can reach. Terms are relative to its term.
    fn reference(&self) -> i32 {
        self.best + FLIP
    }

    /// The sum of the terms, if every overlap changed by this much.
    fn sum_after(&self, change: i32) -> f64 {
        self.near.iter().map(|near| near.term_after(change)).sum()
    }
}

#[derive(Debug, Clone)]
struct NearPattern {
    index: usize,
    overlap: i32,
    /// The pattern's terms, for overlaps from one flip below the present one to one flip above.
    terms: [f64; 5],
}

impl NearPattern {
    /// The term if the overlap changed by this much.
    fn term_after(&self, change: i32) -> f64 {
        self.terms[(FLIP + change) as usize]
    }
}

/// The sum of the terms with one neuron low, and with it high. Sums that tie are equal.
struct Sums {
    low: f64,
    high: f64,
}

fn is_tie(a: f64, b: f64) -> bool {
    (a - b).abs() <= TIE_TOLERANCE * b
}

impl Dense {
    /// Stores the patterns.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) for a β or a degree outside its range.
    pub fn new(patterns: Patterns, interaction: Interaction) -> Result<Self> {
        interaction.check()?;
        let negligible_term = NEGLIGIBLE / patterns.count() as f64;
        let mut dense = Self { patterns, interaction, negligible_term, tabulated_terms: vec![] };
        if let Interaction::Exponential { .. } = interaction {
            // An exponential term depends only on the distance from the reference.
            let deepest = FLIP - (dense.matters_from(0) - FLIP);
            let depths = 0..(deepest + 1).min(MAX_TABULATED_TERMS);
            dense.tabulated_terms = depths.map(|depth| interaction.term(-depth, 0)).collect();
        }
        Ok(dense)
    }

    /// The stored patterns.
    pub fn patterns(&self) -> &Patterns {
        &self.patterns
    }

    /// [`Network::is_stable`] for a stored pattern. Its nearest neighbours usually decide that.
    pub(crate) fn holds(&self, pattern: &State) -> Result<bool> {
        match self.quick_stability(pattern) {
            Some(is_stable) => Ok(is_stable),
            None => self.is_stable(pattern),
        }
    }

    fn quick_stability(&self, pattern: &State) -> Option<bool> {
        let spins = Spins::from(pattern.clone());
        let best = pattern.len() as i32;
        let error = QUICK_TEST_ERROR * self.interaction.term(best, best + FLIP);
        let error_per_pattern = error / self.patterns.count() as f64;
        let least_overlap = self.whole_overlap(error_per_pattern, best + FLIP) - FLIP;
        let cache = self.track(&self.patterns.dots_unchecked(&spins), &spins, least_overlap);

        let mut flipped_sums = self.flipped_sums(&cache, pattern, 0..pattern.len());
        for neuron in self.pinned(&cache, &spins) {
            flipped_sums[neuron] = 0.0;
        }
        let best_flipped_sum = flipped_sums.into_iter().fold(0.0, f64::max);
        let lead = cache.sum_after(0) - best_flipped_sum;
        (lead.abs() > error).then_some(lead > 0.0)
    }

    /// The overlap that has this term, without its fraction.
    fn whole_overlap(&self, term: f64, reference: i32) -> i32 {
        (self.interaction.overlap(term, reference) as i32).max(LOWEST_OVERLAP)
    }

    /// The least overlap that can change a field, when the largest is `best`.
    fn matters_from(&self, best: i32) -> i32 {
        // A flip may lower the best overlap and raise this one. The 1 allows for the lost fraction.
        self.whole_overlap(self.negligible_term, best - FLIP) - FLIP - 1
    }

    /// The least overlap that is tracked, when the largest is `best`.
    fn tracked_from(&self, best: i32) -> i32 {
        let slack = TRACKING_SLACK + (self.neurons() as i32).isqrt();
        (self.matters_from(best) - slack).min(best)
    }

    /// A cache of the patterns that have at least this overlap.
    fn track(&self, overlaps: &[i32], spins: &Spins, least_overlap: i32) -> DenseCache {
        let mut near = Vec::new();
        for (group, overlaps) in overlaps.chunks(OVERLAPS_PER_TEST).enumerate() {
            // Few patterns are near, and a test with no early exit compiles to SIMD.
            if !overlaps.iter().fold(false, |any, &overlap| any | (overlap >= least_overlap)) {
                continue;
            }
            for (index, &overlap) in (group * OVERLAPS_PER_TEST..).zip(overlaps) {
                if overlap >= least_overlap {
                    near.push(NearPattern { index, overlap, terms: [0.0; 5] });
                }
            }
        }
        let best = near.iter().map(|near| near.overlap).max();
        let mut cache = DenseCache {
            best: best.expect("the nearest pattern is always tracked"),
            untracked_bound: (near.len() < overlaps.len()).then_some(least_overlap - 1),
            known_neurons: spins.known().count_ones() as i32,
            near,
        };
        self.refresh_terms(&mut cache);
        cache
    }

    fn refresh_terms(&self, cache: &mut DenseCache) {
        let reference = cache.reference();
        let matters_from = self.matters_from(cache.best);
        for near in &mut cache.near {
            near.terms = if near.overlap < matters_from {
                [0.0; 5]
            } else {
                std::array::from_fn(|step| self.term(near.overlap - FLIP + step as i32, reference))
            };
        }
    }

    fn term(&self, overlap: i32, reference: i32) -> f64 {
        match self.tabulated_terms.get((reference - overlap) as usize) {
            Some(&term) => term,
            None => self.interaction.term(overlap, reference),
        }
    }

    /// A neuron's spin in a pattern.
    fn spin_in(&self, near: &NearPattern, neuron: usize) -> i32 {
        2 * i32::from(bit(self.patterns.row(near.index), neuron)) - 1
    }

    fn sums(&self, cache: &DenseCache, spins: &Spins, neuron: usize) -> Sums {
        let spin = i32::from(spins.get(neuron));
        let mut low = 0.0;
        let mut high = 0.0;
        for near in &cache.near {
            let stored_spin = self.spin_in(near, neuron);
            low += near.term_after(stored_spin * (-1 - spin));
            high += near.term_after(stored_spin * (1 - spin));
        }
        if is_tie(low, high) { Sums { low, high: low } } else { Sums { low, high } }
    }

    /// For each neuron of a range, the sum of the terms if it alone flipped. All must be known.
    ///
    /// A flip lowers every overlap, except with the patterns that differ from the state there. Near
    /// patterns differ in few bits, so only those bits are visited.
    fn flipped_sums(&self, cache: &DenseCache, state: &State, range: Range<usize>) -> Vec<f64> {
        let words = range.start / 64..range.end.div_ceil(64);
        let state_words = &state.words()[words.clone()];
        let mut sums = vec![cache.sum_after(-FLIP); 64 * words.len()];
        for near in cache.near.iter().filter(|near| near.term_after(FLIP) > 0.0) {
            let gain = near.term_after(FLIP) - near.term_after(-FLIP);
            let pattern_words = &self.patterns.row(near.index)[words.clone()];
            let differences = pattern_words.iter().zip(state_words).map(|(a, b)| a ^ b);
            for (difference, sums) in differences.zip(sums.chunks_exact_mut(64)) {
                for place in set_bits(difference) {
                    sums[place] += gain;
                }
            }
        }
        sums[range.start % 64..][..range.len()].to_vec()
    }

    fn survey_flips(&self, cache: &DenseCache, state: &State, range: Range<usize>) -> Signs {
        let present_sum = cache.sum_after(0);
        let flipped_sums = self.flipped_sums(cache, state, range.clone());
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

    /// With one pattern in reach, every field points to it, unless its terms are level enough to tie.
    fn survey_lone_pattern(&self, near: &NearPattern, range: Range<usize>) -> Option<Signs> {
        let level_from = near.term_after(0) * (1.0 - 2.0 * TIE_TOLERANCE);
        if near.term_after(-FLIP) >= level_from || near.term_after(-1) == 0.0 {
            return None;
        }
        let words = &self.patterns.row(near.index)[range.start / 64..range.end.div_ceil(64)];
        let start = range.start % 64;
        let end = start + range.len();
        let above = State::from_words(words.to_vec(), end).slice(start..end);
        Some(Signs { below: above.inverse(), above })
    }

    /// The first known neuron that differs from a pattern.
    fn first_difference(&self, near: &NearPattern, spins: &Spins) -> Option<usize> {
        let high = spins.state().words();
        let known = spins.known().words();
        self.patterns.row(near.index).iter().enumerate().find_map(|(word, pattern)| {
            let place = set_bits((pattern ^ high[word]) & known[word]).next()?;
            Some(64 * word + place)
        })
    }
}

impl Network for Dense {
    type Cache = DenseCache;

    fn neurons(&self) -> usize {
        self.patterns.neurons()
    }

    fn cache(&self, spins: &Spins) -> DenseCache {
        let overlaps = self.patterns.dots_unchecked(spins);
        let best = overlaps.iter().copied().max().expect("there is at least one pattern");
        self.track(&overlaps, spins, self.tracked_from(best))
    }

    fn field(&self, cache: &DenseCache, spins: &Spins, neuron: usize) -> f64 {
        let Sums { low, high } = self.sums(cache, spins, neuron);
        self.interaction.overlap_gained(low, high, cache.reference()) / 2.0
    }

    fn sign(&self, cache: &DenseCache, spins: &Spins, neuron: usize) -> Ordering {
        let Sums { low, high } = self.sums(cache, spins, neuron);
        high.total_cmp(&low)
    }

    fn pinned(&self, cache: &DenseCache, spins: &Spins) -> Vec<usize> {
        let matches_a_pattern = cache.best == cache.known_neurons;
        if !matches_a_pattern {
            return Vec::new();
        }
        let one_bit_away = cache.near.iter().filter(|near| near.overlap == cache.best - FLIP);
        let difference = |near| self.first_difference(near, spins).expect("one bit differs");
        one_bit_away.map(difference).collect()
    }

    fn shift(&self, cache: &mut DenseCache, spins: &Spins, neuron: usize, old: i8) {
        let change = i32::from(spins.get(neuron) - old);
        cache.known_neurons += i32::from(old == 0);
        let mut best = i32::MIN;
        for near in &mut cache.near {
            near.overlap += change * self.spin_in(near, neuron);
            best = best.max(near.overlap);
        }
        cache.best = best;
        if let Some(bound) = &mut cache.untracked_bound {
            *bound += change.abs();
            if *bound >= self.matters_from(best) {
                *cache = self.cache(spins);
                return;
            }
        }
        let tracked_from = self.tracked_from(best);
        for dropped in cache.near.extract_if(.., |near| near.overlap < tracked_from) {
            cache.untracked_bound = cache.untracked_bound.max(Some(dropped.overlap));
        }
        self.refresh_terms(cache);
    }

    fn energy(&self, cache: &DenseCache, _: &Spins) -> f64 {
        // Subtracting from zero never gives -0, as negating would.
        0.0 - self.interaction.overlap(cache.sum_after(0), cache.reference())
    }

    fn survey(&self, cache: &mut DenseCache, spins: &Spins, range: Range<usize>) -> Option<Signs> {
        if let [near] = cache.near.as_slice() {
            return self.survey_lone_pattern(near, range);
        }
        let all_known = cache.known_neurons as usize == self.neurons();
        all_known.then(|| self.survey_flips(cache, spins.state(), range))
    }

    fn rebuild_cost(&self) -> usize {
        self.patterns.count() * self.neurons() / BITS_PER_FLIP
    }
}
