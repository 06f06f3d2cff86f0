//! The states of a model, with the names that reports and plots give them.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use hop_memory::{Model, States, Tie, Update};

use crate::session::{Job, Session};

/// The most neurons whose states all fit in the table and in the diagram.
pub(super) const SHOWN_NEURONS: usize = 6;

/// The most neurons whose states are all listed in JSON and DOT, which then take tens of megabytes.
pub(super) const LISTED_NEURONS: usize = 16;

pub struct StateMap {
    pub(super) states: States,
    /// The labels of the stored patterns.
    pub(super) labels: Vec<String>,
    pub(super) seconds: f64,
}

impl StateMap {
    pub fn new(model: &Model, update: Update, tie: Tie, session: &Session) -> Result<Self> {
        let (states, seconds) =
            session.watch(Job::Whole, |observer| model.states(update, tie, observer))?;
        Ok(Self { states, labels: model.labels(), seconds })
    }

    pub(super) fn neurons(&self) -> usize {
        self.states.space.neurons()
    }

    /// The numbers of all states.
    pub(super) fn all(&self) -> Range<u32> {
        0..self.states.space.energies().len() as u32
    }

    /// The numbers of the states that belong to attractors.
    pub(super) fn attracting(&self) -> HashSet<u32> {
        let attractors = &self.states.census.attractors;
        attractors.iter().flat_map(|attractor| &attractor.states).copied().collect()
    }

    pub(super) fn name(&self, state: u32) -> String {
        self.states.space.state(state).to_string()
    }

    pub(super) fn energy(&self, state: u32) -> f64 {
        self.states.space.energies()[state as usize]
    }

    /// The probability of a move, as a fraction.
    pub(super) fn fraction(&self, probability: f64) -> String {
        if probability == 1.0 {
            return "1".into();
        }
        format!("{}/{}", (probability * self.neurons() as f64).round(), self.neurons())
    }
}
