//! Discrete simulated bifurcation (Goto et al., Science Advances 7, 2021).
//!
//! Each neuron is a particle between walls at ±1. It is pushed by the signs of the others, and held
//! to the middle by a spring that slackens over the run.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{Network, Random, Result, State};
use hop_dynamics::Stop;

use super::engine::{Engine, Pace, Replicas};

use super::lane::Lane;
use super::rows::{Replica, Rows, flip_all};

/// The push of a field of the usual spread, beside a spring of strength 1.
const COUPLING: f64 = 0.5;

pub(super) struct Bifurcation<'a, T>(Rows<'a, T>);

impl<'a, T> Bifurcation<'a, T> {
    pub(super) fn new(rows: Rows<'a, T>) -> Self {
        Self(rows)
    }
}

impl<T: Lane> Engine for Bifurcation<'_, T> {
    fn start(&self, random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let neurons = self.0.network.neurons();
        let [positions, momenta] = [(); 2]
            .map(|()| (0..neurons).map(|_| 0.2 * random.unit() as f32 - 0.1).collect::<Vec<_>>());
        // A strong mean coupling would swing all the particles together, and needs shorter steps.
        let step = (1.0 + self.0.scale.mean.abs() as f32 / 2.0).sqrt().recip();
        Ok(Box::new(Particles {
            replica: self.0.replica(&State::from_slice(&positions, |x| x > 0.0)),
            positions,
            momenta,
            step,
        }))
    }

    fn pace(&self) -> Pace {
        self.0.pace(10)
    }
}

struct Particles<'a, T> {
    replica: Replica<'a, T>,
    positions: Vec<f32>,
    momenta: Vec<f32>,
    step: f32,
}

impl<T: Lane> Replicas for Particles<'_, T> {
    fn sweep(&mut self, fraction: f64) -> Option<Stop> {
        dispatch!(Level::new(), simd => advance(simd, self, fraction as f32));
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
fn advance<S: Simd, T: Lane>(
    simd: S,
    Particles { replica, positions, momenta, step }: &mut Particles<'_, T>,
    fraction: f32,
) {
    let (coupling, step) = ((COUPLING / replica.rows.scale.spread) as f32, *step);
    for ((position, momentum), &field) in
        positions.iter_mut().zip(momenta.iter_mut()).zip(replica.fields.iter())
    {
        let pushed =
            *momentum + step * (coupling * field.into() as f32 - (1.0 - fraction) * *position);
        let moved = *position + step * pushed;
        (*position, *momentum) =
            (moved.clamp(-1.0, 1.0), if moved.abs() > 1.0 { 0.0 } else { pushed });
    }
    let crossed = State::from_slice(positions, |position| position > 0.0)
        .zip_with(&replica.state(), |now, before| now ^ before);
    flip_all(simd, replica, &crossed);
}
