//! The kinds of weights.

mod dense;
mod hebb;
mod matrix;
mod projection;
mod sparse;

pub use dense::{Dense, Interaction};
pub use hebb::Hebb;
pub use matrix::Matrix;
pub use projection::Projection;
pub use sparse::Sparse;

use ndarray::Array2;

use crate::{Coding, Error, Guarantee, Network, Pairwise, Result, State};

/// A network of any kind that a storage rule makes, or that a user gives.
///
/// [`with_network!`](crate::with_network) picks the kind once, outside the loop that runs on it.
#[derive(Debug, Clone)]
pub enum AnyNetwork {
    /// Hebbian weights, held as their patterns.
    Hebb(Hebb),
    /// A full matrix.
    Matrix(Matrix),
    /// Projection weights, held as a basis.
    Projection(Projection),
    /// Dense associative memory.
    Dense(Dense),
}

/// Evaluates an expression on the concrete network inside an [`AnyNetwork`].
///
/// ```
/// use hop_core::{Memory, Network, Patterns, Random, Rule, with_network};
///
/// let memory = Memory::store(Patterns::random(3, 100, &mut Random::new(0))?, Rule::Storkey)?;
/// assert_eq!(with_network!(memory.network(), network => network.neurons()), 100);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[macro_export]
macro_rules! with_network {
    ($any:expr, $network:ident => $body:expr) => {
        match $any {
            $crate::AnyNetwork::Hebb($network) => $body,
            $crate::AnyNetwork::Matrix($network) => $body,
            $crate::AnyNetwork::Projection($network) => $body,
            $crate::AnyNetwork::Dense($network) => $body,
        }
    };
}

impl AnyNetwork {
    /// The number of neurons.
    pub fn neurons(&self) -> usize {
        with_network!(self, network => network.neurons())
    }

    /// The energy of a state.
    pub fn energy_of(&self, state: &State) -> Result<f64> {
        with_network!(self, network => network.energy_of(state))
    }

    /// Whether no neuron would change, when ties keep their value.
    pub fn is_stable(&self, state: &State) -> Result<bool> {
        with_network!(self, network => network.is_stable(state))
    }

    /// The coding that the weights are written for.
    pub fn coding(&self) -> Coding {
        match self {
            Self::Matrix(matrix) => matrix.coding(),
            _ => Coding::Bipolar,
        }
    }

    /// The full matrix; row `j` holds the weights into neuron `j`. Dense memory has none.
    pub fn weights(&self) -> Result<Array2<f64>> {
        match self {
            Self::Hebb(hebb) => hebb.weights(),
            Self::Matrix(matrix) => Ok(matrix.to_array()),
            Self::Projection(projection) => projection.weights(),
            Self::Dense(_) => Err(no_pairwise_weights()),
        }
    }

    /// The weights as the continuous network needs them. Dense memory has none.
    pub fn pairwise(&self) -> Result<&dyn Pairwise> {
        match self {
            Self::Hebb(hebb) => Ok(hebb),
            Self::Matrix(matrix) => Ok(matrix),
            Self::Projection(projection) => Ok(projection),
            Self::Dense(_) => Err(no_pairwise_weights()),
        }
    }

    /// Which convergence theorems apply.
    pub fn guarantee(&self) -> Guarantee {
        // A symmetric matrix with a zero diagonal is semidefinite only when it is all zero.
        let descends =
            Guarantee { async_fixed_point: true, sync_two_cycle: true, sync_fixed_point: false };
        match self {
            Self::Matrix(matrix) => matrix.guarantee(),
            Self::Hebb(_) | Self::Projection(_) => descends,
            Self::Dense(_) => Guarantee { sync_two_cycle: false, ..descends },
        }
    }
}

fn no_pairwise_weights() -> Error {
    Error::Invalid(
        "dense memory has no pairwise weights; store the patterns with the hebb, storkey, \
         projection or margin rule"
            .into(),
    )
}
