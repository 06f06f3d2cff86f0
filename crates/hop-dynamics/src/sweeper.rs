//! The discrete update rules, written once for every kind of weights.

use std::cmp::Ordering;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{Cached, Cue, Estimates, Network, Random, Sides, Signs, Spins, State};
use rayon::prelude::*;

use crate::heat::Heat;
use crate::settings::{Order, Settings, Update};

/// The fewest neurons surveyed at a time in a cyclic sweep. Flips make a survey stale, so blocks
/// are this short while many neurons flip.
const SHORTEST_BLOCK: usize = 256;

/// A block with fewer flips than this leaves its survey fresh enough for the next to be longer.
const FEW_FLIPS: u64 = 8;

/// The factor by which a block grows or shrinks, so that a few blocks cover a network at rest.
const BLOCK_GROWTH: usize = 4;

/// After this many flips, the estimates of a block are too stale to go on with.
const MANY_FLIPS: u64 = 64;

/// Neurons in doubt are picked out with this much more than the present error, so that the choice
/// outlasts a few flips.
const ERROR_HEADROOM: f32 = 1.25;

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

    pub(crate) fn cached(&mut self) -> Cached<'_, N::Cache> {
        Cached { cache: &mut self.cache, spins: &self.spins }
    }

    pub(crate) fn is_stale(&self) -> bool {
        self.stale.is_some()
    }

    /// Hands over a stale cache, which the caller must rebuild.
    pub(crate) fn take_stale(&mut self) -> Option<Cached<'_, N::Cache>> {
        self.stale.take().map(|_| self.cached())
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
        let flips_before = self.flips;
        let mut rest = layer.clone();
        if self.flips > 0 && !self.is_thermal() {
            if self.network.estimates(&self.cache, layer.start).is_some() {
                // After the first sweep few neurons flip, and estimates of them all last a long way.
                if !self.may_change(layer.clone()) {
                    return;
                }
                rest.start = self.update_in_turn(layer.clone());
            } else if self.at_rest.end == layer.end && layer.contains(&self.at_rest.start) {
                // The end of the last sweep needs no new visit, unless a neuron flips before it.
                rest.start = self.at_rest.start;
                self.update_in_blocks(layer.start..rest.start);
                if self.flips == flips_before {
                    return;
                }
            }
        }
        self.update_in_blocks(rest);
        if !self.is_thermal() && self.flips > flips_before {
            self.at_rest = self.last_flipped + 1..layer.end;
        }
    }

    fn update_in_blocks(&mut self, range: Range<usize>) {
        let mut start = range.start;
        let mut length = SHORTEST_BLOCK;
        while start < range.end {
            let block = start..range.end.min(start + length);
            let flips_before = self.flips;
            let may_change = self.estimate(block.clone()) || self.may_change(block.clone());
            start = if may_change { self.update_in_turn(block) } else { block.end };
            if self.flips - flips_before < FEW_FLIPS {
                length *= BLOCK_GROWTH;
            } else {
                length = SHORTEST_BLOCK.max(length / BLOCK_GROWTH);
            }
        }
    }

    fn sweep_synchronously(&mut self, layer: Range<usize>) {
        let signs = if self.is_thermal() {
            self.prepare_fields(layer.clone());
            self.thermal_signs(layer.clone())
        } else {
            let survey = self.network.survey(&mut self.cache, &self.spins, layer.clone());
            survey.unwrap_or_else(|| self.field_signs(layer.clone()))
        };
        let changes = self.changes(layer.clone(), signs);
        self.apply(layer, &changes);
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

    /// False only if a survey proves that these neurons are all at rest.
    fn may_change(&mut self, range: Range<usize>) -> bool {
        if self.is_thermal() {
            self.prepare_fields(range);
            return true;
        }
        self.network.survey(&mut self.cache, &self.spins, range.clone()).is_none_or(|signs| {
            let changes = self.changes(range, signs);
            changes.rising.any() || changes.falling.any()
        })
    }

    /// Updates the neurons of a block in order, and returns where it stopped.
    fn update_in_turn(&mut self, mut block: Range<usize>) -> usize {
        if self.estimates_of(&block).is_some() {
            return dispatch!(Level::new(), simd => update_windows(simd, self, block));
        }
        while let Some(neuron) = self.next_to_update(block.clone()) {
            self.update(neuron);
            block.start = neuron + 1;
        }
        block.end
    }

    /// Updates up to 64 neurons in order, but for those that their estimates show to be at rest.
    #[inline(always)]
    fn update_window(&mut self, window: Range<usize>) {
        let high = self.spins.state().window(window.start);
        let low = self.spins.known().window(window.start) & !high;
        let mut unvisited = u64::MAX >> (64 - window.len());
        let mut in_doubt = 0;
        let mut margin = f32::NEG_INFINITY;
        loop {
            let estimates = self
                .network
                .estimates(&self.cache, window.start)
                .expect("a flip keeps the estimates");
            if estimates.error() > margin {
                margin = estimates.error() * ERROR_HEADROOM;
                let thresholds = self.is_thermal().then(|| self.heat.window(window.start));
                let sides = estimates.sides(window.start, margin, thresholds);
                in_doubt = !((sides.above & high) | (sides.below & low));
            }
            if in_doubt & unvisited == 0 {
                return;
            }
            let offset = (in_doubt & unvisited).trailing_zeros();
            unvisited &= (u64::MAX << offset) << 1;
            self.update(window.start + offset as usize);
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

    fn thermal_signs(&self, layer: Range<usize>) -> Signs {
        let estimates = self.estimates_of(&layer);
        let going_high = |word: usize| {
            let start = layer.start + 64 * word;
            let sides = estimates.map_or(Sides { above: 0, below: 0 }, |estimates| {
                estimates.sides(start, estimates.error(), Some(self.heat.window(start)))
            });
            let mut high = sides.above;
            let in_layer = u64::MAX >> (64 - (layer.end - start).min(64));
            let mut in_doubt = in_layer & !(sides.above | sides.below);
            while in_doubt != 0 {
                let offset = in_doubt.trailing_zeros();
                high |= u64::from(self.thermal_sign(start + offset as usize).is_gt()) << offset;
                in_doubt &= in_doubt - 1;
            }
            high
        };
        let words =
            (0..layer.len().div_ceil(64)).into_par_iter().with_min_len(NEURONS_PER_TASK / 64);
        let above = State::from_words(words.map(going_high).collect(), layer.len());
        Signs { below: above.inverse(), above }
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

/// This is compiled for each SIMD level, so that a network's kernels are inlined into the loop.
#[simd]
fn update_each<S: Simd, N: Network>(_: S, sweeper: &mut Sweeper<'_, N>, neurons: &[u32]) {
    for &neuron in neurons {
        sweeper.update(neuron as usize);
    }
}

/// Updates a block until its estimates are stale, and returns where it stopped. Like
/// [`update_each`], it is compiled for each SIMD level.
#[simd]
fn update_windows<S: Simd, N: Network>(
    _: S,
    sweeper: &mut Sweeper<'_, N>,
    block: Range<usize>,
) -> usize {
    let flips_before = sweeper.flips;
    for start in block.clone().step_by(64) {
        if sweeper.flips - flips_before > MANY_FLIPS {
            return start;
        }
        sweeper.update_window(start..block.end.min(start + 64));
    }
    block.end
}
