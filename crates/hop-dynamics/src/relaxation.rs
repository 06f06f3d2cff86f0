//! The discrete update rules, written once for every kind of weights.

use std::cmp::Ordering;
use std::ops::{ControlFlow, Range};

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{
    Cue, Moment, Network, Observer, Random, Result, Signs, Spins, State, Status, check,
};
use ndarray::{Array1, CowArray, Ix1};
use rayon::prelude::*;

use crate::cycles::History;
use crate::{Order, Process, Progress, Recall, Settings, Stop, Summary, Update};

/// Neurons surveyed at a time in a cyclic sweep: few enough that their fields stay fresh.
const CYCLIC_BLOCK: usize = 256;

/// After a block with fewer flips than this, the next is longer.
const CALM_FLIPS: u64 = 8;

/// The fewest neurons worth a task in a synchronous update.
const PARALLEL_NEURONS: usize = 4096;

/// The sweeps that an automatic budget allows at a temperature, where a run never rests.
const THERMAL_SWEEPS: u64 = 100;

/// A network in the middle of a run. One step is one sweep over all neurons.
///
/// [`recall`](crate::recall) covers the usual case; use this with [`run`](crate::run) to watch
/// or steer a run.
pub struct Relaxation<'a, N: Network> {
    network: &'a N,
    cache: N::Cache,
    spins: Spins,
    clamped: State,
    any_clamped: bool,
    settings: Settings,
    random: Random,
    layers: Vec<Range<usize>>,
    order: Vec<u32>,
    history: History,
    period: Option<u64>,
    flips: u64,
    sweeps: u64,
}

impl<'a, N: Network> Relaxation<'a, N> {
    /// Starts at a cue. Runs with different `task` numbers get independent random choices.
    pub fn new(network: &'a N, cue: &Cue, settings: &Settings, task: usize) -> Result<Self> {
        check::size("neurons in the cue", network.neurons(), cue.neurons())?;
        check::non_negative("the temperature", settings.temperature)?;
        Ok(Self {
            network,
            cache: network.cache(cue.spins()),
            spins: cue.spins().clone(),
            clamped: cue.clamped().clone(),
            any_clamped: cue.clamped().any(),
            settings: *settings,
            random: Random::new(settings.seed).task(task),
            layers: std::iter::once(0..network.neurons()).collect(),
            order: Vec::new(),
            history: History::default(),
            period: None,
            flips: 0,
            sweeps: 0,
        })
    }

    /// Makes each sweep update these ranges of neurons, one after the other.
    pub fn in_layers(self, layers: Vec<Range<usize>>) -> Result<Self> {
        let fits =
            |layer: &Range<usize>| layer.start < layer.end && layer.end <= self.network.neurons();
        check::that(layers.iter().all(fits), "a layer must be a range of the network's neurons")?;
        Ok(Self { layers, ..self })
    }

    /// Changes the temperature of the sweeps to come. Anything but a positive number means 0.
    pub fn set_temperature(&mut self, temperature: f64) {
        self.settings.temperature = temperature.max(0.0);
    }

    /// The neurons as they are now.
    pub fn spins(&self) -> &Spins {
        &self.spins
    }

    /// The energy as it is now.
    pub fn energy(&self) -> f64 {
        self.network.energy(&self.cache, &self.spins)
    }

    /// The result of a run that has stopped. Neurons that are still unknown end low.
    pub fn finish(mut self, summary: Summary) -> Recall {
        self.lower_unknown();
        Recall {
            energy: self.energy(),
            state: self.spins.state().clone(),
            stop: summary.stop,
            period: self.period,
            sweeps: summary.steps,
            flips: self.flips,
        }
    }

    #[inline]
    fn is_thermal(&self) -> bool {
        self.settings.temperature > 0.0
    }

    fn update_layer(&mut self, layer: Range<usize>) {
        match (self.settings.update, self.settings.order) {
            (Update::Sync, _) => self.update_together(layer),
            (Update::Async, Order::Cyclic) => {
                let (mut start, mut length) = (layer.start, CYCLIC_BLOCK);
                while start < layer.end {
                    let (block, before) = (start..layer.end.min(start + length), self.flips);
                    if self.may_change(block.clone()) {
                        self.update_in_turn(block.clone());
                    }
                    let calm = self.flips - before < CALM_FLIPS;
                    (start, length) =
                        (block.end, if calm { 4 * length } else { CYCLIC_BLOCK.max(length / 4) });
                }
            }
            (Update::Async, Order::Random) => {
                // A stream for each pass, so that skipping a shuffle changes no later one.
                let mut random = Random::new(self.random.bits());
                if self.may_change(layer.clone()) {
                    self.order.clear();
                    self.order.extend(layer.start as u32..layer.end as u32);
                    random.shuffle(&mut self.order);
                    let order = std::mem::take(&mut self.order);
                    dispatch!(Level::new(), simd => update_each(simd, self, &order));
                    self.order = order;
                }
            }
        }
    }

    /// False only if a survey proves that these neurons are all at rest.
    fn may_change(&mut self, range: Range<usize>) -> bool {
        match self.network.survey(&mut self.cache, &self.spins, range.clone()) {
            Some(signs) if !self.is_thermal() => {
                let (rise, fall) = self.changes(range, signs);
                rise.any() || fall.any()
            }
            _ => true,
        }
    }

    fn update_in_turn(&mut self, mut range: Range<usize>) {
        while let Some(neuron) = if self.is_thermal() {
            range.clone().next()
        } else {
            self.network.first_in_doubt(&self.cache, &self.spins, range.clone())
        } {
            self.update_one(neuron);
            range.start = neuron + 1;
        }
    }

    #[inline(always)]
    fn update_one(&mut self, neuron: usize) {
        if self.any_clamped && self.clamped.get(neuron) {
            return;
        }
        let sign = if self.is_thermal() {
            self.thermal_sign(neuron)
        } else {
            self.network.sign(&self.cache, &self.spins, neuron)
        };
        let (old, tie) = (self.spins.get(neuron), self.settings.tie);
        // Nearly every neuron already agrees with its field.
        if sign as i8 * old != 1 && tie.next(sign, old) != old {
            self.set(neuron, tie.next(sign, old) > 0, old);
        }
    }

    #[inline(always)]
    fn set(&mut self, neuron: usize, high: bool, old: i8) {
        self.spins.set(neuron, high);
        self.network.shift(&mut self.cache, &self.spins, neuron, old);
        self.flips += 1;
    }

    fn thermal_sign(&mut self, neuron: usize) -> Ordering {
        let field = self.network.field(&self.cache, &self.spins, neuron);
        let odds_against = (-self.network.thermal_gain() * field / self.settings.temperature).exp();
        if self.random.unit() * (1.0 + odds_against) < 1.0 {
            Ordering::Greater
        } else {
            Ordering::Less
        }
    }

    fn update_together(&mut self, range: Range<usize>) {
        let surveyed = self.network.survey(&mut self.cache, &self.spins, range.clone());
        let signs = surveyed.filter(|_| !self.is_thermal()).unwrap_or_else(|| {
            let signs: Vec<Ordering> = if self.is_thermal() {
                range.clone().map(|neuron| self.thermal_sign(neuron)).collect()
            } else {
                let sign = |neuron| self.network.sign(&self.cache, &self.spins, neuron);
                range.clone().into_par_iter().with_min_len(PARALLEL_NEURONS).map(sign).collect()
            };
            Signs::from_orderings(&signs)
        });
        let (rise, fall) = self.changes(range.clone(), signs);
        self.apply(range, &rise, &fall);
    }

    /// The free neurons of a range that these signs would move up, and those they would move down.
    fn changes(&self, range: Range<usize>, signs: Signs) -> (State, State) {
        let (high, low) = self.settings.tie.next_all(signs);
        let (now, clamped) = (self.spins.slice(range.clone()), self.clamped.slice(range));
        let movers = |next: State, now: &State| {
            next.zip_with(&now.zip_with(&clamped, |a, b| a | b), |next, stay| next & !stay)
        };
        (movers(high, now.state()), movers(low, &now.known_low()))
    }

    fn apply(&mut self, range: Range<usize>, rise: &State, fall: &State) {
        let count = rise.count_ones() + fall.count_ones();
        if count > self.network.rebuild_cost() {
            self.spins.apply(range.start, rise, fall);
            self.network.rebuild(&mut self.cache, &self.spins, range);
            self.flips += count as u64;
        } else {
            for (movers, high) in [(rise, true), (fall, false)] {
                for neuron in movers.ones().map(|offset| range.start + offset) {
                    self.set(neuron, high, self.spins.get(neuron));
                }
            }
        }
    }

    fn lower_unknown(&mut self) {
        let unknown = self.spins.known().inverse();
        self.apply(0..unknown.len(), &State::low(unknown.len()), &unknown);
    }
}

/// Compiled for each SIMD level, so that a network's kernels are inlined into the loop.
#[simd]
fn update_each<S: Simd, N: Network>(_: S, relaxation: &mut Relaxation<'_, N>, order: &[u32]) {
    for &neuron in order {
        relaxation.update_one(neuron as usize);
    }
}

impl<N: Network> Process for Relaxation<'_, N> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        let repeatable = !self.is_thermal()
            && (self.settings.update == Update::Sync || self.settings.order == Order::Cyclic);
        if !repeatable || progress.steps == 0 {
            (self.history, self.period) = (History::default(), None);
        }
        if repeatable && progress.steps == 0 {
            self.history.revisit(&self.spins);
        }
        self.sweeps += 1;
        let before = self.flips;
        for layer in 0..self.layers.len() {
            self.update_layer(self.layers[layer].clone());
        }
        if self.flips == before {
            self.lower_unknown();
        }
        if self.flips == before && !self.is_thermal() {
            return Some(Stop::FixedPoint);
        }
        self.period = if repeatable { self.history.revisit(&self.spins) } else { None };
        self.period.map(|_| Stop::Cycle)
    }

    fn auto_steps(&self) -> u64 {
        if self.is_thermal() { THERMAL_SWEEPS } else { crate::run::AUTO_STEPS }
    }

    fn report(&self, progress: Progress, observer: Observer<'_>) -> ControlFlow<()> {
        observer(Status::new(progress.fraction).with_moment(self))
    }
}

impl<N: Network> Moment for Relaxation<'_, N> {
    fn time(&self) -> f64 {
        self.sweeps as f64
    }

    fn energy(&self) -> f64 {
        Relaxation::energy(self)
    }

    fn values(&self) -> CowArray<'_, f64, Ix1> {
        Array1::from_iter(self.spins.iter().map(f64::from)).into()
    }

    fn spins(&self) -> Option<&Spins> {
        Some(&self.spins)
    }
}
