//! The states of a model, with the names that reports and plots give them.

use std::collections::HashSet;
use std::ops::Range;

use hop_memory::{Attractor, Outcome, States};

use crate::text::number;

/// The most neurons whose states all fit in the table and in the diagram.
pub const SHOWN_NEURONS: usize = 6;

/// The most neurons whose states are all listed in JSON and DOT, which then take tens of megabytes.
pub const LISTED_NEURONS: usize = 16;

/// The states of a model, with the names that reports and plots give them.
pub struct StateMap {
    /// The states and their attractors.
    pub states: States,
    /// The labels of the stored patterns.
    pub labels: Vec<String>,
}

impl StateMap {
    /// The number of neurons.
    pub fn neurons(&self) -> usize {
        self.states.space.neurons()
    }

    /// The numbers of all states.
    pub fn all(&self) -> Range<u32> {
        0..self.states.space.energies().len() as u32
    }

    /// The numbers of the states that belong to attractors.
    pub(crate) fn attracting(&self) -> HashSet<u32> {
        let attractors = &self.states.census.attractors;
        attractors.iter().flat_map(|attractor| &attractor.states).copied().collect()
    }

    /// A state written out, with a character for each neuron.
    pub fn name(&self, state: u32) -> String {
        self.states.space.state(state).to_string()
    }

    /// The energy of a state.
    pub fn energy(&self, state: u32) -> f64 {
        self.states.space.energies()[state as usize]
    }

    /// The probability of a move, as a fraction.
    pub fn fraction(&self, probability: f64) -> String {
        if probability == 1.0 {
            return "1".into();
        }
        format!("{}/{}", (probability * self.neurons() as f64).round(), self.neurons())
    }

    /// The states and their moves, as a graph for Graphviz.
    pub fn dot(&self) -> String {
        let attracting = self.attracting();
        let mut dot = String::from("digraph states {\n  node [shape=box, style=rounded];\n");
        for state in self.all() {
            let name = self.name(state);
            let energy = number(self.energy(state));
            let border = if attracting.contains(&state) { ", peripheries=2" } else { "" };
            dot += &format!("  \"{name}\" [label=\"{name}\\nE = {energy}\"{border}];\n");
            for (next, probability) in self.states.space.transitions(state) {
                let label = self.fraction(probability);
                dot += &format!("  \"{name}\" -> \"{}\" [label=\"{label}\"];\n", self.name(next));
            }
        }
        dot + "}\n"
    }

    /// A few words about an attractor, such as `stored A` or `2-cycle`.
    pub fn kind(&self, attractor: &Attractor) -> String {
        match self.states.classify(attractor) {
            Some(class) if !matches!(class.outcome, Outcome::Mixture | Outcome::Spurious) => {
                format!("{} {}", class.outcome, self.labels[class.nearest])
            }
            Some(class) => class.outcome.to_string(),
            None if attractor.states.len() == 1 => "fixed point".into(),
            None => format!("{}-cycle", attractor.states.len()),
        }
    }
}
