//! Sweeps of two-valued neurons under soft capacities.
//!
//! There, most neurons are far from flipping for long spells, and most states break some row by a
//! little. So a sweep skips the former, and then looks among the neighbours for a state that fits.

use super::flips::sweep_bits;
use crate::constrained::network::Network;
use crate::local::thermostat::Thermostat;

/// One sweep in this many proposes every neuron.
const SWEEPS_FOR_A_FULL_ONE: u64 = 32;

/// The first sweeps are all full, since the multipliers are still far from their values.
const FIRST_FULL_SWEEPS: u64 = 64;

/// A neuron whose flip costs more than this many temperatures sleeps until the next full sweep.
const AWAKE_WITHIN: f64 = 20.0;

/// A neuron whose flip costs less than this many temperatures is tried in pairs.
const NEAR_WITHIN: f64 = 8.0;

/// The most neurons that are tried in pairs, which then cost about as much as the sweep.
const MOST_NEAR: usize = 64;

/// What a flip does to the cost, and to the sum of the tightest row.
struct Flip {
    neuron: usize,
    cost: f64,
    rise: f64,
}

#[derive(Default)]
pub(super) struct SoftSweeps {
    sweeps: u64,
    awake: Vec<u32>,
    near: Vec<usize>,
    flips: Vec<Flip>,
}

impl SoftSweeps {
    pub(super) fn sweep(
        &mut self,
        bits: &[u32],
        network: &mut Network<'_>,
        thermostat: &mut Thermostat,
    ) {
        let temperature = thermostat.temperature();
        if self.sweeps < FIRST_FULL_SWEEPS || self.sweeps.is_multiple_of(SWEEPS_FOR_A_FULL_ONE) {
            self.awake.clear();
            sweep_bits(bits, network, thermostat, |neuron, change| {
                if change < AWAKE_WITHIN * temperature {
                    self.awake.push(neuron as u32);
                }
            });
        } else {
            self.near.clear();
            sweep_bits(&self.awake, network, thermostat, |neuron, change| {
                if change < NEAR_WITHIN * temperature && self.near.len() < MOST_NEAR {
                    self.near.push(neuron);
                }
            });
            if network.best_score().broken == 0 && network.counters.broken().is_empty() {
                self.look_around(network);
            }
        }
        self.sweeps += 1;
    }

    /// Notes any new best state that is one or two flips away. The present state stays.
    fn look_around(&mut self, network: &mut Network<'_>) {
        let tightest = network.gauges.tightest();
        let room = -network.gauges.excess(tightest);
        self.flips.clear();
        for &neuron in &self.near {
            let rise = network.flip_of(neuron).step * network.gauges.coefficient(tightest, neuron);
            self.flips.push(Flip { neuron, cost: network.cost_of_flip(neuron), rise });
        }
        network.work += (self.flips.len() * (8 + self.flips.len() / 4)) as u64;

        for (place, first) in self.flips.iter().enumerate() {
            let most_cost = network.best_score().cost - network.score().cost - first.cost;
            let most_rise = room - first.rise;
            if 0.0 < most_cost && 0.0 <= most_rise {
                visit_if_it_fits(network, &[first.neuron]);
            }
            for second in &self.flips[..place] {
                // Either test alone passes about half the time, so one branch is much quicker than two.
                if (second.cost < most_cost) & (second.rise <= most_rise) {
                    visit_if_it_fits(network, &[first.neuron, second.neuron]);
                }
            }
        }
    }
}

fn visit_if_it_fits(network: &mut Network<'_>, neurons: &[usize]) {
    network.work += 10;
    if network.would_fit(neurons) {
        neurons.iter().for_each(|&neuron| network.flip(neuron));
        network.note_state();
        neurons.iter().for_each(|&neuron| network.flip(neuron));
    }
}
