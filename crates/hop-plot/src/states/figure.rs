//! The plot of a state space: a diagram of a tiny one, and a summary of any other.

use std::collections::HashMap;

use hop_memory::Update;

use super::map::{SHOWN_NEURONS, StateMap};
use crate::plot::{Chart, Figure, Series, Style};
use crate::text::number;

/// The steps from the lowest energy to the highest, which leave room for each marker.
const ENERGY_STEPS: usize = 30;

/// The most attractors that get a dot. More would only darken the chart.
const PLOTTED_ATTRACTORS: usize = 2000;

/// Multiples of this nearly irrational share spread evenly, so levels of states seldom line up.
const GOLDEN_SHARE: f64 = 0.618;

/// The least and the range of a state's shift within its slot, as shares of the slot's width.
const LEAST_SHIFT: f64 = 0.15;
const SHIFT_RANGE: f64 = 0.7;

/// The right end of the diagram. It is past 1, to leave room for the last state's name.
const DIAGRAM_WIDTH: f64 = 1.05;

/// Every state and move of a tiny network, or else its energies and attractors.
pub fn figure(map: &StateMap) -> Figure {
    if map.neurons() <= SHOWN_NEURONS {
        return Figure::default().below(diagram(map));
    }
    Figure::default().below(histogram(map.states.space.energies())).beside(basins(map))
}

fn histogram(energies: &[f64]) -> Chart {
    let lowest = energies.iter().copied().fold(f64::MAX, f64::min);
    let highest = energies.iter().copied().fold(f64::MIN, f64::max);
    let step = ((highest - lowest) / ENERGY_STEPS as f64).max(f64::MIN_POSITIVE);
    let mut counts = [0.0; ENERGY_STEPS + 1];
    for energy in energies {
        counts[((energy - lowest) / step).round() as usize] += 1.0;
    }
    let occupied = counts.into_iter().enumerate().filter(|&(_, states)| states > 0.0);
    let points = occupied.map(|(bin, states)| (lowest + bin as f64 * step, states));
    Chart::new(
        "States by energy",
        ["energy", "states"],
        [Series::new("", Style::Marked, 0, points)],
    )
}

fn basins(map: &StateMap) -> Chart {
    let states = map.all().len() as f64;
    let attractors = map.states.census.attractors.iter().take(PLOTTED_ATTRACTORS);
    let points = attractors.map(|attractor| (attractor.energy, attractor.basin as f64 / states));
    let axes = ["energy", "share of states that can reach it"];
    Chart::new("Attractors", axes, [Series::new("", Style::Dots, 1, points)])
}

/// Each state at the height of its energy, with an arrow for each move.
fn diagram(map: &StateMap) -> Chart {
    let places = places(map);
    let attracting = map.attracting();
    let mut transient = Series::new("transient", Style::Dots, 0, []);
    let mut attractor = Series::new("attractor", Style::Dots, 1, []);
    let mut notes = Vec::new();
    let mut arrows = Vec::new();
    for (state, &place) in map.all().zip(&places) {
        let dots = if attracting.contains(&state) { &mut attractor } else { &mut transient };
        dots.points.push(place);
        notes.push((place, map.name(state)));
        for (next, _) in map.states.space.transitions(state) {
            if next != state {
                arrows.push((place, places[next as usize]));
            }
        }
    }
    let title = match map.states.space.update() {
        Update::Sync => "States by energy, and the moves between them".into(),
        Update::Async => format!(
            "States by energy. Each move has probability {}; otherwise the state stays",
            map.fraction(1.0 / map.neurons() as f64)
        ),
    };
    let chart = Chart::new(title, ["", "energy"], [transient, attractor]);
    Chart { ranges: [Some(0.0..DIAGRAM_WIDTH), None], notes, arrows, ..chart }
}

/// Where each state is drawn. Each level is shifted, so that arrows miss the states between their ends.
fn places(map: &StateMap) -> Vec<(f64, f64)> {
    let mut levels: HashMap<String, Vec<u32>> = HashMap::new();
    for state in map.all() {
        levels.entry(number(map.energy(state))).or_default().push(state);
    }
    let mut places = vec![(0.0, 0.0); map.all().len()];
    for level in levels.values() {
        let shift = LEAST_SHIFT + SHIFT_RANGE * (f64::from(level[0]) * GOLDEN_SHARE).fract();
        for (slot, &state) in level.iter().enumerate() {
            places[state as usize] =
                ((slot as f64 + shift) / level.len() as f64, map.energy(state));
        }
    }
    places
}
