//! The covariance rule for sparse patterns, whose weights are never built.
//!
//! With `c_μ` neurons active both in the state and in pattern `μ`, and `K` active in the state, the
//! sum into neuron `i` is `Σ_μ (ξ_iμ - a)(c_μ - aK)`. Only `Σ_μ ξ_iμ c_μ` takes any work, and it is
//! a whole number.

use std::cmp::Ordering;
use std::ops::Range;

use fearless_simd::Level;
use ndarray::Array2;
use rayon::prelude::*;

use super::ties::round_to_tie;
use crate::bank::PatternBank;
use crate::check;
use crate::control::{Observer, TaskCounter};
use crate::cue::Spins;
use crate::error::Result;
use crate::estimates::Estimates;
use crate::kernels;
use crate::limits::check_matrix_size;
use crate::network::Network;
use crate::patterns::Patterns;
use crate::state::State;

/// A field below this is a tie. Fields are of the order of 1, so it is some thousands of roundings.
const TIE_TOLERANCE: f64 = 1e-12;

/// Counting through the list of an active neuron costs about this many bits of patterns an entry.
const BITS_PER_LIST_ENTRY: f64 = 150.0;

/// The roundings of `f32` that an estimate allows for, in each of its terms.
const ROUNDINGS: f64 = 8.0;

/// The rule of Tsodyks and Feigel'man, for neurons that are 0 or 1:
/// `W = Σ (ξ - a)(ξ - a)ᵀ / (a (1 - a) N)` with a zero diagonal, where `a` is the patterns' activity.
///
/// ```
/// use hop_core::{Covariance, Network, Patterns, Random, unobserved};
///
/// let patterns = Patterns::random_sparse(100, 400, 0.05, &mut Random::new(0))?;
/// let network = Covariance::new(patterns.clone(), None, &unobserved)?;
/// assert!((0.4..0.7).contains(&network.theta()));
/// assert!(network.is_stable(&patterns.get(0).unwrap())?);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Covariance {
    bank: PatternBank,
    activity: f64,
    theta: f64,
    /// `1 / (a (1 - a) N)`.
    unit: f64,
    /// For each neuron in turn, the patterns in which it is active.
    lists: Vec<u32>,
    /// Where each neuron's list starts, and where the last one ends.
    list_starts: Vec<usize>,
    /// The length of each list, in tiles of 64 neurons.
    list_lengths: Vec<[f32; 64]>,
}

/// The counts of active neurons, and the fields that were last estimated.
#[derive(Debug, Clone)]
pub struct CovarianceCache {
    /// For each pattern, the active neurons that it shares with the state.
    shared: Vec<i32>,
    sum_of_shared: i64,
    active: i32,
    estimates: Estimates,
    has_flipped: bool,
}

impl Covariance {
    /// Stores the patterns. With no threshold, it takes the one at which most of them are stable.
    ///
    /// # Errors
    /// If the neurons are all active or all silent, or the threshold is not finite, and
    /// [`Error::Interrupted`](crate::Error::Interrupted) if the observer breaks.
    pub fn new(patterns: Patterns, theta: Option<f64>, observer: Observer<'_>) -> Result<Self> {
        check::finite("theta", theta)?;
        check::at_most("patterns", patterns.count(), u32::MAX as usize)?;
        let activity = patterns.activity();
        let is_mixed = activity > 0.0 && activity < 1.0;
        check::in_range("the patterns' activity", activity, "above 0 and below 1", is_mixed)?;

        let neurons = patterns.neurons();
        let bank = PatternBank::new(patterns);
        let mut lists = Vec::new();
        let mut list_starts = vec![0];
        let mut list_lengths = vec![[0.0; 64]; neurons.div_ceil(64)];
        for neuron in 0..neurons {
            let words = (0..bank.count().div_ceil(64)).map(|word| bank.column_word(neuron, word));
            let column = State::from_words(words.collect(), bank.count());
            lists.extend(column.ones().map(|pattern| pattern as u32));
            list_starts.push(lists.len());
            list_lengths.as_flattened_mut()[neuron] = column.count_ones() as f32;
        }
        let unit = 1.0 / (activity * (1.0 - activity) * neurons as f64);
        let mut network =
            Self { bank, activity, theta: 0.0, unit, lists, list_starts, list_lengths };
        network.theta = match theta {
            Some(theta) => theta,
            None => best_threshold(network.stable_ranges(observer)?),
        };
        Ok(network)
    }

    /// The threshold θ of every neuron.
    pub fn theta(&self) -> f64 {
        self.theta
    }

    /// Builds the matrix.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) if there are too many neurons for a matrix.
    pub fn weights(&self) -> Result<Array2<f64>> {
        check_matrix_size(self.neurons())?;
        let count = self.bank.count() as f64;
        let activity = self.activity;
        let lengths = self.list_lengths.as_flattened();
        let mut weights = self.bank.outer_products(&self.bank);
        for ((row, column), weight) in weights.indexed_iter_mut() {
            let either = f64::from(lengths[row]) + f64::from(lengths[column]);
            let both = (*weight - count + 2.0 * either) / 4.0;
            *weight = self.unit * (both - activity * either + activity * activity * count);
        }
        weights.diag_mut().fill(0.0);
        Ok(weights)
    }

    /// The weight that a neuron would have onto itself, if the diagonal were kept.
    pub fn own_weight(&self, neuron: usize) -> f64 {
        let activity = self.activity;
        let length = self.list(neuron).len() as f64;
        self.unit * (length * (1.0 - 2.0 * activity) + activity.powi(2) * self.bank.count() as f64)
    }

    /// The patterns in which a neuron is active.
    #[inline(always)]
    fn list(&self, neuron: usize) -> &[u32] {
        &self.lists[self.list_starts[neuron]..self.list_starts[neuron + 1]]
    }

    /// The part of every neuron's sum that does not depend on its patterns: `-a Σ_μ (c_μ - aK)`.
    #[inline(always)]
    fn common_sum(&self, cache: &CovarianceCache) -> f64 {
        let expected = self.activity * f64::from(cache.active) * self.bank.count() as f64;
        self.activity * (expected - cache.sum_of_shared as f64)
    }

    fn count_shared(&self, state: &State) -> Vec<i32> {
        let listed_share = self.activity * state.count_ones() as f64 / state.len() as f64;
        if BITS_PER_LIST_ENTRY * listed_share > 1.0 {
            return self.bank.patterns().shared_ones(state).expect("the state fits the network");
        }
        let mut shared = vec![0; self.bank.count()];
        for neuron in state.ones() {
            for &pattern in self.list(neuron) {
                shared[pattern as usize] += 1;
            }
        }
        shared
    }

    /// For each pattern, the thresholds at which it is stable. The threshold must be 0 so far.
    fn stable_ranges(&self, observer: Observer<'_>) -> Result<Vec<Range<f64>>> {
        let counter = TaskCounter::new(self.bank.count(), observer);
        let range_of = |pattern: State| {
            let spins = Spins::from(pattern);
            let mut cache = self.cache(&spins);
            self.estimate(&mut cache, &spins, 0..self.neurons());
            // A pattern with no silent or no active neuron gets the range of a lone pattern.
            let mut highest_silent = None;
            let mut lowest_active = None;
            for (&sum, active) in
                cache.estimates.tiles.as_flattened().iter().zip(spins.state().iter())
            {
                if active {
                    lowest_active = Some(sum.min(lowest_active.unwrap_or(sum)));
                } else {
                    highest_silent = Some(sum.max(highest_silent.unwrap_or(sum)));
                }
            }
            counter.finish_task()?;
            let start = highest_silent.map_or(-self.activity, f64::from);
            Ok(start..lowest_active.map_or(1.0 - self.activity, f64::from))
        };
        self.bank.patterns().par_iter().map(range_of).collect()
    }
}

/// The middle of the stretch that most ranges cover. If that is under half of them, the memory is
/// overloaded and those few say little, so it is the median of the ranges' middles.
fn best_threshold(ranges: Vec<Range<f64>>) -> f64 {
    struct Edge {
        threshold: f64,
        gain: isize,
    }
    let mut edges = Vec::new();
    for range in ranges.iter().filter(|range| !range.is_empty()) {
        edges.push(Edge { threshold: range.start, gain: 1 });
        edges.push(Edge { threshold: range.end, gain: -1 });
    }
    edges.sort_by(|a, b| a.threshold.total_cmp(&b.threshold).then(a.gain.cmp(&b.gain)));

    let mut middles: Vec<f64> =
        ranges.iter().map(|range| range.start.midpoint(range.end)).collect();
    let mut best = *middles.select_nth_unstable_by(ranges.len() / 2, f64::total_cmp).1;
    let mut most_stable = (ranges.len() as isize - 1) / 2;
    let mut stable = 0;
    for [edge, next] in edges.array_windows() {
        stable += edge.gain;
        if stable > most_stable {
            most_stable = stable;
            best = edge.threshold.midpoint(next.threshold);
        }
    }
    best
}

impl Network for Covariance {
    type Cache = CovarianceCache;

    fn neurons(&self) -> usize {
        self.bank.patterns().neurons()
    }

    fn cache(&self, spins: &Spins) -> CovarianceCache {
        let shared = self.count_shared(spins.state());
        CovarianceCache {
            sum_of_shared: shared.iter().map(|&count| i64::from(count)).sum(),
            shared,
            active: spins.state().count_ones() as i32,
            estimates: Estimates::default(),
            has_flipped: false,
        }
    }

    #[inline]
    fn field(&self, cache: &CovarianceCache, spins: &Spins, neuron: usize) -> f64 {
        let list = self.list(neuron);
        let shared: i64 =
            list.iter().map(|&pattern| i64::from(cache.shared[pattern as usize])).sum();
        let expected = self.activity * f64::from(cache.active) * list.len() as f64;
        let mut field = self.unit * (shared as f64 - expected + self.common_sum(cache));
        if spins.state().get(neuron) {
            field -= self.own_weight(neuron);
        }
        round_to_tie(field - self.theta, TIE_TOLERANCE)
    }

    #[inline(always)]
    fn sign(&self, cache: &CovarianceCache, spins: &Spins, neuron: usize) -> Ordering {
        if let Some(sign) = cache.estimates.compare(neuron, 0.0) {
            return sign;
        }
        self.field(cache, spins, neuron).total_cmp(&0.0)
    }

    fn shift(&self, cache: &mut CovarianceCache, spins: &Spins, neuron: usize, old: i8) {
        let change = i32::from(spins.state().get(neuron)) - i32::from(old > 0);
        if change == 0 {
            return;
        }
        let list = self.list(neuron);
        for &pattern in list {
            cache.shared[pattern as usize] += change;
        }
        cache.sum_of_shared += i64::from(change) * list.len() as i64;
        cache.active += change;
        cache.has_flipped = true;

        let activity = self.activity;
        let silent = (self.bank.count() - list.len()) as f64;
        let deviations = list.len() as f64 * (1.0 - activity) + silent * activity;
        let largest_weight = self.unit * deviations * activity.max(1.0 - activity);
        cache.estimates.widen(largest_weight as f32);
    }

    fn energy(&self, cache: &CovarianceCache, spins: &Spins) -> f64 {
        let active = f64::from(cache.active);
        let square = |&shared: &i32| (f64::from(shared) - self.activity * active).powi(2);
        let squares: f64 = cache.shared.iter().map(square).sum();
        let diagonal: f64 = spins.state().ones().map(|neuron| self.own_weight(neuron)).sum();
        // Subtracting from zero never gives -0, as negating would.
        0.0 - ((self.unit * squares - diagonal) / 2.0 - self.theta * active)
    }

    fn estimate(&self, cache: &mut CovarianceCache, spins: &Spins, range: Range<usize>) {
        if !cache.has_flipped && cache.estimates.covers(&range) {
            return;
        }
        cache.has_flipped = false;
        // Small coefficients are quicker, so the whole part of `aK` is taken out of them.
        let expected = self.activity * f64::from(cache.active);
        let whole = expected.round();
        let excesses: Vec<i32> = cache.shared.iter().map(|&count| count - whole as i32).collect();
        let count = self.bank.count() as f64;
        let sum_of_excesses = cache.sum_of_shared as f64 - whole * count;
        let constant = self.unit * (sum_of_excesses / 2.0 + self.common_sum(cache)) - self.theta;

        // The bank sums over ±1, which counts each pattern of a list twice and takes all away once.
        let estimates = &mut cache.estimates;
        self.bank.combine(&excesses, range, estimates);
        let covered = estimates.neurons.clone();
        let lengths = self.list_lengths[covered.start / 64..].as_flattened();
        let fields = &mut estimates.tiles.as_flattened_mut()[..covered.len()];
        let factors = [self.unit / 2.0, self.unit * (whole - expected), constant];
        kernels::mix(Level::new(), fields, lengths, factors.map(|factor| factor as f32));
        for offset in spins.state().slice(covered.clone()).ones() {
            fields[offset] -= self.own_weight(covered.start + offset) as f32;
        }

        let sizes: i64 = excesses.iter().map(|&excess| i64::from(excess.abs())).sum();
        let largest_term = self.unit * (sizes as f64 + 2.0 * count) + constant.abs();
        let rounding = ROUNDINGS * f64::from(f32::EPSILON) * largest_term + TIE_TOLERANCE;
        estimates.error = (self.unit * f64::from(estimates.error) + rounding) as f32;
    }

    #[inline(always)]
    fn estimates<'a>(&self, cache: &'a CovarianceCache, _: usize) -> Option<&'a Estimates> {
        Some(&cache.estimates)
    }

    /// Counting anew visits the list of each active neuron, as a flip does for one.
    fn rebuild_cost(&self) -> usize {
        (self.activity.min(BITS_PER_LIST_ENTRY.sqrt().recip()) * self.neurons() as f64) as usize
    }

    fn thermal_gain(&self) -> f64 {
        1.0
    }
}
