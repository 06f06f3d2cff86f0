//! The mean-field equations, iterated at a falling temperature.
//!
//! With a multiplier u for each end, the neuron of the join between ends a and b has
//!
//! ```text
//! activity = 2 ^ ((u[a] + u[b] - cost) / T)
//! output   = activity × the resistance between their pieces
//! ```
//!
//! and each multiplier moves so that the outputs at its end come to sum to 1. The resistance is
//! the [reaction](super::reaction). Costs and temperatures are in the part's own unit.
//!
//! Lanes never mix, and no operation is fused, so the outputs are the same on every processor.

#![expect(clippy::needless_range_loop, reason = "the indices are those of the equations")]

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::layout::{Joins, LANES, MOST_PIECES, SIDES};
use super::reaction::Circuit;
use crate::tsp::snapshots::Snapshots;

/// The first temperature. The outputs are still spread over many tours there.
pub(super) const HOT: f32 = 0.15;

/// The last temperature. Most outputs are then near 0 or 1, and few activities meet their bounds.
pub(super) const COLD: f32 = 0.03;

/// How far a multiplier moves for each doubling of its end's sum, in temperatures. It is above 1
/// because the reaction takes back part of every move.
pub(super) const RATE: f32 = 1.5;

/// The share of a multiplier's last move that it makes again. More would oscillate.
pub(super) const MOMENTUM: f32 = 0.45;

/// The least that an end's sum is taken to be, so that no move overshoots far.
pub(super) const LEAST_SUM: f32 = 0.03;

/// How much the bits of an `f32`, read as an integer, grow when its value doubles.
const BITS_PER_DOUBLING: f32 = (1 << 23) as f32;

/// The bits of the `f32` 1.0, read as an integer.
const BITS_OF_ONE: f32 = 127.0 * BITS_PER_DOUBLING;

/// An activity stays within this many doublings of 1, so that the circuit's products stay normal.
pub(super) const MOST_DOUBLINGS: f32 = 50.0;

/// Cools each lane's network, and returns its outputs. `snapshots` gets the first lane's steps.
pub fn cool(level: Level, costs: &Joins, steps: u32, snapshots: Option<&mut Snapshots>) -> Joins {
    if costs.ways == SIDES.len() {
        dispatch!(level, simd => cool_with::<_, 4>(simd, costs, steps, snapshots))
    } else {
        dispatch!(level, simd => cool_with::<_, 2>(simd, costs, steps, snapshots))
    }
}

type PerEnd<S> = [[<S as Simd>::f32s; 2]; MOST_PIECES];

#[simd]
fn cool_with<S: Simd, const WAYS: usize>(
    simd: S,
    costs: &Joins,
    steps: u32,
    mut snapshots: Option<&mut Snapshots>,
) -> Joins {
    let mut outputs = Joins::zeros(costs.pieces(), WAYS == SIDES.len());
    let mut network = Network::<S, WAYS>::new(simd, costs.pieces());
    let cooling_factor = libm::powf(COLD / HOT, 1.0 / (steps - 1).max(1) as f32);
    for first_lane in (0..LANES).step_by(S::f32s::LEN) {
        network.start(costs, first_lane);
        let mut temperature = HOT;
        for _ in 0..steps {
            network.set_activities(temperature);
            network.circuit.solve(simd);
            let sums = network.set_outputs();
            network.move_multipliers(&sums, temperature);
            temperature *= cooling_factor;
            if let Some(snapshots) = snapshots.as_mut().filter(|_| first_lane == 0) {
                network.store(&mut outputs, first_lane);
                snapshots.record(outputs.first_lane());
            }
        }
        network.store(&mut outputs, first_lane);
    }
    outputs
}

/// As many networks as a vector has lanes.
struct Network<S: Simd, const WAYS: usize> {
    simd: S,
    pieces: usize,
    /// For each pair of pieces, the cost of each join.
    costs: Vec<[S::f32s; WAYS]>,
    /// Each neuron's activity, and after the reaction its output.
    neurons: Vec<[S::f32s; WAYS]>,
    /// The Lagrange multipliers that make the outputs at each end sum to 1.
    multipliers: PerEnd<S>,
    /// How far each multiplier moved in the last step.
    velocities: PerEnd<S>,
    circuit: Circuit<S>,
}

impl<S: Simd, const WAYS: usize> Network<S, WAYS> {
    #[inline(always)]
    fn new(simd: S, pieces: usize) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        let per_join = vec![[zero; WAYS]; pieces * (pieces - 1) / 2];
        Self {
            simd,
            pieces,
            costs: per_join.clone(),
            neurons: per_join,
            multipliers: [[zero; 2]; MOST_PIECES],
            velocities: [[zero; 2]; MOST_PIECES],
            circuit: Circuit::new(simd, pieces),
        }
    }

    #[inline(always)]
    fn per_end(&self, value: f32) -> PerEnd<S> {
        [[S::f32s::splat(self.simd, value); 2]; MOST_PIECES]
    }

    /// Takes the costs of some lanes, and starts each multiplier at half of its end's cheapest join.
    #[inline(always)]
    fn start(&mut self, costs: &Joins, first_lane: usize) {
        for (cost, lanes) in self.costs.as_flattened_mut().iter_mut().zip(&costs.values) {
            *cost = S::f32s::from_slice(self.simd, &lanes[first_lane..][..S::f32s::LEN]);
        }
        let mut least = self.per_end(f32::MAX);
        for high in 1..self.pieces {
            for (low, costs) in self.costs[pairs_below(high)..][..high].iter().enumerate() {
                for way in 0..WAYS {
                    let [low_side, high_side] = SIDES[way];
                    least[low][low_side] = least[low][low_side].min(costs[way]);
                    least[high][high_side] = least[high][high_side].min(costs[way]);
                }
            }
        }
        for piece in 0..self.pieces {
            for side in 0..2 {
                self.multipliers[piece][side] = least[piece][side] * 0.5;
            }
        }
        self.velocities = self.per_end(0.0);
    }

    /// Sets each activity, and the conductance between each two pieces, which is the sum of theirs.
    #[inline(always)]
    fn set_activities(&mut self, temperature: f32) {
        let gain = BITS_PER_DOUBLING / temperature;
        let mut drives = self.multipliers;
        for drive in drives[..self.pieces].as_flattened_mut() {
            *drive = *drive * gain + BITS_OF_ONE / 2.0;
        }
        for high in 1..self.pieces {
            let costs = &self.costs[pairs_below(high)..][..high];
            let neurons = &mut self.neurons[pairs_below(high)..][..high];
            let wires = &mut self.circuit.conductances[high * self.pieces..][..high];
            let high_drives = drives[high];
            for (low, low_drives) in drives[..high].iter().enumerate() {
                let mut wire = S::f32s::splat(self.simd, 0.0);
                for way in 0..WAYS {
                    let [low_side, high_side] = SIDES[way];
                    let bits =
                        low_drives[low_side] + high_drives[high_side] - costs[low][way] * gain;
                    let bits = bits
                        .max(BITS_OF_ONE - MOST_DOUBLINGS * BITS_PER_DOUBLING)
                        .min(BITS_OF_ONE + MOST_DOUBLINGS * BITS_PER_DOUBLING);
                    // Read as a float, this integer is the power of two, in straight lines between whole powers.
                    let activity: S::f32s = bits.to_int::<S::i32s>().bitcast();
                    neurons[low][way] = activity;
                    wire = if way == 0 { activity } else { wire + activity };
                }
                wires[low] = wire;
            }
        }
    }

    /// Turns activities into outputs, and returns their sum at each end.
    #[inline(always)]
    fn set_outputs(&mut self) -> PerEnd<S> {
        let mut sums = self.per_end(0.0);
        for high in 1..self.pieces {
            let neurons = &mut self.neurons[pairs_below(high)..][..high];
            let resistances = &self.circuit.resistances[high * self.pieces..][..high];
            let mut high_sums = sums[high];
            for (low, low_sums) in sums[..high].iter_mut().enumerate() {
                for way in 0..WAYS {
                    let [low_side, high_side] = SIDES[way];
                    let output = neurons[low][way] * resistances[low];
                    neurons[low][way] = output;
                    low_sums[low_side] += output;
                    high_sums[high_side] += output;
                }
            }
            sums[high] = high_sums;
        }
        sums
    }

    #[inline(always)]
    fn move_multipliers(&mut self, sums: &PerEnd<S>, temperature: f32) {
        let rate = RATE * temperature / BITS_PER_DOUBLING;
        for piece in 0..self.pieces {
            for side in 0..2 {
                // The bits of a float are its logarithm, in the same straight lines.
                let bits =
                    sums[piece][side].max(LEAST_SUM).bitcast::<S::i32s>().to_float::<S::f32s>();
                let velocity =
                    self.velocities[piece][side] * MOMENTUM - (bits - BITS_OF_ONE) * rate;
                self.velocities[piece][side] = velocity;
                self.multipliers[piece][side] += velocity;
            }
        }
    }

    #[inline(always)]
    fn store(&self, outputs: &mut Joins, first_lane: usize) {
        for (output, lanes) in self.neurons.as_flattened().iter().zip(&mut outputs.values) {
            output.store_slice(&mut lanes[first_lane..][..S::f32s::LEN]);
        }
    }
}

/// The pairs among the pieces below this one.
#[inline(always)]
fn pairs_below(piece: usize) -> usize {
    piece * (piece - 1) / 2
}
