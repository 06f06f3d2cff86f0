//! How the constraint neurons learn, between sweeps.
//!
//! A broken row's weight grows, and all weights leak back towards their mean. A common factor falls
//! while the rows hold and rises while they do not, which keeps the state near the edge of feasibility.

use super::styles::Style;
use crate::constrained::network::{Network, Response};

/// The common factor's rise over its fall, so that about one sweep in ten meets a feasible state.
const RISE_OVER_FALL: f64 = 0.1;

/// However short a run, each weight can grow by e to this power within it.
const GROWTH_IN_A_RUN: f64 = 10.0;

/// The most that a weight grows in a sweep, as a share.
const FASTEST_GROWTH: f64 = 0.5;

/// The common factor's least rise, as a share of the growth that a short run calls for. It lets even
/// a very short run end feasible.
const RISE_IN_HASTE: f64 = 0.3;

/// Early in a run, this share of the rows may be broken at once and still count as holding. In a
/// large problem some row is always broken while there is any heat.
const TOLERATED_SHARE: f64 = 0.002;

/// The share of a run by which that tolerance has fallen to nothing.
const END_OF_TOLERANCE: f64 = 0.8;

/// A common factor stays within this multiple of the typical field, in either direction.
const WIDEST_FACTOR: f64 = 1e9;

/// Weights are levelled once they may have grown by e to this power, if that is cheap enough.
const GROWTH_BEFORE_LEVELLING: f64 = 2.0;

/// Weights are levelled whatever it costs after this growth, before they swamp each other in sums.
const MOST_GROWTH_BEFORE_LEVELLING: f64 = 20.0;

/// The other work between two levellings, over the work of one.
const WORK_BETWEEN_LEVELLINGS: u64 = 8;

/// Under a quadratic response, the cost in temperatures of passing a lone row by one typical
/// coefficient. It is divided by the root of the rows that a neuron is in, so that flips stay possible.
const STIFFNESS: f64 = 0.7;

/// The share by which that stiffness falls in a sweep that meets a feasible state, and rises in one
/// that does not.
const SOFTENING: f64 = 0.02;
const STIFFENING: f64 = 0.0005;

/// The share of a capacity's excess that goes into its multiplier in a sweep.
const STEERING: f64 = 0.03;

/// How far below its limit a capacity's mean sum is held, in typical coefficients.
const CLEARANCE: f64 = 0.1;

pub(super) struct Feedback {
    style: Style,
    /// The typical field, which is the unit of the common factors. With no objective there is none.
    scale: Option<f64>,
    /// The stiffness of a quadratic response over its least.
    stiffening: f64,
    sweeps: u64,
    growth_since_levelling: f64,
    /// The work at which levelling is cheap enough again.
    next_levelling: u64,
}

impl Feedback {
    pub(super) fn new(style: Style, network: &mut Network<'_>, scale: Option<f64>) -> Self {
        network.counting_factor = scale.unwrap_or(1.0);
        network.capacity_factor = scale.unwrap_or(1.0);
        Self {
            style,
            scale,
            stiffening: 1.0,
            sweeps: 0,
            growth_since_levelling: 0.0,
            next_levelling: 0,
        }
    }

    /// Learns from the sweep that has brought the run to this fraction.
    pub(super) fn adapt(&mut self, network: &mut Network<'_>, temperature: f64, fraction: f64) {
        self.sweeps += 1;
        let haste = (GROWTH_IN_A_RUN * fraction / self.sweeps as f64).min(FASTEST_GROWTH);
        let growth = self.style.growth.max(haste);
        let holds = rows_hold(network, fraction);
        let common = self.common_step(holds, haste);

        if self.style.pricing > 0.0 {
            network.reprice(self.style.pricing * temperature);
        }
        network.work += network.counters.strengthen_broken(1.0 + growth) as u64;
        network.counting_factor = self.bounded(network.counting_factor * common);
        match self.style.response {
            Response::Linear => {
                network.gauges.strengthen_broken(1.0 + growth);
                network.capacity_factor = self.bounded(network.capacity_factor * common);
            }
            Response::Quadratic => self.steer(network, temperature, holds, haste),
        }

        self.growth_since_levelling += growth;
        let is_cheap = network.work >= self.next_levelling;
        let most = if is_cheap { GROWTH_BEFORE_LEVELLING } else { MOST_GROWTH_BEFORE_LEVELLING };
        if self.growth_since_levelling > most {
            self.level(network);
        }
    }

    fn common_step(&self, holds: bool, haste: f64) -> f64 {
        let fall = self.style.relief * self.style.growth;
        match self.scale {
            None => 1.0,
            Some(_) if holds => 1.0 / (1.0 + fall.max(haste)),
            Some(_) => 1.0 + (RISE_OVER_FALL * fall).max(RISE_IN_HASTE * haste),
        }
    }

    fn bounded(&self, factor: f64) -> f64 {
        let scale = self.scale.unwrap_or(1.0);
        factor.clamp(scale / WIDEST_FACTOR, scale * WIDEST_FACTOR)
    }

    fn steer(&mut self, network: &mut Network<'_>, temperature: f64, holds: bool, haste: f64) {
        let step = if holds {
            1.0 - SOFTENING.max(haste)
        } else {
            1.0 + STIFFENING.max(RISE_IN_HASTE * haste)
        };
        self.stiffening = (self.stiffening * step).clamp(1.0, WIDEST_FACTOR);
        let wiring = network.wiring;
        let rows_of_a_neuron = (wiring.capacity_terms() as f64 / wiring.neurons() as f64).max(1.0);
        let factor = self.stiffening * temperature * STIFFNESS / rows_of_a_neuron.sqrt();
        let clearance = CLEARANCE / self.stiffening.sqrt();
        network.gauges.steer(STEERING.max(haste), clearance, network.capacity_factor / factor);
        network.capacity_factor = factor;
        network.work += wiring.capacity_rows() as u64;
    }

    /// Leaks the weights, and moves their means into the common factors.
    fn level(&mut self, network: &mut Network<'_>) {
        let share = self.style.leak * std::mem::take(&mut self.growth_since_levelling);
        let counting = network.counting_factor * network.counters.level_weights(share);
        let is_linear = self.style.response == Response::Linear;
        let capacity =
            is_linear.then(|| network.capacity_factor * network.gauges.level_weights(share));
        // With no objective only their ratio matters, so the larger stays at 1.
        let unit = if self.scale.is_some() { 1.0 } else { counting.max(capacity.unwrap_or(0.0)) };
        network.counting_factor = self.bounded(counting / unit);
        if let Some(capacity) = capacity {
            network.capacity_factor = self.bounded(capacity / unit);
        }
        network.measure();

        let wiring = network.wiring;
        let work = (wiring.row_terms() + 4 * wiring.rows()) as u64;
        network.work += work;
        self.next_levelling = network.work + WORK_BETWEEN_LEVELLINGS * work;
    }
}

/// Whether the last sweep met a state that is feasible, or early in a run, nearly so.
fn rows_hold(network: &mut Network<'_>, fraction: f64) -> bool {
    let tolerance = TOLERATED_SHARE * (1.0 - fraction / END_OF_TOLERANCE).max(0.0);
    let fewest = std::mem::replace(&mut network.fewest_broken, usize::MAX).min(network.broken());
    fewest as f64 <= tolerance * network.wiring.rows() as f64
}
