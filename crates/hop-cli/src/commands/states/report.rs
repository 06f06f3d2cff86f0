//! States and attractors as text, as JSON and as a graph for Graphviz.

use hop_memory::Attractor;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::map::{LISTED_NEURONS, SHOWN_NEURONS, StateMap};
use crate::session::{Report, Streamed};
use crate::text::{count, number, percent, table};

/// The most states of one attractor that fit in the table.
const SHOWN_MEMBERS: usize = 4;

/// The most states of one attractor that JSON names: as many as a fully listed network has.
const LISTED_MEMBERS: usize = 1 << LISTED_NEURONS;

#[derive(Serialize)]
struct Document<Attractors, States> {
    neurons: usize,
    attractor_count: usize,
    seconds: f64,
    attractors: Attractors,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<States>,
}

impl Report for StateMap {
    fn text(&self) -> String {
        let census = &self.states.census;
        let mut text = String::new();
        if self.neurons() <= SHOWN_NEURONS {
            let rows = self.all().map(|state| self.state_cells(state));
            text += &table(&["state", "energy", "next (probability)"], rows);
            text += "\n";
        }
        let rows = census.attractors.iter().map(|attractor| self.attractor_cells(attractor));
        text += &table(&["attractor", "kind", "energy", "basin", "share"], rows);
        text += &format!(
            "{} and {}",
            count(self.all().len(), "state"),
            count(census.count, "attractor")
        );
        if census.attractors.len() < census.count {
            text += &format!("; basins are counted for the lowest {}", census.attractors.len());
        }
        text + "\n"
    }

    fn json(&self) -> impl Serialize {
        let census = &self.states.census;
        let attractors =
            Streamed(|| census.attractors.iter().map(|found| self.attractor_json(found)));
        let states = Streamed(|| self.all().map(|state| self.state_json(state)));
        Document {
            neurons: self.neurons(),
            attractor_count: census.count,
            seconds: self.seconds,
            attractors,
            states: (self.neurons() <= LISTED_NEURONS).then_some(states),
        }
    }
}

impl StateMap {
    pub(super) fn dot(&self) -> String {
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

    fn state_cells(&self, state: u32) -> Vec<String> {
        let describe =
            |(next, probability)| format!("{} ({})", self.name(next), self.fraction(probability));
        let moves: Vec<String> =
            self.states.space.transitions(state).into_iter().map(describe).collect();
        vec![self.name(state), number(self.energy(state)), moves.join(", ")]
    }

    fn state_json(&self, state: u32) -> Value {
        let entry = |(next, probability): (u32, f64)| (self.name(next), probability.into());
        let next: Map<String, Value> =
            self.states.space.transitions(state).into_iter().map(entry).collect();
        json!({ "state": self.name(state), "energy": self.energy(state), "next": next })
    }

    fn attractor_cells(&self, attractor: &Attractor) -> Vec<String> {
        let mut members = self.members(attractor, SHOWN_MEMBERS).join(" ");
        if attractor.states.len() > SHOWN_MEMBERS {
            members += " …";
        }
        let share = percent(attractor.basin as f64 / self.all().len() as f64);
        vec![
            members,
            self.kind(attractor),
            number(attractor.energy),
            attractor.basin.to_string(),
            share,
        ]
    }

    fn attractor_json(&self, attractor: &Attractor) -> Value {
        json!({
            "states": self.members(attractor, LISTED_MEMBERS),
            "size": attractor.states.len(),
            "basin": attractor.basin,
            "energy": attractor.energy,
        })
    }

    fn members(&self, attractor: &Attractor, most: usize) -> Vec<String> {
        attractor.states.iter().take(most).map(|&state| self.name(state)).collect()
    }

    fn kind(&self, attractor: &Attractor) -> String {
        match self.states.classify(attractor) {
            Some(class) if class.overlap.abs() == 1.0 => {
                format!("{} {}", class.outcome, self.labels[class.nearest])
            }
            Some(class) => class.outcome.to_string(),
            None if attractor.states.len() == 1 => "fixed point".into(),
            None => format!("{}-cycle", attractor.states.len()),
        }
    }
}
