//! Discrete simulated bifurcation (Goto et al., Science Advances 7, 2021).
//!
//! Each neuron is a particle between walls at ±1. It is pushed by the signs of the others, and held
//! to the middle by a spring that slackens over the run.

use std::sync::Arc;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{Network, Random, Result, State};
use hop_dynamics::Stop;

use super::engine::{Engine, Replicas, Stage, Tuning};
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::rows::{Replica, Rows, flip_marked, is_dense};

/// The force of a typical field, where the spring's stiffness starts at 1. It is the paper's value.
const COUPLING: f64 = 0.5;

/// Positions and momenta start within this distance of 0, as in the paper.
const INITIAL_RANGE: f32 = 0.1;

/// The longest run has this many steps for each neuron. Restarts then pay better.
const MOST_STEPS_PER_NEURON: u64 = 10;

pub(super) struct Bifurcation<T> {
    rows: Arc<Rows<T>>,
}

impl<T> Bifurcation<T> {
    pub(super) fn new(rows: Arc<Rows<T>>) -> Self {
        Self { rows }
    }
}

impl<T: Lane> Engine for Bifurcation<T> {
    fn start(&self, starts: &[State], random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let neurons = self.rows.network.neurons();
        let mut positions = near_zero(neurons, random);
        let momenta = near_zero(neurons, random);
        if let Some(start) = starts.first() {
            for (position, is_high) in positions.iter_mut().zip(start.iter()) {
                *position = if is_high { INITIAL_RANGE } else { -INITIAL_RANGE };
            }
        }
        // A strong mean coupling swings all the particles together, which needs shorter steps.
        let mean_coupling = self.rows.scale.mean_coupling.abs() as f32;
        let time_step = (1.0 + mean_coupling / 2.0).sqrt().recip();
        let replica = self.rows.replica(&signs(&positions));
        Ok(Box::new(Particles { replica, positions, momenta, time_step }))
    }

    fn tuning(&self) -> Tuning {
        let neurons = self.rows.network.neurons();
        let longest_run = MOST_STEPS_PER_NEURON * neurons as u64;
        Tuning::for_one_replica(neurons, is_dense(&self.rows.network), longest_run)
    }
}

fn near_zero(count: usize, random: &mut Random) -> Vec<f32> {
    (0..count).map(|_| 2.0 * INITIAL_RANGE * random.unit() as f32 - INITIAL_RANGE).collect()
}

#[inline(always)]
fn signs(positions: &[f32]) -> State {
    State::from_slice(positions, |position| position > 0.0)
}

struct Particles<'a, T> {
    /// The signs of the positions, and the fields that they make.
    replica: Replica<'a, T>,
    positions: Vec<f32>,
    momenta: Vec<f32>,
    time_step: f32,
}

impl<T: Lane> Replicas for Particles<'_, T> {
    fn sweep(&mut self, stage: Stage<'_>) -> Option<Stop> {
        let stiffness = 1.0 - stage.fraction as f32;
        dispatch!(self.replica.rows.level, simd => advance(simd, self, stiffness));
        None
    }

    fn energies(&self) -> Vec<f64> {
        vec![self.replica.energy()]
    }

    fn state(&self, _: usize) -> State {
        self.replica.state()
    }
}

/// One symplectic Euler step. Only the particles that cross the middle change any field.
#[simd]
fn advance<S: Simd, T: Lane>(simd: S, particles: &mut Particles<'_, T>, stiffness: f32) {
    let replica = &mut particles.replica;
    let coupling = (COUPLING / replica.rows.scale.rms_field) as f32;
    let time_step = particles.time_step;
    let motions = particles.positions.iter_mut().zip(&mut particles.momenta);
    for ((position, momentum), &field) in motions.zip(replica.fields.iter()) {
        let force = coupling * field.into() as f32 - stiffness * *position;
        let new_momentum = *momentum + time_step * force;
        let new_position = *position + time_step * new_momentum;
        // A particle that hits a wall stops there.
        *position = new_position.clamp(-1.0, 1.0);
        *momentum = if new_position.abs() > 1.0 { 0.0 } else { new_momentum };
    }
    let crossed = signs(&particles.positions).zip_with(&replica.state(), |new, old| new ^ old);
    flip_marked(simd, replica, &crossed);
}
