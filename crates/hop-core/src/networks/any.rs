//! One type for every kind of network that a memory can have.

use std::cmp::Ordering;
use std::ops::Range;

use ndarray::{Array1, Array2};

use super::covariance::{Covariance, CovarianceCache};
use super::dense::{Dense, DenseCache, DenseSequence, DenseSequenceCache};
use super::hebb::{Hebb, HebbCache};
use super::matrix::Matrix;
use super::projection::{Projection, ProjectionCache};
use super::rounded::Sums;
use super::sequence::{Sequence, SequenceCache};
use crate::coding::Coding;
use crate::control::Observer;
use crate::cue::Spins;
use crate::error::{Error, Result};
use crate::estimates::{Estimates, Signs};
use crate::landscape::Landscape;
use crate::network::{Guarantee, Network, NetworkJob, Pairwise};
use crate::state::State;

/// A network of any kind that a storage rule makes, or that a user gives.
///
/// It is a [`Network`] itself, so it goes wherever one is wanted. A long loop picks the kind once,
/// with [`Network::dispatch`].
#[derive(Debug, Clone)]
pub enum AnyNetwork {
    /// Hebbian weights, held as their patterns.
    Hebb(Hebb),
    /// A full matrix.
    Matrix(Matrix),
    /// Projection weights, held in low-rank form.
    Projection(Projection),
    /// Dense associative memory.
    Dense(Dense),
    /// The covariance rule's weights, held as their patterns.
    Covariance(Covariance),
    /// A Hebbian sequence, held as its frames.
    Sequence(Sequence),
    /// A sequence under dense memory's interaction.
    DenseSequence(DenseSequence),
}

/// The cache of whichever kind an [`AnyNetwork`] holds.
#[derive(Debug, Clone)]
pub enum AnyCache {
    Hebb(HebbCache),
    Matrix(Sums),
    Projection(ProjectionCache),
    Dense(DenseCache),
    Covariance(CovarianceCache),
    Sequence(SequenceCache),
    DenseSequence(DenseSequenceCache),
}

/// Evaluates an expression on the concrete network inside an [`AnyNetwork`].
macro_rules! with_network {
    ($any:expr, $network:ident => $body:expr) => {
        match $any {
            AnyNetwork::Hebb($network) => $body,
            AnyNetwork::Matrix($network) => $body,
            AnyNetwork::Projection($network) => $body,
            AnyNetwork::Dense($network) => $body,
            AnyNetwork::Covariance($network) => $body,
            AnyNetwork::Sequence($network) => $body,
            AnyNetwork::DenseSequence($network) => $body,
        }
    };
}

/// Evaluates an expression on the concrete network and its cache.
macro_rules! with_cache {
    ($any:expr, $network:ident, $cache:ident => $body:expr) => {
        match ($any, $cache) {
            (AnyNetwork::Hebb($network), AnyCache::Hebb($cache)) => $body,
            (AnyNetwork::Matrix($network), AnyCache::Matrix($cache)) => $body,
            (AnyNetwork::Projection($network), AnyCache::Projection($cache)) => $body,
            (AnyNetwork::Dense($network), AnyCache::Dense($cache)) => $body,
            (AnyNetwork::Covariance($network), AnyCache::Covariance($cache)) => $body,
            (AnyNetwork::Sequence($network), AnyCache::Sequence($cache)) => $body,
            (AnyNetwork::DenseSequence($network), AnyCache::DenseSequence($cache)) => $body,
            _ => panic!("a cache belongs to the network that built it"),
        }
    };
}

// The first three methods repeat those of `Network`, so that a caller need not import the trait.
impl AnyNetwork {
    /// The number of neurons.
    pub fn neurons(&self) -> usize {
        with_network!(self, network => network.neurons())
    }

    /// The energy of a state.
    ///
    /// # Errors
    /// [`Error::Size`] for a state of another length.
    pub fn energy_of(&self, state: &State) -> Result<f64> {
        with_network!(self, network => network.energy_of(state))
    }

    /// Whether no neuron would change, when ties keep their value.
    ///
    /// # Errors
    /// [`Error::Size`] for a state of another length.
    pub fn is_stable(&self, state: &State) -> Result<bool> {
        with_network!(self, network => network.is_stable(state))
    }

    /// The coding that the weights are written for.
    pub fn coding(&self) -> Coding {
        match self {
            Self::Matrix(matrix) => matrix.coding(),
            Self::Covariance(_) => Coding::Binary,
            _ => Coding::Bipolar,
        }
    }

    /// What the fields are divided by at a temperature and in the circuit: N for Hebbian sums.
    pub fn scale(&self) -> f64 {
        match self {
            Self::Hebb(_) | Self::Sequence(_) => self.neurons() as f64,
            Self::Matrix(matrix) => matrix.scale(),
            _ => 1.0,
        }
    }

    /// The whole network as a matrix, with its thresholds, coding and scale.
    ///
    /// # Errors
    /// As for [`AnyNetwork::weights`].
    pub fn to_matrix(&self) -> Result<Matrix> {
        if let Self::Matrix(matrix) = self {
            return Ok(matrix.clone());
        }
        self.with_weights(self.weights()?)
    }

    /// Other weights, with the thresholds, input, coding and scale of this network.
    ///
    /// # Errors
    /// As for [`Matrix::from_array`], and if the weights are of another size.
    pub fn with_weights(&self, weights: Array2<f64>) -> Result<Matrix> {
        let matrix = Matrix::from_array(weights, self.coding())?.with_scale(self.scale())?;
        match self {
            Self::Matrix(old) => matrix.with_thresholds(old.thresholds())?.with_input(old.input()),
            Self::Covariance(old) => {
                matrix.with_thresholds(Array1::from_elem(self.neurons(), old.theta()).view())
            }
            _ => Ok(matrix),
        }
    }

    /// The full matrix; row `j` holds the weights into neuron `j`.
    ///
    /// # Errors
    /// [`Error::NoPairwiseWeights`] for dense memory, and [`Error::TooLarge`].
    pub fn weights(&self) -> Result<Array2<f64>> {
        match self {
            Self::Hebb(hebb) => hebb.weights(),
            Self::Matrix(matrix) => Ok(matrix.to_array()),
            Self::Projection(projection) => projection.weights(),
            Self::Covariance(covariance) => covariance.weights(),
            Self::Sequence(sequence) => sequence.weights(),
            Self::Dense(_) | Self::DenseSequence(_) => Err(Error::NoPairwiseWeights),
        }
    }

    /// The weights as the continuous network needs them.
    ///
    /// # Errors
    /// [`Error::NoPairwiseWeights`] for dense memory. A sequence and the covariance rule run as a
    /// circuit only through [`AnyNetwork::to_matrix`].
    pub fn pairwise(&self) -> Result<&dyn Pairwise> {
        match self {
            Self::Hebb(hebb) => Ok(hebb),
            Self::Matrix(matrix) => Ok(matrix),
            Self::Projection(projection) => Ok(projection),
            Self::Dense(_) | Self::DenseSequence(_) => Err(Error::NoPairwiseWeights),
            Self::Covariance(_) | Self::Sequence(_) => Err(Error::Invalid(
                "the circuit needs these weights as a matrix; export them, and make a network of them"
                    .into(),
            )),
        }
    }

    /// Which convergence theorems apply.
    pub fn guarantee(&self) -> Guarantee {
        // A symmetric matrix with a zero diagonal is semidefinite only when it is all zero.
        let descends =
            Guarantee { async_fixed_point: true, sync_two_cycle: true, sync_fixed_point: false };
        match self {
            Self::Matrix(matrix) => matrix.guarantee(),
            Self::Hebb(_) | Self::Projection(_) | Self::Covariance(_) => descends,
            Self::Sequence(_) | Self::DenseSequence(_) => {
                Guarantee { async_fixed_point: false, sync_two_cycle: false, ..descends }
            }
            Self::Dense(_) => Guarantee { sync_two_cycle: false, ..descends },
        }
    }
}

impl Network for AnyNetwork {
    type Cache = AnyCache;

    fn neurons(&self) -> usize {
        with_network!(self, network => network.neurons())
    }

    fn cache(&self, spins: &Spins) -> AnyCache {
        match self {
            Self::Hebb(hebb) => AnyCache::Hebb(hebb.cache(spins)),
            Self::Matrix(matrix) => AnyCache::Matrix(matrix.cache(spins)),
            Self::Projection(projection) => AnyCache::Projection(projection.cache(spins)),
            Self::Dense(dense) => AnyCache::Dense(dense.cache(spins)),
            Self::Covariance(covariance) => AnyCache::Covariance(covariance.cache(spins)),
            Self::Sequence(sequence) => AnyCache::Sequence(sequence.cache(spins)),
            Self::DenseSequence(sequence) => AnyCache::DenseSequence(sequence.cache(spins)),
        }
    }

    fn field(&self, cache: &AnyCache, spins: &Spins, neuron: usize) -> f64 {
        with_cache!(self, network, cache => network.field(cache, spins, neuron))
    }

    fn shift(&self, cache: &mut AnyCache, spins: &Spins, neuron: usize, old: i8) {
        with_cache!(self, network, cache => network.shift(cache, spins, neuron, old))
    }

    fn energy(&self, cache: &AnyCache, spins: &Spins) -> f64 {
        with_cache!(self, network, cache => network.energy(cache, spins))
    }

    fn sign(&self, cache: &AnyCache, spins: &Spins, neuron: usize) -> Ordering {
        with_cache!(self, network, cache => network.sign(cache, spins, neuron))
    }

    fn pinned(&self, cache: &AnyCache, spins: &Spins) -> Vec<usize> {
        with_cache!(self, network, cache => network.pinned(cache, spins))
    }

    fn survey(&self, cache: &mut AnyCache, spins: &Spins, range: Range<usize>) -> Option<Signs> {
        with_cache!(self, network, cache => network.survey(cache, spins, range))
    }

    fn estimate(&self, cache: &mut AnyCache, spins: &Spins, range: Range<usize>) {
        with_cache!(self, network, cache => network.estimate(cache, spins, range))
    }

    fn estimates<'a>(&self, cache: &'a AnyCache, neuron: usize) -> Option<&'a Estimates> {
        with_cache!(self, network, cache => network.estimates(cache, neuron))
    }

    fn snapshot(&self, cache: &mut AnyCache, spins: &Spins) -> Option<Estimates> {
        with_cache!(self, network, cache => network.snapshot(cache, spins))
    }

    fn first_in_doubt(
        &self,
        cache: &AnyCache,
        spins: &Spins,
        range: Range<usize>,
    ) -> Option<usize> {
        with_cache!(self, network, cache => network.first_in_doubt(cache, spins, range))
    }

    fn rebuild_cost(&self) -> usize {
        with_network!(self, network => network.rebuild_cost())
    }

    fn rebuild(&self, cache: &mut AnyCache, spins: &Spins, changed: Range<usize>) {
        with_cache!(self, network, cache => network.rebuild(cache, spins, changed))
    }

    fn thermal_gain(&self) -> f64 {
        with_network!(self, network => network.thermal_gain())
    }

    fn are_stable(&self, state: &State, ranges: &[Range<usize>]) -> Result<bool> {
        with_network!(self, network => network.are_stable(state, ranges))
    }

    fn landscape(&self, observer: Observer<'_>) -> Result<Option<Landscape>> {
        with_network!(self, network => network.landscape(observer))
    }

    fn dispatch<J: NetworkJob>(&self, job: J) -> J::Output {
        with_network!(self, network => job.run(network))
    }
}
