//! Code that is written once over [`Network`], run on a network of any kind.

use crate::network::Network;
use crate::networks::AnyNetwork;

/// Work that is generic over the kind of network. It stands in for a generic closure.
pub trait NetworkJob {
    /// What the work gives.
    type Output;

    /// Does the work on a network of a known kind.
    fn run(self, network: &impl Network) -> Self::Output;
}

/// What the update rules run on: every [`Network`], and an [`AnyNetwork`].
///
/// The kind is picked once, outside the job's loops.
///
/// ```
/// use hop_core::{AsNetwork, Memory, Network, NetworkJob, Patterns, Random, Rule};
///
/// struct CountNeurons;
///
/// impl NetworkJob for CountNeurons {
///     type Output = usize;
///
///     fn run(self, network: &impl Network) -> usize {
///         network.neurons()
///     }
/// }
///
/// let memory = Memory::store(Patterns::random(3, 100, &mut Random::new(0))?, Rule::Storkey)?;
/// assert_eq!(memory.network().dispatch(CountNeurons), 100);
/// # Ok::<(), hop_core::Error>(())
/// ```
pub trait AsNetwork: Sync {
    /// Runs a job on the network as its own kind.
    fn dispatch<J: NetworkJob>(&self, job: J) -> J::Output;
}

impl<N: Network> AsNetwork for N {
    fn dispatch<J: NetworkJob>(&self, job: J) -> J::Output {
        job.run(self)
    }
}

impl AsNetwork for AnyNetwork {
    fn dispatch<J: NetworkJob>(&self, job: J) -> J::Output {
        match self {
            Self::Hebb(hebb) => job.run(hebb),
            Self::Matrix(matrix) => job.run(matrix),
            Self::Projection(projection) => job.run(projection),
            Self::Dense(dense) => job.run(dense),
        }
    }
}
