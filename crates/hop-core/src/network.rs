//! What the update rules need from a kind of weights.

use std::cmp::Ordering;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::check;
use crate::control::Observer;
use crate::cue::Spins;
use crate::error::{Error, Result};
use crate::estimates::{Estimates, Signs};
use crate::increments::Incremental;
use crate::landscape::Landscape;
use crate::state::State;

/// One true field costs about as much as new estimates of this many.
const ESTIMATES_PER_FIELD: usize = 32;

/// A kind of weights that discrete updates can run on.
///
/// Each kind owns a cache from which a field is cheap to read and which one flip cheaply updates.
/// Methods that take a cache expect the spins that it describes, one for each neuron; the run
/// loop in `hop-dynamics` checks that once, and is what most programs should call.
///
/// # Contract
/// - [`sign`](Network::sign) and [`survey`](Network::survey) give the sign of the
///   [`field`](Network::field), however the cache came about.
/// - When every neuron is known, a neuron's field is the energy that it saves by being high,
///   divided by the step from low to high: 2 for bipolar neurons, and 1 for binary ones. So no
///   asynchronous update raises the energy. A matrix owes this only if it is symmetric with a zero
///   diagonal.
/// - At zero temperature a neuron follows its field, unless it is [`pinned`](Network::pinned).
/// - The methods for batches change only the speed: a run ends the same alone and in any batch.
pub trait Network: Sync {
    /// What the kind remembers about the current spins.
    type Cache: Send + Sync;

    /// The number of neurons.
    fn neurons(&self) -> usize;

    /// Builds the cache for these spins.
    fn cache(&self, spins: &Spins) -> Self::Cache;

    /// The net input of one neuron, threshold included. A tie is exactly 0.
    fn field(&self, cache: &Self::Cache, spins: &Spins, neuron: usize) -> f64;

    /// Updates the cache after `neuron` has gone from spin `old` to its spin in `spins`.
    fn shift(&self, cache: &mut Self::Cache, spins: &Spins, neuron: usize, old: i8);

    /// The energy of the spins.
    fn energy(&self, cache: &Self::Cache, spins: &Spins) -> f64;

    /// Which way a neuron goes at zero temperature. Some kinds can tell without the exact field.
    #[inline]
    fn sign(&self, cache: &Self::Cache, spins: &Spins, neuron: usize) -> Ordering {
        self.field(cache, spins, neuron).partial_cmp(&0.0).unwrap_or(Ordering::Equal)
    }

    /// Whether a neuron's field is above a threshold. Some kinds can tell without the exact field.
    #[inline(always)]
    fn exceeds(&self, cache: &Self::Cache, spins: &Spins, neuron: usize, threshold: f64) -> bool {
        self.field(cache, spins, neuron) > threshold
    }

    /// The neurons that keep their value at zero temperature, whatever their field and the tie rule.
    ///
    /// This lets a kind hold states that no energy could make strict minima, such as two that are
    /// one bit apart. It only prevents changes, so it never raises the energy.
    #[inline]
    fn pinned(&self, _cache: &Self::Cache, _spins: &Spins) -> Vec<usize> {
        Vec::new()
    }

    /// The signs of a range of fields, if the kind gets them faster together than one by one.
    ///
    /// It also tells the cache that these neurons are about to be read.
    fn survey(&self, cache: &mut Self::Cache, spins: &Spins, range: Range<usize>) -> Option<Signs> {
        survey_by_estimates(self, cache, spins, range)
    }

    /// The signs that a range of neurons will follow at zero temperature, if they are sure not to
    /// depend on the order of the updates. A sweep then moves all those neurons at once.
    #[inline]
    fn foregone_signs(&self, _cache: &Self::Cache, _range: Range<usize>) -> Option<Signs> {
        None
    }

    /// Updates the cache after some neurons have followed their [`Network::foregone_signs`].
    fn follow_foregone(&self, cache: &mut Self::Cache, spins: &Spins) {
        *cache = self.cache(spins);
    }

    /// Makes fresh [`Network::estimates`] for a range, if the kind keeps any.
    fn estimate(&self, _cache: &mut Self::Cache, _spins: &Spins, _range: Range<usize>) {}

    /// The fields that were last estimated in a neuron's layer, with an error that allows for the flips since.
    #[inline]
    fn estimates<'a>(&self, _cache: &'a Self::Cache, _neuron: usize) -> Option<&'a Estimates> {
        None
    }

    /// Estimates of all fields that hold only until the next flip, if the kind keeps none but gets
    /// them faster together than one by one.
    fn snapshot(&self, _cache: &mut Self::Cache, _spins: &Spins) -> Option<Estimates> {
        None
    }

    /// The first neuron of a range that may disagree with its field. Sweeps skip those before it.
    #[inline]
    fn first_in_doubt(
        &self,
        _cache: &Self::Cache,
        _spins: &Spins,
        range: Range<usize>,
    ) -> Option<usize> {
        (!range.is_empty()).then_some(range.start)
    }

    /// The number of flips above which [`Network::rebuild`] beats a [`Network::shift`] for each.
    fn rebuild_cost(&self) -> usize {
        self.neurons()
    }

    /// Updates the cache after any neurons in `changed` have changed.
    fn rebuild(&self, cache: &mut Self::Cache, spins: &Spins, _changed: Range<usize>) {
        *cache = self.cache(spins);
    }

    /// Builds whatever pays only for a batch of this many cues.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if the observer cancels.
    fn prepare_batch(&self, _cues: usize, _observer: Observer<'_>) -> Result<()> {
        Ok(())
    }

    /// The most runs that gain from taking their sweeps in step, so that weights are read once for all.
    fn batch_size(&self) -> usize {
        1
    }

    /// [`Network::cache`] for each run of a batch.
    fn caches(&self, batch: &[&Spins]) -> Vec<Self::Cache> {
        batch.iter().map(|spins| self.cache(spins)).collect()
    }

    /// [`Network::rebuild`] for the runs of a batch in which a sweep has changed many neurons.
    fn rebuild_batch(&self, batch: &mut [Cached<'_, Self::Cache>]) {
        for run in batch {
            self.rebuild(run.cache, run.spins, 0..self.neurons());
        }
    }

    /// Whether a batch should leave its end energies to [`Network::energies`], since a cache is no
    /// help with them.
    fn shares_energies(&self) -> bool {
        false
    }

    /// [`Network::energy`] for each of some states, which are as long as the network.
    fn energies(&self, states: &[&State]) -> Vec<f64> {
        let energy = |spins: Spins| self.energy(&self.cache(&spins), &spins);
        states.iter().map(|&state| energy(state.clone().into())).collect()
    }

    /// The `k` in `P(high) = 1 / (1 + exp(-k · field / T))`.
    fn thermal_gain(&self) -> f64 {
        2.0
    }

    /// The energy of a state.
    ///
    /// # Errors
    /// [`Error::Size`] for a state of another length.
    fn energy_of(&self, state: &State) -> Result<f64> {
        let spins = spins_for(self, state)?;
        Ok(self.energy(&self.cache(&spins), &spins))
    }

    /// Whether no neuron would change, when ties keep their value.
    ///
    /// # Errors
    /// [`Error::Size`] for a state of another length.
    fn is_stable(&self, state: &State) -> Result<bool> {
        let all_neurons = 0..state.len();
        self.are_stable(state, &[all_neurons])
    }

    /// [`Network::is_stable`] for the neurons in some ranges, which are surveyed one at a time.
    ///
    /// # Errors
    /// [`Error::Size`] for a state of another length, and [`Error::NoSuchNeuron`].
    fn are_stable(&self, state: &State, ranges: &[Range<usize>]) -> Result<bool> {
        if ranges.iter().any(|range| range.start > range.end || range.end > state.len()) {
            return Err(Error::NoSuchNeuron);
        }
        let spins = spins_for(self, state)?;
        let mut cache = self.cache(&spins);
        let pinned = self.pinned(&cache, &spins);
        let is_free = |neuron: usize| !pinned.contains(&neuron);
        for range in ranges {
            let would_change = match self.survey(&mut cache, &spins, range.clone()) {
                Some(signs) => {
                    let opposed = signs.opposed(&state.slice(range.clone()));
                    opposed.ones().any(|offset| is_free(range.start + offset))
                }
                None => range.clone().any(|neuron| {
                    let is_opposed = self.sign(&cache, &spins, neuron) as i8 == -spins.get(neuron);
                    is_opposed && is_free(neuron)
                }),
            };
            if would_change {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The energies of all states of a small network, if the kind gets them faster together.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if the observer breaks.
    fn landscape(&self, _observer: Observer<'_>) -> Result<Option<Landscape>> {
        Ok(None)
    }

    /// Runs a job on the concrete kind of network, so that its inner loop is compiled for that kind.
    ///
    /// Only a type that wraps several kinds, as [`AnyNetwork`](crate::AnyNetwork) does, overrides this.
    fn dispatch<J: NetworkJob>(&self, job: J) -> J::Output
    where
        Self: Sized,
    {
        job.run(self)
    }
}

/// One run of a batch: its spins, and their cache.
#[derive(Debug)]
pub struct Cached<'a, Cache> {
    /// The cache.
    pub cache: &'a mut Cache,
    /// The spins.
    pub spins: &'a Spins,
}

/// Work that is written once for every kind of network, for [`Network::dispatch`].
///
/// ```
/// use hop_core::{Memory, Network, NetworkJob, Patterns, Result, Rule};
///
/// struct Energies<'a>(&'a Patterns);
///
/// impl NetworkJob for Energies<'_> {
///     type Output = Result<Vec<f64>>;
///
///     fn run<N: Network>(self, network: &N) -> Self::Output {
///         self.0.iter().map(|state| network.energy_of(&state)).collect()
///     }
/// }
///
/// let memory = Memory::store(Patterns::new(["110".parse()?])?, Rule::Hebb)?;
/// assert_eq!(memory.network().dispatch(Energies(memory.patterns()))?, [-3.0]);
/// # Ok::<(), hop_core::Error>(())
/// ```
pub trait NetworkJob {
    /// What the work gives.
    type Output;

    /// Does the work.
    fn run<N: Network>(self, network: &N) -> Self::Output;
}

/// Reads signs from estimates, and asks the network for those in doubt. Old estimates will do if
/// they leave few in doubt.
pub(crate) fn survey_by_estimates<N: Network + ?Sized>(
    network: &N,
    cache: &mut N::Cache,
    spins: &Spins,
    range: Range<usize>,
) -> Option<Signs> {
    let sure_signs = |cache: &N::Cache| {
        let estimates =
            network.estimates(cache, range.start).filter(|estimates| estimates.covers(&range))?;
        Some(estimates.sure_signs(range.clone()))
    };
    let few = range.len() / ESTIMATES_PER_FIELD;
    let mut signs = sure_signs(cache).filter(|signs| signs.neither().count_ones() <= few);
    if signs.is_none() {
        network.estimate(cache, spins, range.clone());
        signs = sure_signs(cache);
    }
    let mut signs = signs?;
    signs.settle_doubts(|offset| network.sign(cache, spins, range.start + offset));
    Some(signs)
}

fn spins_for(network: &(impl Network + ?Sized), state: &State) -> Result<Spins> {
    check::size("neurons in the state", network.neurons(), state.len())?;
    Ok(state.clone().into())
}

/// Weights between pairs of neurons, which the continuous network can run on.
///
/// Hebbian weights are divided by the number of neurons here.
pub trait Pairwise: Sync {
    /// The number of neurons. Most kinds implement [`Network`] too, and a second method named
    /// `neurons` would make every call of it ambiguous.
    fn size(&self) -> usize;

    /// Writes `W · outputs` to `products`. Both have one entry a neuron.
    fn apply(&self, outputs: &[f64], products: &mut [f64]);

    /// [`Pairwise::apply`] for several vectors, with the very same results. Some kinds take eight at once.
    fn apply_batch(&self, outputs: &[&[f64]], products: &mut [&mut [f64]]) {
        for (outputs, products) in outputs.iter().zip(products) {
            self.apply(outputs, products);
        }
    }

    /// A quicker way to follow outputs that change by small steps, if the kind has one.
    fn incremental(&self) -> Option<&dyn Incremental> {
        None
    }

    /// The external input of a neuron, less its threshold.
    fn bias(&self, _neuron: usize) -> f64 {
        0.0
    }
}

/// What a network's weights promise about convergence. The conditions are sufficient, not necessary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Guarantee {
    /// Asynchronous updates never raise the energy, and reach a fixed point.
    pub async_fixed_point: bool,
    /// Synchronous updates end in a fixed point or a cycle of two states.
    pub sync_two_cycle: bool,
    /// Synchronous updates end in a fixed point.
    pub sync_fixed_point: bool,
}
