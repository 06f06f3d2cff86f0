//! The plain asynchronous network, on the exact weights.

use std::sync::Arc;

use hop_core::{Network, Random, Result, Sparse, State};
use hop_dynamics::{Process, Progress, Relaxation, Stop};

use super::engine::{Engine, Replicas, Stage, Tuning, first_or_random};

pub(super) struct Descent {
    network: Arc<Sparse>,
}

impl Descent {
    pub(super) fn new(network: Arc<Sparse>) -> Self {
        Self { network }
    }
}

impl Engine for Descent {
    fn start(&self, starts: &[State], random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let settings = hop_dynamics::Settings { seed: random.bits(), ..Default::default() };
        let start = first_or_random(starts, self.network.neurons(), random);
        Ok(Box::new(Relaxation::new(&*self.network, &start.into(), &settings, 0)?))
    }

    /// Descent comes to rest in a few sweeps, so its runs are as short as runs can be.
    fn tuning(&self) -> Tuning {
        Tuning { slow_growth_from: 0.0, longest_run: 0, sweeps_per_pass: 1.0 }
    }
}

impl Replicas for Relaxation<'_, Sparse> {
    fn sweep(&mut self, stage: Stage<'_>) -> Option<Stop> {
        self.step(Progress { steps: 0, fraction: stage.fraction })
    }

    fn energies(&self) -> Vec<f64> {
        vec![self.energy()]
    }

    fn state(&self, _: usize) -> State {
        self.spins().state().clone()
    }
}
