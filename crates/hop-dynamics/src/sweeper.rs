//! The discrete update rules, written once for every kind of weights.

use std::cmp::Ordering;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{Cue, Network, Random, Signs, Spins, State};
use rayon::prelude::*;

use crate::settings::{Order, Settings, Update};

/// The fewest neurons surveyed at a time in a cyclic sweep. Flips make a survey stale, so blocks
/// are this short while many neurons flip.
const SHORTEST_BLOCK: usize = 256;

/// A block with fewer flips than this leaves its survey fresh enough for the next to be longer.
const FEW_FLIPS: u64 = 8;

/// The factor by which a block grows or shrinks, so that a few blocks cover a network at rest.
const BLOCK_GROWTH: usize = 4;

/// The fewest neurons in a task of a synchronous update. Smaller tasks cost more than they save.
const NEURONS_PER_TASK: usize = 4096;

/// The spins of a network, with what it takes to update them.
pub(crate) struct Sweeper<'a, N: Network> {
    network: &'a N,
    cache: N::Cache,
    spins: Spins,
    clamped: State,
    any_clamped: bool,
    settings: Settings,
    random: Random,
    /// The last random order in which neurons were visited.
    permutation: Vec<u32>,
    flips: u64,
}

/// The neurons of a range that are about to change.
struct Changes {
    rising: State,
    falling: State,
}

impl<'a, N: Network> Sweeper<'a, N> {
    /// Starts at a cue, which must be as long as the network.
    pub(crate) fn new(network: &'a N, cue: &Cue, settings: &Settings, random: Random) -> Self {
        Self {
            network,
            cache: network.cache(cue.spins()),
            spins: cue.spins().clone(),
            clamped: cue.clamped().clone(),
            any_clamped: cue.clamped().any(),
            settings: *settings,
            random,
            permutation: Vec::new(),
            flips: 0,
        }
    }

    pub(crate) fn spins(&self) -> &Spins {
        &self.spins
    }

    pub(crate) fn energy(&self) -> f64 {
        self.network.energy(&self.cache, &self.spins)
    }

    pub(crate) fn flips(&self) -> u64 {
        self.flips
    }

    pub(crate) fn set_temperature(&mut self, temperature: f64) {
        self.settings.temperature = temperature;
    }

    #[inline]
    pub(crate) fn is_thermal(&self) -> bool {
        self.settings.temperature > 0.0
    }

    /// Whether a sweep from a given state always has the same result.
    pub(crate) fn is_deterministic(&self) -> bool {
        let has_fixed_order =
            self.settings.update == Update::Sync || self.settings.order == Order::Cyclic;
        has_fixed_order && !self.is_thermal()
    }

    /// The neuron at this place in the last asynchronous sweep that changed anything.
    pub(crate) fn visited_at(&self, place: usize) -> usize {
        match self.settings.order {
            Order::Cyclic => place,
            Order::Random => self.permutation[place] as usize,
        }
    }

    /// Updates each neuron of a layer once.
    pub(crate) fn sweep(&mut self, layer: Range<usize>) {
        match (self.settings.update, self.settings.order) {
            (Update::Sync, _) => self.sweep_synchronously(layer),
            (Update::Async, Order::Cyclic) => self.sweep_cyclically(layer),
            (Update::Async, Order::Random) => self.sweep_randomly(layer),
        }
    }

    /// Sets every neuron that is still unknown low.
    pub(crate) fn lower_unknown(&mut self) {
        let unknown = self.spins.known().inverse();
        let neurons = unknown.len();
        self.apply(0..neurons, &Changes { rising: State::low(neurons), falling: unknown });
    }

    fn sweep_randomly(&mut self, layer: Range<usize>) {
        // Each sweep has its own stream, so that skipping a shuffle changes no later one.
        let mut random = Random::new(self.random.bits());
        if !self.may_change(layer.clone()) {
            return;
        }
        let mut permutation = std::mem::take(&mut self.permutation);
        permutation.clear();
        permutation.extend(layer.start as u32..layer.end as u32);
        random.shuffle(&mut permutation);
        dispatch!(Level::new(), simd => update_each(simd, self, &permutation));
        self.permutation = permutation;
    }

    fn sweep_cyclically(&mut self, layer: Range<usize>) {
        let mut start = layer.start;
        let mut length = SHORTEST_BLOCK;
        while start < layer.end {
            let end = layer.end.min(start + length);
            let flips_before = self.flips;
            if self.may_change(start..end) {
                self.update_in_turn(start..end);
            }
            if self.flips - flips_before < FEW_FLIPS {
                length *= BLOCK_GROWTH;
            } else {
                length = SHORTEST_BLOCK.max(length / BLOCK_GROWTH);
            }
            start = end;
        }
    }

    fn sweep_synchronously(&mut self, layer: Range<usize>) {
        // The survey also prepares the cache, so it is made even when its signs go unused.
        let survey = self.network.survey(&mut self.cache, &self.spins, layer.clone());
        let signs = if self.is_thermal() {
            self.thermal_signs(layer.clone())
        } else {
            survey.unwrap_or_else(|| self.field_signs(layer.clone()))
        };
        let changes = self.changes(layer.clone(), signs);
        self.apply(layer, &changes);
    }

    /// False only if a survey proves that these neurons are all at rest.
    fn may_change(&mut self, range: Range<usize>) -> bool {
        match self.network.survey(&mut self.cache, &self.spins, range.clone()) {
            Some(signs) if !self.is_thermal() => {
                let changes = self.changes(range, signs);
                changes.rising.any() || changes.falling.any()
            }
            _ => true,
        }
    }

    fn update_in_turn(&mut self, mut range: Range<usize>) {
        while let Some(neuron) = self.next_to_update(range.clone()) {
            self.update(neuron);
            range.start = neuron + 1;
        }
    }

    /// At zero temperature, neurons that surely agree with their fields are skipped.
    #[inline(always)]
    fn next_to_update(&self, mut range: Range<usize>) -> Option<usize> {
        if self.is_thermal() {
            range.next()
        } else {
            self.network.first_in_doubt(&self.cache, &self.spins, range)
        }
    }

    #[inline(always)]
    fn update(&mut self, neuron: usize) {
        if self.any_clamped && self.clamped.get(neuron) {
            return;
        }
        let sign = if self.is_thermal() {
            self.thermal_sign(neuron)
        } else {
            self.network.sign(&self.cache, &self.spins, neuron)
        };
        let old = self.spins.get(neuron);
        // Nearly every neuron already agrees with its field, so that is tested first.
        if sign as i8 * old == 1 {
            return;
        }
        let new = self.settings.tie.next(sign, old);
        if new != old && !self.pinned().contains(&neuron) {
            self.set(neuron, new > 0, old);
        }
    }

    #[inline(always)]
    fn set(&mut self, neuron: usize, high: bool, old: i8) {
        self.spins.set(neuron, high);
        self.network.shift(&mut self.cache, &self.spins, neuron, old);
        self.flips += 1;
    }

    /// The neurons that the network holds still. Heat frees them.
    #[inline(always)]
    fn pinned(&self) -> Vec<usize> {
        if self.is_thermal() { Vec::new() } else { self.network.pinned(&self.cache, &self.spins) }
    }

    /// Draws which way a neuron goes, by the logistic law.
    fn thermal_sign(&mut self, neuron: usize) -> Ordering {
        let field = self.network.field(&self.cache, &self.spins, neuron);
        let odds_against = (-self.network.thermal_gain() * field / self.settings.temperature).exp();
        let goes_high = self.random.unit() * (1.0 + odds_against) < 1.0;
        if goes_high { Ordering::Greater } else { Ordering::Less }
    }

    fn thermal_signs(&mut self, range: Range<usize>) -> Signs {
        let signs: Vec<Ordering> = range.map(|neuron| self.thermal_sign(neuron)).collect();
        Signs::from_orderings(&signs)
    }

    fn field_signs(&self, range: Range<usize>) -> Signs {
        let signs: Vec<Ordering> = range
            .into_par_iter()
            .with_min_len(NEURONS_PER_TASK)
            .map(|neuron| self.network.sign(&self.cache, &self.spins, neuron))
            .collect();
        Signs::from_orderings(&signs)
    }

    /// The free neurons of a range that these signs would change.
    fn changes(&self, range: Range<usize>, signs: Signs) -> Changes {
        let targets = self.settings.tie.break_ties(signs);
        let spins = self.spins.slice(range.clone());
        let mut held = self.clamped.slice(range.clone());
        for neuron in self.pinned() {
            if range.contains(&neuron) {
                held.set(neuron - range.start, true);
            }
        }
        let movers = |target: &State, already_there: &State| {
            let staying = already_there.zip_with(&held, |there, held| there | held);
            target.zip_with(&staying, |target, staying| target & !staying)
        };
        Changes {
            rising: movers(&targets.above, spins.state()),
            falling: movers(&targets.below, &spins.known_low()),
        }
    }

    /// Makes the changes, and updates the cache in whichever way is cheaper.
    fn apply(&mut self, range: Range<usize>, changes: &Changes) {
        let count = changes.rising.count_ones() + changes.falling.count_ones();
        if count > self.network.rebuild_cost() {
            self.spins.apply(range.start, &changes.rising, &changes.falling);
            self.network.rebuild(&mut self.cache, &self.spins, range);
            self.flips += count as u64;
            return;
        }
        for (movers, high) in [(&changes.rising, true), (&changes.falling, false)] {
            for offset in movers.ones() {
                let neuron = range.start + offset;
                self.set(neuron, high, self.spins.get(neuron));
            }
        }
    }
}

/// This is compiled for each SIMD level, so that a network's kernels are inlined into the loop.
#[simd]
fn update_each<S: Simd, N: Network>(_: S, sweeper: &mut Sweeper<'_, N>, neurons: &[u32]) {
    for &neuron in neurons {
        sweeper.update(neuron as usize);
    }
}
