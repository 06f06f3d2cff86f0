//! The covariance rule as a network, whose weights are never built.
//!
//! With `c_μ` neurons active both in the state and in pattern `μ`, and `K` active in the state, the
//! sum into neuron `i` is `Σ_μ (ξ_iμ - a)(c_μ - aK)`. Only `Σ_μ ξ_iμ c_μ` takes any work, and it is
//! a whole number.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::Level;
use ndarray::Array2;
use rayon::prelude::*;

use super::pairs::PairCounts;
use super::threshold::best_threshold;
use crate::bank::PatternBank;
use crate::check;
use crate::control::{Observer, TaskCounter};
use crate::cue::Spins;
use crate::error::Result;
use crate::estimates::Estimates;
use crate::kernels;
use crate::limits::check_matrix_size;
use crate::network::Network;
use crate::networks::ties::round_to_tie;
use crate::patterns::Patterns;
use crate::state::State;

/// A field below this is a tie. Fields are of the order of 1, so it is some thousands of roundings.
const TIE_TOLERANCE: f64 = 1e-12;

/// Counting through the list of an active neuron costs about this many bits of patterns an entry.
const BITS_PER_LIST_ENTRY: f64 = 150.0;

/// The roundings of `f32` that an estimate allows for, in each of its terms.
const ROUNDINGS: f64 = 8.0;

/// The most neurons whose pairs are counted for a batch. The counts then take 64 MB.
const MAX_PAIRED_NEURONS: usize = 1 << 13;

/// Counting the pairs of a pattern costs as much as it saves in this many neurons of all the cues,
/// for each pair.
const CUED_NEURONS_PER_PAIR: f64 = 25.0;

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
    /// They are counted by the first batch that gains from them.
    pairs: OnceLock<Option<PairCounts>>,
}

/// The counts of active neurons, and the fields that were last estimated.
#[derive(Debug, Clone)]
pub struct CovarianceCache {
    counts: Counts,
    /// The active neurons that the state shares with the patterns, summed over them.
    sum_of_shared: i64,
    active: i32,
    estimates: Estimates,
    has_flipped: bool,
}

#[derive(Debug, Clone)]
enum Counts {
    /// For each pattern, the active neurons that it shares with the state.
    ByPattern(Vec<i32>),
    /// For each neuron, the sum of those over its patterns, without its own part.
    ByNeuron(Vec<i32>),
}

/// What a neuron's field is made of: multiples of its whole-number sum and of the length of its list.
struct Mix {
    of_sum: f64,
    of_length: f64,
    constant: f64,
    /// One more multiple of the length, if the neuron is active.
    of_own_length: f64,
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
        let pairs = OnceLock::new();
        let mut network =
            Self { bank, activity, theta: 0.0, unit, lists, list_starts, list_lengths, pairs };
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

    fn pairs(&self) -> Option<&PairCounts> {
        self.pairs.get()?.as_ref()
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

impl Network for Covariance {
    type Cache = CovarianceCache;

    fn neurons(&self) -> usize {
        self.bank.patterns().neurons()
    }

    fn cache(&self, spins: &Spins) -> CovarianceCache {
        let state = spins.state();
        CovarianceCache {
            counts: match self.pairs() {
                Some(pairs) => Counts::ByNeuron(pairs.sums(state)),
                None => Counts::ByPattern(self.count_shared(state)),
            },
            sum_of_shared: state.ones().map(|neuron| self.list(neuron).len() as i64).sum(),
            active: spins.state().count_ones() as i32,
            estimates: Estimates::default(),
            has_flipped: false,
        }
    }

    #[inline]
    fn field(&self, cache: &CovarianceCache, spins: &Spins, neuron: usize) -> f64 {
        let list = self.list(neuron);
        let is_active = spins.state().get(neuron);
        let shared: i64 = match &cache.counts {
            Counts::ByPattern(shared) => {
                list.iter().map(|&pattern| i64::from(shared[pattern as usize])).sum()
            }
            Counts::ByNeuron(sums) => {
                i64::from(sums[neuron]) + i64::from(is_active) * list.len() as i64
            }
        };
        let expected = self.activity * f64::from(cache.active) * list.len() as f64;
        let mut field = self.unit * (shared as f64 - expected + self.common_sum(cache));
        if is_active {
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
        match &mut cache.counts {
            Counts::ByPattern(shared) => {
                list.iter().for_each(|&pattern| shared[pattern as usize] += change);
            }
            Counts::ByNeuron(sums) => {
                self.pairs().expect("these sums came from the pairs").shift(sums, neuron, change);
            }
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
        let squares: f64 = self.count_shared(spins.state()).iter().map(square).sum();
        let diagonal: f64 = spins.state().ones().map(|neuron| self.own_weight(neuron)).sum();
        // Subtracting from zero never gives -0, as negating would.
        0.0 - ((self.unit * squares - diagonal) / 2.0 - self.theta * active)
    }

    fn estimate(&self, cache: &mut CovarianceCache, spins: &Spins, range: Range<usize>) {
        if !cache.has_flipped && cache.estimates.covers(&range) {
            return;
        }
        cache.has_flipped = false;
        let expected = self.activity * f64::from(cache.active);
        let count = self.bank.count() as f64;
        let common = self.unit * self.common_sum(cache) - self.theta;
        let estimates = &mut cache.estimates;
        let mix = match &cache.counts {
            Counts::ByPattern(shared) => {
                // Small coefficients are quicker, so the whole part of `aK` is taken out of them.
                let whole = expected.round();
                let excesses: Vec<i32> = shared.iter().map(|&count| count - whole as i32).collect();
                self.bank.combine(&excesses, range, estimates);
                // The bank sums over ±1, which counts each pattern of a list twice and takes all away once.
                Mix {
                    of_sum: self.unit / 2.0,
                    of_length: self.unit * (whole - expected),
                    constant: common
                        + self.unit * (cache.sum_of_shared as f64 - whole * count) / 2.0,
                    of_own_length: 0.0,
                }
            }
            Counts::ByNeuron(sums) => {
                estimates.fill_with(sums.iter().map(|&sum| sum as f32));
                let of_length = -self.unit * expected;
                Mix { of_sum: self.unit, of_length, constant: common, of_own_length: self.unit }
            }
        };

        let covered = estimates.neurons.clone();
        let lengths = self.list_lengths[covered.start / 64..].as_flattened();
        let fields = &mut estimates.tiles.as_flattened_mut()[..covered.len()];
        let factors = [mix.of_sum, mix.of_length, mix.constant].map(|factor| factor as f32);
        kernels::mix(Level::new(), fields, lengths, factors);
        for offset in spins.state().slice(covered.clone()).ones() {
            let own_part = mix.of_own_length * f64::from(lengths[offset]);
            fields[offset] += (own_part - self.own_weight(covered.start + offset)) as f32;
        }

        // No sum is larger than that of all the shared neurons, with `aK` more for each pattern.
        let largest_sum = cache.sum_of_shared as f64 + (expected + 2.0) * count;
        let largest_term = self.unit * largest_sum + mix.constant.abs();
        let rounding = ROUNDINGS * f64::from(f32::EPSILON) * largest_term + TIE_TOLERANCE;
        estimates.error = (self.unit * f64::from(estimates.error) + rounding) as f32;
    }

    /// The rows of the active neurons are read in place of all the patterns, if they are fewer.
    fn prepare_batch(&self, cues: usize, _: Observer<'_>) -> Result<()> {
        let active = self.activity * self.neurons() as f64;
        let pays = 2.0 * active < self.bank.count() as f64
            && (cues * self.neurons()) as f64 > CUED_NEURONS_PER_PAIR * active * active;
        if pays && self.neurons() <= MAX_PAIRED_NEURONS && self.pairs.get().is_none() {
            // They are counted outside the lock, since waiting for one can deadlock a pool of threads.
            let pairs = PairCounts::new(self.bank.patterns(), |neuron| self.list(neuron));
            self.pairs.get_or_init(|| pairs);
        }
        Ok(())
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
