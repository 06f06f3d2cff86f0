//! Trying every state of a tiny network.

use crate::constrained::network::{Held, Move, Network, Response, Wiring};

/// The most states, times the terms that a move touches, that are tried one by one. That takes some
/// tens of milliseconds, which a search would take too.
const MOST_WORK: f64 = 2e7;

/// The cost of a move beyond its terms, counted in terms.
const WORK_OF_A_MOVE: f64 = 10.0;

pub(in crate::constrained) fn is_tiny(wiring: &Wiring) -> bool {
    let states: f64 = wiring.ranges.iter().map(|range| range + 1.0).product();
    let terms = (wiring.row_terms() + wiring.weights()) as f64 / wiring.neurons().max(1) as f64;
    states * (WORK_OF_A_MOVE + terms) <= MOST_WORK
}

/// The best value of every variable. A reflected Gray code reaches each state in one move.
pub(in crate::constrained) fn try_every_state(wiring: &Wiring) -> Vec<i64> {
    let neurons = wiring.neurons();
    let mut network = Network::new(wiring, vec![0.0; neurons], Held::Nothing, Response::Linear);
    let mut steps = vec![1.0; neurons];
    let mut neuron = 0;
    while neuron < neurons {
        let step = steps[neuron];
        if (0.0..=wiring.ranges[neuron]).contains(&(network.value(neuron) + step)) {
            network.apply(Move { neuron, step });
            network.note_state();
            neuron = 0;
        } else {
            steps[neuron] = -step;
            neuron += 1;
            if neuron == neurons / 2 {
                network.measure();
            }
        }
    }
    wiring.to_variables(network.best_values())
}
