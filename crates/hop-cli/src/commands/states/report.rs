//! States and attractors as text and as JSON.

use anyhow::Result;
use hop_memory::{Attractor, Model, Tie, Update};
use hop_plot::states::{LISTED_NEURONS, SHOWN_NEURONS, StateMap};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::session::{Job, Report, Session, Streamed};
use crate::text::{count, number, percent, table};

/// The most states of one attractor that fit in the table.
const SHOWN_MEMBERS: usize = 4;

/// The most states of one attractor that JSON names: as many as a fully listed network has.
const LISTED_MEMBERS: usize = 1 << LISTED_NEURONS;

pub struct StatesReport {
    pub map: StateMap,
    seconds: f64,
}

#[derive(Serialize)]
struct Document<Attractors, States> {
    neurons: usize,
    attractor_count: usize,
    seconds: f64,
    attractors: Attractors,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<States>,
}

impl Report for StatesReport {
    fn text(&self) -> String {
        let census = &self.map.states.census;
        let mut text = String::new();
        if self.map.neurons() <= SHOWN_NEURONS {
            let rows = self.map.all().map(|state| self.state_cells(state));
            text += &table(&["state", "energy", "next (probability)"], rows);
            text += "\n";
        }
        let rows = census.attractors.iter().map(|attractor| self.attractor_cells(attractor));
        text += &table(&["attractor", "kind", "energy", "basin", "share"], rows);
        text += &format!(
            "{} and {}",
            count(self.map.all().len(), "state"),
            count(census.count, "attractor")
        );
        if census.attractors.len() < census.count {
            text += &format!("; basins are counted for the lowest {}", census.attractors.len());
        }
        text + "\n"
    }

    fn json(&self) -> impl Serialize {
        let census = &self.map.states.census;
        let attractors =
            Streamed(|| census.attractors.iter().map(|found| self.attractor_json(found)));
        let states = Streamed(|| self.map.all().map(|state| self.state_json(state)));
        Document {
            neurons: self.map.neurons(),
            attractor_count: census.count,
            seconds: self.seconds,
            attractors,
            states: (self.map.neurons() <= LISTED_NEURONS).then_some(states),
        }
    }
}

impl StatesReport {
    pub fn new(model: &Model, update: Update, tie: Tie, session: &Session) -> Result<Self> {
        let (states, seconds) =
            session.watch(Job::Whole, |observer| model.states(update, tie, observer))?;
        Ok(Self { map: StateMap { states, labels: model.labels() }, seconds })
    }

    fn state_cells(&self, state: u32) -> Vec<String> {
        let describe = |(next, probability)| {
            format!("{} ({})", self.map.name(next), self.map.fraction(probability))
        };
        let moves: Vec<String> =
            self.map.states.space.transitions(state).into_iter().map(describe).collect();
        vec![self.map.name(state), number(self.map.energy(state)), moves.join(", ")]
    }

    fn state_json(&self, state: u32) -> Value {
        let entry = |(next, probability): (u32, f64)| (self.map.name(next), probability.into());
        let next: Map<String, Value> =
            self.map.states.space.transitions(state).into_iter().map(entry).collect();
        json!({ "state": self.map.name(state), "energy": self.map.energy(state), "next": next })
    }

    fn attractor_cells(&self, attractor: &Attractor) -> Vec<String> {
        let mut members = self.members(attractor, SHOWN_MEMBERS).join(" ");
        if attractor.states.len() > SHOWN_MEMBERS {
            members += " …";
        }
        let share = percent(attractor.basin as f64 / self.map.all().len() as f64);
        vec![
            members,
            self.map.kind(attractor),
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
        attractor.states.iter().take(most).map(|&state| self.map.name(state)).collect()
    }
}
