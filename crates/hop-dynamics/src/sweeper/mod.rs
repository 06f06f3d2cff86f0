//! The discrete update rules, written once for every kind of weights.

mod asynchronous;
mod synchronous;

use std::cmp::Ordering;
use std::ops::Range;

use hop_core::{Cached, Cue, Estimates, Network, Random, Signs, Spins, State};

use crate::heat::Heat;
use crate::settings::{Order, Settings, Update};

/// The spins of a network, with what it takes to update them.
pub(crate) struct Sweeper<'a, N: Network> {
    network: &'a N,
    cache: N::Cache,
    spins: Spins,
    clamped: State,
    any_clamped: bool,
    settings: Settings,
    random: Random,
    heat: Heat,
    /// The last random order in which neurons were visited.
    permutation: Vec<u32>,
    /// Whether the order of visits will be asked for, so that no sweep may do without one.
    keeps_order: bool,
    flips: u64,
    /// The neuron that flipped last.
    last_flipped: usize,
    /// Neurons that a cyclic sweep has found at rest since the last flip.
    at_rest: Range<usize>,
    /// The neurons whose changes the cache has yet to follow. A batch rebuilds such caches together.
    stale: Option<Range<usize>>,
}

/// The neurons of a range that are about to change.
struct Changes {
    rising: State,
    falling: State,
}

impl<'a, N: Network> Sweeper<'a, N> {
    /// Starts at a cue, which must be as long as the network, and with the cache of its spins.
    pub(crate) fn new(
        network: &'a N,
        cue: &Cue,
        cache: N::Cache,
        settings: &Settings,
        random: Random,
    ) -> Self {
        Self {
            network,
            cache,
            spins: cue.spins().clone(),
            clamped: cue.clamped().clone(),
            any_clamped: cue.clamped().any(),
            settings: *settings,
            random,
            heat: Heat::default(),
            permutation: Vec::new(),
            keeps_order: false,
            flips: 0,
            last_flipped: 0,
            at_rest: 0..0,
            stale: None,
        }
    }

    pub(crate) fn spins(&self) -> &Spins {
        &self.spins
    }

    pub(crate) fn energy(&self) -> f64 {
        self.network.energy(&self.cache, &self.spins)
    }

    pub(crate) fn is_stale(&self) -> bool {
        self.stale.is_some()
    }

    /// Hands over a stale cache, which the caller must rebuild.
    pub(crate) fn take_stale(&mut self) -> Option<Cached<'_, N::Cache>> {
        self.stale.take().map(|_| Cached { cache: &mut self.cache, spins: &self.spins })
    }

    /// Rebuilds the cache if it is stale.
    pub(crate) fn refresh(&mut self) {
        if let Some(changed) = self.stale.take() {
            self.network.rebuild(&mut self.cache, &self.spins, changed);
        }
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

    /// Makes [`Sweeper::visited_at`] answer for every sweep from now on.
    pub(crate) fn keep_order(&mut self) {
        self.keeps_order = true;
    }

    /// The neuron at this place in the last asynchronous sweep that changed anything.
    pub(crate) fn visited_at(&self, place: usize) -> usize {
        match self.settings.order {
            Order::Cyclic => place,
            Order::Random => self.permutation[place] as usize,
        }
    }

    /// Updates each neuron of a layer once. This may leave the cache stale.
    pub(crate) fn sweep(&mut self, layer: Range<usize>) {
        self.refresh();
        if self.is_thermal() {
            let scale = self.settings.temperature / self.network.thermal_gain();
            self.heat.draw(layer.clone(), scale, &mut self.random);
        } else if !self.keeps_order
            && let Some(signs) = self.network.foregone_signs(&self.cache, layer.clone())
        {
            return self.follow_foregone(layer, signs);
        }
        match (self.settings.update, self.settings.order) {
            (Update::Sync, _) => self.sweep_synchronously(layer),
            (Update::Async, Order::Cyclic) => self.sweep_cyclically(layer),
            (Update::Async, Order::Random) => self.sweep_randomly(layer),
        }
    }

    /// Sets every neuron that is still unknown low.
    pub(crate) fn lower_unknown(&mut self) {
        self.refresh();
        let unknown = self.spins.known().inverse();
        if !unknown.any() {
            return;
        }
        let neurons = unknown.len();
        self.apply(0..neurons, &Changes { rising: State::low(neurons), falling: unknown });
        self.refresh();
    }

    /// Moves a layer at once to where any order of updates would take it.
    fn follow_foregone(&mut self, layer: Range<usize>, signs: Signs) {
        if (self.settings.update, self.settings.order) == (Update::Async, Order::Random) {
            // The order that is not needed is still drawn, so that later sweeps keep theirs.
            self.random.bits();
        }
        let Changes { rising, falling } = self.changes(layer.clone(), signs);
        let count = rising.count_ones() + falling.count_ones();
        if count > 0 {
            self.spins.apply(layer.start, &rising, &falling);
            self.network.follow_foregone(&mut self.cache, &self.spins);
            self.flips += count as u64;
            self.at_rest = 0..0;
        }
    }

    /// Makes fresh estimates of these fields, and says whether the network keeps any.
    fn estimate(&mut self, range: Range<usize>) -> bool {
        self.network.estimate(&mut self.cache, &self.spins, range.clone());
        self.estimates_of(&range).is_some()
    }

    #[inline(always)]
    fn estimates_of(&self, range: &Range<usize>) -> Option<&Estimates> {
        self.network.estimates(&self.cache, range.start).filter(|estimates| estimates.covers(range))
    }

    /// Tells the cache that these fields are about to be read.
    fn prepare_fields(&mut self, range: Range<usize>) {
        if !self.estimate(range.clone()) {
            self.network.survey(&mut self.cache, &self.spins, range);
        }
    }

    #[inline(always)]
    fn set(&mut self, neuron: usize, high: bool, old: i8) {
        self.spins.set(neuron, high);
        self.network.shift(&mut self.cache, &self.spins, neuron, old);
        self.flips += 1;
        self.last_flipped = neuron;
        self.at_rest = 0..0;
    }

    /// The neurons that the network holds still. Heat frees them.
    #[inline(always)]
    fn pinned(&self) -> Vec<usize> {
        if self.is_thermal() { Vec::new() } else { self.network.pinned(&self.cache, &self.spins) }
    }

    /// Which way a neuron goes at a temperature.
    #[inline(always)]
    fn thermal_sign(&self, neuron: usize) -> Ordering {
        let threshold = self.heat.threshold(neuron);
        if let Some(estimates) = self.network.estimates(&self.cache, neuron)
            && let Some(side) = estimates.compare(neuron, threshold)
        {
            return side;
        }
        let goes_high = self.network.exceeds(&self.cache, &self.spins, neuron, threshold);
        if goes_high { Ordering::Greater } else { Ordering::Less }
    }

    /// The free neurons of a range that these signs would change.
    fn changes(&self, range: Range<usize>, signs: Signs) -> Changes {
        let targets = self.settings.tie.break_ties(signs);
        let words = range.len().div_ceil(64);
        let mut rising = Vec::with_capacity(words);
        let mut falling = Vec::with_capacity(words);
        for (word, start) in range.clone().step_by(64).enumerate() {
            let free = !self.clamped.window(start);
            let high = self.spins.state().window(start);
            let low = self.spins.known().window(start) & !high;
            rising.push(targets.above.words()[word] & free & !high);
            falling.push(targets.below.words()[word] & free & !low);
        }
        let mut rising = State::from_words(rising, range.len());
        let mut falling = State::from_words(falling, range.len());
        for neuron in self.pinned().into_iter().filter(|neuron| range.contains(neuron)) {
            rising.set(neuron - range.start, false);
            falling.set(neuron - range.start, false);
        }
        Changes { rising, falling }
    }

    /// Makes the changes, and leaves the cache stale if it is cheaper to rebuild than to shift.
    fn apply(&mut self, range: Range<usize>, changes: &Changes) {
        let count = changes.rising.count_ones() + changes.falling.count_ones();
        if count > self.network.rebuild_cost() {
            self.spins.apply(range.start, &changes.rising, &changes.falling);
            self.stale = Some(range);
            self.flips += count as u64;
            self.at_rest = 0..0;
            return;
        }
        if count == 0 {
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
