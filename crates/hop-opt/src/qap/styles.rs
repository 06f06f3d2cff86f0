//! The styles of search that compete on a quadratic assignment.

use hop_core::{Random, Result};

use super::instance::Instance;
use super::network::{Network, Weights};
use super::tabu;
use crate::local::pace::{Pace, Score};
use crate::local::swaps::{Swaps, propose_swaps};
use crate::local::thermostat::{Heat, Thermostat};
use crate::local::tournament::{Entry, Styles};

/// The sweeps of a search with no budget, for each facility.
const DEFAULT_SWEEPS_FOR_A_FACILITY: u64 = 5000;

/// The most work of a search with no budget: some seconds.
const MOST_DEFAULT_WORK: u64 = 4_000_000_000;

pub(super) fn entry(instance: &Instance, state: Vec<usize>) -> Result<Entry<Vec<usize>>> {
    Ok(Entry { score: Score::feasible(instance.cost(&state)?), state })
}

#[derive(Clone, Copy)]
enum Style {
    /// Cooling, this many times in a run. Many short anneals suit costs of very unequal sizes.
    Anneal { heat: Heat, cycles: u32 },
    /// Tabu search, with a tenure of up to this many steps for each facility.
    Tabu { tenure: f64 },
}

const STYLES: [Style; 6] = [
    Style::Anneal { heat: Heat { first: 0.05, last: 0.002 }, cycles: 1 },
    Style::Tabu { tenure: 0.5 },
    Style::Anneal { heat: Heat { first: 0.3, last: 0.005 }, cycles: 8 },
    Style::Anneal { heat: Heat { first: 0.15, last: 0.003 }, cycles: 2 },
    Style::Anneal { heat: Heat { first: 0.015, last: 0.001 }, cycles: 1 },
    Style::Tabu { tenure: 2.0 },
];

pub(super) struct Solver<'a> {
    instance: &'a Instance,
    weights: Weights,
}

impl<'a> Solver<'a> {
    pub(super) fn new(instance: &'a Instance) -> Self {
        Self { instance, weights: Weights::new(instance) }
    }

    fn entry(&self, state: Vec<usize>) -> Entry<Vec<usize>> {
        entry(self.instance, state).expect("swaps keep a permutation")
    }
}

impl Styles for Solver<'_> {
    type State = Vec<usize>;

    fn count(&self) -> usize {
        STYLES.len()
    }

    fn sweep_work(&self) -> u64 {
        let size = self.instance.size() as u64;
        size * size + self.weights.update_work()
    }

    fn default_work(&self) -> u64 {
        let sweeps = DEFAULT_SWEEPS_FOR_A_FACILITY * self.instance.size() as u64;
        (sweeps * self.sweep_work()).min(MOST_DEFAULT_WORK)
    }

    fn run(
        &self,
        style: usize,
        start: Option<&Vec<usize>>,
        pace: &mut Pace<'_>,
        mut random: Random,
    ) -> Entry<Vec<usize>> {
        let first = self.entry(start.cloned().unwrap_or_else(|| {
            let mut locations: Vec<usize> = (0..self.instance.size()).collect();
            random.shuffle(&mut locations);
            locations
        }));
        let goes_on = |work| pace.fraction(work, first.score).is_some();
        let Some(mut network) = Network::new(&self.weights, &first, goes_on) else { return first };
        match STYLES[style] {
            Style::Anneal { heat, cycles } => {
                let ceiling = network.typical_change();
                let thermostat = Thermostat::new(heat, ceiling, start.is_some(), random);
                anneal(&mut network, thermostat, cycles, pace);
            }
            Style::Tabu { tenure } => {
                let longest_tenure = (tenure * network.items() as f64) as usize;
                tabu::run(&mut network, longest_tenure, pace, &mut random);
            }
        }
        self.entry(network.best.state)
    }
}

fn anneal(network: &mut Network<'_>, mut thermostat: Thermostat, cycles: u32, pace: &mut Pace<'_>) {
    let size = network.items();
    for facility in (0..size).cycle() {
        let Some(fraction) = pace.fraction(network.work, network.best.score) else { break };
        propose_swaps(network, facility, &mut thermostat);
        network.work += (size - facility) as u64;
        thermostat.regulate((fraction * f64::from(cycles)).fract());
    }
}
