//! Dense memory as a network, and the choice of which patterns to follow.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::OnceLock;

use super::crowd::{Crowd, MAX_CROWD_NEURONS};
use super::interaction::{FLIP, Interaction};
use super::near::Near;
use super::stability;
use super::terms::{Sums, TIE_TOLERANCE, Terms};
use crate::columns::Columns;
use crate::control::Observer;
use crate::cue::Spins;
use crate::error::Result;
use crate::estimates::Signs;
use crate::kernels::{LaneBits, ROWS_TOGETHER};
use crate::landscape::Landscape;
use crate::network::Network;
use crate::patterns::Patterns;
use crate::sieve::{MAX_SIEVED_NEURONS, Match, Sieve};
use crate::state::set_bits;

/// Patterns are tracked down to this much overlap below those that matter, and `√N` more if they
/// are few. The slack makes it rare that all overlaps must be counted anew.
const TRACKING_SLACK: i32 = 6;

/// Tracking one near pattern costs about as much as following this many in SIMD lanes.
const LANES_PER_NEAR_PATTERN: usize = 32;

/// So many near patterns are always tracked one by one, since lanes have a fixed cost too.
const FEW_PATTERNS: usize = 16;

/// The overlaps tested together for a near pattern: a few SIMD registers of them.
const OVERLAPS_PER_TEST: usize = 32;

/// Counting all overlaps anew costs one flip for each this many bits of patterns, as measured.
const BITS_PER_FLIP: usize = 20_000;

/// With fewer patterns than this, the tables of a sieve cost more than they save.
const PATTERNS_FOR_SIEVE: usize = 512;

/// With fewer states than this, a sieve is slower than a plain count for each.
const STATES_FOR_SIEVE: usize = 3;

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
    terms: Terms,
    /// How far below the overlaps that matter patterns are tracked.
    slack: i32,
    // Each of these copies of the patterns is made when it is first needed.
    columns: OnceLock<Columns>,
    sieve: OnceLock<Sieve>,
}

/// The overlaps of the patterns that matter.
#[derive(Debug, Clone)]
pub struct DenseCache {
    overlaps: Overlaps,
    known_neurons: i32,
}

#[derive(Debug, Clone)]
enum Overlaps {
    Near(Near),
    Crowd(Crowd),
}

impl DenseCache {
    fn new(overlaps: Overlaps, spins: &Spins) -> Self {
        Self { overlaps, known_neurons: spins.known().count_ones() as i32 }
    }

    /// The largest overlap.
    fn best(&self) -> i32 {
        match &self.overlaps {
            Overlaps::Near(near) => near.best,
            Overlaps::Crowd(crowd) => crowd.best,
        }
    }

    /// The largest overlap that one flip can reach. Terms are relative to its term.
    fn reference(&self) -> i32 {
        self.best() + FLIP
    }
}

impl Dense {
    /// Stores the patterns.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) for a β or a degree outside its range.
    pub fn new(patterns: Patterns, interaction: Interaction) -> Result<Self> {
        interaction.check()?;
        Ok(Self {
            terms: Terms::new(interaction, patterns.count(), patterns.neurons()),
            slack: TRACKING_SLACK + (patterns.neurons() as i32).isqrt(),
            patterns,
            columns: OnceLock::new(),
            sieve: OnceLock::new(),
        })
    }

    /// The stored patterns.
    pub fn patterns(&self) -> &Patterns {
        &self.patterns
    }

    /// For each pattern, whether it is a fixed point.
    ///
    /// # Errors
    /// [`Error::Interrupted`](crate::Error::Interrupted) if the observer breaks.
    pub fn stable(&self, observer: Observer<'_>) -> Result<Vec<bool>> {
        stability::stable(self, &self.patterns, self.terms.interaction, observer)
    }

    fn column(&self, neuron: usize) -> &[LaneBits] {
        self.columns.get_or_init(|| Columns::new(&self.patterns)).column(neuron)
    }

    /// The least overlap that is tracked with this slack, when the largest is `best`.
    fn tracked_from(&self, best: i32, slack: i32) -> i32 {
        (self.terms.matters_from(best) - slack).min(best - FLIP)
    }

    /// The most patterns that are tracked one by one.
    fn most_tracked(&self) -> usize {
        if self.neurons() > MAX_CROWD_NEURONS {
            return usize::MAX;
        }
        FEW_PATTERNS + self.patterns.count() / LANES_PER_NEAR_PATTERN
    }

    /// Tracks these patterns, which are all that are within this slack.
    fn track(&self, matches: Vec<Match>, slack: i32) -> Overlaps {
        let best = matches.iter().map(|found| found.overlap).max();
        let least = self.tracked_from(best.expect("the nearest pattern is tracked"), slack);
        let untracked_bound = (matches.len() < self.patterns.count()).then_some(least - 1);
        Overlaps::Near(Near::new(&self.terms, matches, untracked_bound))
    }

    /// Whether a batch gains from a sieve. It cannot if typical patterns matter even at a stored one.
    fn has_use_for_sieve(&self) -> bool {
        let neurons = self.neurons();
        let is_selective = self.tracked_from(neurons as i32, self.slack) > (neurons as i32).isqrt();
        is_selective && neurons <= MAX_SIEVED_NEURONS && self.patterns.count() >= PATTERNS_FOR_SIEVE
    }

    /// For each of a few states, the patterns that are tracked, unless they are too many.
    fn sieved(&self, batch: &[&Spins]) -> Vec<Option<Vec<Match>>> {
        let sieve = self.sieve.get_or_init(|| Sieve::new(&self.patterns));
        let least_overlap = |best| self.tracked_from(best, self.slack);
        sieve.nearest(&self.patterns, batch, least_overlap, self.most_tracked())
    }

    /// For each of up to [`Network::batch_size`] states, at least all the patterns that matter.
    pub(super) fn near_patterns(&self, batch: &[&Spins]) -> Vec<Vec<Match>> {
        let count_all = |spins: &Spins| {
            let overlaps = self.patterns.dots_unchecked(spins);
            let best = overlaps.iter().copied().max().expect("there is at least one pattern");
            let matches = matches_from(&overlaps, self.tracked_from(best, 0), usize::MAX);
            matches.expect("the list has no limit")
        };
        if batch.len() < STATES_FOR_SIEVE || !self.has_use_for_sieve() {
            return batch.iter().map(|spins| count_all(spins)).collect();
        }
        let found = self.sieved(batch).into_iter().zip(batch);
        found.map(|(matches, spins)| matches.unwrap_or_else(|| count_all(spins))).collect()
    }

    pub(super) fn terms(&self) -> &Terms {
        &self.terms
    }

    fn sieved_caches(&self, batch: &[&Spins]) -> Vec<DenseCache> {
        let found = self.sieved(batch);
        let cache = |(matches, spins): (Option<Vec<Match>>, &&Spins)| match matches {
            Some(matches) => DenseCache::new(self.track(matches, self.slack), spins),
            None => self.cache(spins),
        };
        found.into_iter().zip(batch).map(cache).collect()
    }

    #[inline]
    fn sums(&self, cache: &DenseCache, spins: &Spins, neuron: usize) -> Sums {
        let spin = spins.get(neuron).into();
        match &cache.overlaps {
            Overlaps::Near(near) => near.sums(&self.patterns, neuron, spin),
            Overlaps::Crowd(crowd) => crowd.sums(&self.terms, self.column(neuron), spin),
        }
    }

    /// The first known neuron that differs from a pattern.
    fn first_difference(&self, index: usize, spins: &Spins) -> Option<usize> {
        let high = spins.state().words();
        let known = spins.known().words();
        self.patterns.row(index).iter().enumerate().find_map(|(word, pattern)| {
            let place = set_bits((pattern ^ high[word]) & known[word]).next()?;
            Some(64 * word + place)
        })
    }
}

/// The patterns that have at least this overlap, unless there are more than `most`.
fn matches_from(overlaps: &[i32], least: i32, most: usize) -> Option<Vec<Match>> {
    let mut matches = Vec::new();
    for (group, overlaps) in overlaps.chunks(OVERLAPS_PER_TEST).enumerate() {
        // Few patterns are near, and a test with no early exit compiles to SIMD.
        if !overlaps.iter().fold(false, |any, &overlap| any | (overlap >= least)) {
            continue;
        }
        for (index, &overlap) in (group * OVERLAPS_PER_TEST..).zip(overlaps) {
            if overlap >= least {
                matches.push(Match { index, overlap });
            }
        }
        if matches.len() > most {
            return None;
        }
    }
    Some(matches)
}

impl Network for Dense {
    type Cache = DenseCache;

    fn neurons(&self) -> usize {
        self.patterns.neurons()
    }

    fn cache(&self, spins: &Spins) -> DenseCache {
        let overlaps = self.patterns.dots_unchecked(spins);
        let best = overlaps.iter().copied().max().expect("there is at least one pattern");
        for slack in [self.slack, TRACKING_SLACK] {
            let least = self.tracked_from(best, slack);
            if let Some(matches) = matches_from(&overlaps, least, self.most_tracked()) {
                return DenseCache::new(self.track(matches, slack), spins);
            }
        }
        DenseCache::new(Overlaps::Crowd(Crowd::new(&self.terms, &overlaps, best)), spins)
    }

    fn batch_size(&self) -> usize {
        if self.has_use_for_sieve() { ROWS_TOGETHER } else { 1 }
    }

    fn caches(&self, batch: &[&Spins]) -> Vec<DenseCache> {
        let mut caches = Vec::with_capacity(batch.len());
        for group in batch.chunks(ROWS_TOGETHER) {
            if group.len() >= STATES_FOR_SIEVE && self.has_use_for_sieve() {
                caches.extend(self.sieved_caches(group));
            } else {
                caches.extend(group.iter().map(|spins| self.cache(spins)));
            }
        }
        caches
    }

    fn field(&self, cache: &DenseCache, spins: &Spins, neuron: usize) -> f64 {
        let Sums { low, high } = self.sums(cache, spins, neuron);
        self.terms.interaction.overlap_gained(low, high, cache.reference()) / 2.0
    }

    #[inline]
    fn sign(&self, cache: &DenseCache, spins: &Spins, neuron: usize) -> Ordering {
        if let Overlaps::Crowd(crowd) = &cache.overlaps
            && let Some(sign) = crowd.sure_sign(self.column(neuron), spins.get(neuron).into())
        {
            return sign;
        }
        let Sums { low, high } = self.sums(cache, spins, neuron);
        high.total_cmp(&low)
    }

    fn pinned(&self, cache: &DenseCache, spins: &Spins) -> Vec<usize> {
        let matches_a_pattern = cache.best() == cache.known_neurons;
        if !matches_a_pattern {
            return Vec::new();
        }
        let one_bit_away = match &cache.overlaps {
            Overlaps::Near(near) => near.with_overlap(near.best - FLIP),
            Overlaps::Crowd(crowd) => crowd.with_overlap(crowd.best - FLIP),
        };
        let difference = |index| self.first_difference(index, spins).expect("one bit differs");
        one_bit_away.into_iter().map(difference).collect()
    }

    fn shift(&self, cache: &mut DenseCache, spins: &Spins, neuron: usize, old: i8) {
        let change = i32::from(spins.get(neuron) - old);
        cache.known_neurons += i32::from(old == 0);
        match &mut cache.overlaps {
            Overlaps::Near(near) => {
                if !near.shift(&self.patterns, &self.terms, neuron, change, self.slack) {
                    *cache = self.cache(spins);
                }
            }
            Overlaps::Crowd(crowd) => crowd.shift(&self.terms, self.column(neuron), change),
        }
    }

    fn energy(&self, cache: &DenseCache, _: &Spins) -> f64 {
        let sum = match &cache.overlaps {
            Overlaps::Near(near) => near.sum_after(0),
            Overlaps::Crowd(crowd) => crowd.sum(&self.terms),
        };
        self.terms.energy(sum, cache.reference())
    }

    fn survey(&self, cache: &mut DenseCache, spins: &Spins, range: Range<usize>) -> Option<Signs> {
        let Overlaps::Near(near) = &cache.overlaps else { return None };
        let all_known = cache.known_neurons as usize == self.neurons();
        near.survey(&self.patterns, spins, range, all_known)
    }

    /// Under the exponential, a lone pattern keeps its lead with every step towards it.
    fn foregone_signs(&self, cache: &DenseCache, range: Range<usize>) -> Option<Signs> {
        match (&cache.overlaps, self.terms.interaction) {
            (Overlaps::Near(near), Interaction::Exponential { .. }) => {
                near.lone_signs(&self.patterns, range)
            }
            _ => None,
        }
    }

    fn follow_foregone(&self, cache: &mut DenseCache, spins: &Spins) {
        cache.known_neurons = spins.known().count_ones() as i32;
        match &mut cache.overlaps {
            Overlaps::Near(near) => near.approach(&self.patterns, &self.terms, spins),
            Overlaps::Crowd(_) => *cache = self.cache(spins),
        }
    }

    fn rebuild_cost(&self) -> usize {
        self.patterns.count() * self.neurons() / BITS_PER_FLIP
    }

    fn landscape(&self, observer: Observer<'_>) -> Result<Option<Landscape>> {
        let overlap = |distance: usize| self.neurons() as i32 - FLIP * distance as i32;
        let energy = |counts: &[u32]| {
            let nearest = counts.iter().position(|&count| count > 0);
            let nearest = nearest.expect("there is at least one pattern");
            let reference = overlap(nearest) + FLIP;
            let matters_from = self.terms.matters_from(overlap(nearest));
            let mut sum = 0.0;
            for distance in (nearest..counts.len()).take_while(|&far| overlap(far) >= matters_from)
            {
                sum += f64::from(counts[distance]) * self.terms.term(overlap(distance), reference);
            }
            self.terms.energy(sum, reference)
        };
        let mut landscape = Landscape::new(&self.patterns, energy, observer)?;
        landscape.pin_neighbours(&self.patterns);
        // These are the gaps in energy at which two sums tie.
        match self.terms.interaction {
            Interaction::Exponential { beta } => {
                landscape.absolute_tolerance = TIE_TOLERANCE / beta
            }
            Interaction::Power { degree } => {
                landscape.relative_tolerance = TIE_TOLERANCE / f64::from(degree);
            }
        }
        Ok(Some(landscape))
    }
}
