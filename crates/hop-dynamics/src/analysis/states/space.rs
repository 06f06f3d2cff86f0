//! The states of a network, and the moves between them.

use hop_core::{Network, Observer, Result, State, check};

use super::census::Census;
use super::table::{Table, Tabulate, state_numbered};
use super::{asynchronous, synchronous};
use crate::settings::{Tie, Update};

/// The most neurons whose states can be enumerated. Their table takes 200 MB.
pub const MAX_ENUMERATED_NEURONS: usize = 24;

/// Every state of a network, with its energy and the neurons that would change.
#[derive(Debug, Clone)]
pub struct StateSpace {
    update: Update,
    table: Table,
}

impl StateSpace {
    /// Visits every state. The observer is told the share of states that are done.
    ///
    /// # Errors
    /// [`Error::TooLarge`](hop_core::Error::TooLarge) past [`MAX_ENUMERATED_NEURONS`], and
    /// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks.
    pub fn new(
        network: &impl Network,
        update: Update,
        tie: Tie,
        observer: Observer<'_>,
    ) -> Result<Self> {
        let neurons = network.neurons();
        check::at_most("neurons for a list of all states", neurons, MAX_ENUMERATED_NEURONS)?;
        let table = network.dispatch(Tabulate { tie, observer })?;
        Ok(Self { update, table })
    }

    /// The number of neurons.
    pub fn neurons(&self) -> usize {
        self.table.neurons
    }

    /// The kind of update that its transitions follow.
    pub fn update(&self) -> Update {
        self.update
    }

    /// The state with this number.
    pub fn state(&self, number: u32) -> State {
        state_numbered(number, self.neurons())
    }

    /// The energy of each state, by number.
    pub fn energies(&self) -> &[f64] {
        &self.table.energies
    }

    /// The states that one update can lead to, with their probabilities.
    ///
    /// An asynchronous update picks one neuron, each with the same probability. A number past the
    /// last state leads nowhere.
    pub fn transitions(&self, number: u32) -> Vec<(u32, f64)> {
        let Some(&unstable) = self.table.unstable.get(number as usize) else { return Vec::new() };
        if self.update == Update::Sync {
            return vec![(number ^ unstable, 1.0)];
        }
        let neurons = self.neurons();
        let mut transitions = Vec::new();
        for bit in (0..neurons).rev() {
            if unstable & (1 << bit) != 0 {
                transitions.push((number ^ (1 << bit), 1.0 / neurons as f64));
            }
        }
        let stable_neurons = neurons - transitions.len();
        if stable_neurons > 0 {
            transitions.push((number, stable_neurons as f64 / neurons as f64));
        }
        transitions
    }

    /// Finds the attractors and counts their basins. The observer is told the share that is done.
    ///
    /// # Errors
    /// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks.
    pub fn attractors(&self, observer: Observer<'_>) -> Result<Census> {
        match self.update {
            Update::Async => asynchronous::census(&self.table, observer),
            Update::Sync => synchronous::census(&self.table, observer),
        }
    }
}
