//! States with their energies, as they come out of a batch.

use hop_core::{Budget, Result, Sparse, State};
use hop_dynamics::Order;

use crate::quadratic::methods::engine::Replicas;

/// A state with its energy in the network, where lower is always better.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub(crate) state: State,
    pub(crate) energy: f64,
}

impl Candidate {
    /// The local minimum below a state. Lanes may round the weights, so this uses the exact ones.
    pub(crate) fn below(state: State, network: &Sparse) -> Result<Self> {
        let settings = hop_dynamics::Settings {
            order: Order::Cyclic,
            budget: Budget::Steps(u64::MAX),
            ..Default::default()
        };
        let end = hop_dynamics::recall(network, &state.into(), &settings)?;
        Ok(Self { state: end.state, energy: end.energy })
    }

    /// The replica with the lowest energy, or the first of several.
    pub(crate) fn best_of(replicas: &dyn Replicas) -> Self {
        let energies = replicas.energies().into_iter().enumerate();
        let (replica, energy) =
            energies.min_by(|(_, a), (_, b)| a.total_cmp(b)).expect("a batch has a replica");
        Self { state: replicas.state(replica), energy }
    }
}

/// The numbers of the replicas, from the lowest energy to the highest.
pub(crate) fn ranked_replicas(replicas: &dyn Replicas) -> Vec<usize> {
    let energies = replicas.energies();
    let mut ranked: Vec<usize> = (0..energies.len()).collect();
    ranked.sort_by(|&a, &b| energies[a].total_cmp(&energies[b]));
    ranked
}
