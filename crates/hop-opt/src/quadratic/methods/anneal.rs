//! The stochastic network: what its two layouts, in lanes and on rows, have in common.

use fearless_simd::Level;
use hop_core::{Random, Result, Sparse, State};
use hop_dynamics::Stop;

use super::engine::{Replicas, Stage};
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::scale::Scale;
use crate::quadratic::thermal::heat_bath::HeatBath;
use crate::quadratic::thermal::metropolis::{Metropolis, Variates};
use crate::quadratic::thermal::schedule::Schedule;
use crate::quadratic::thermal::thresholds::Thresholds;

/// The spins and fields of one or more Markov chains.
pub(super) trait Chains<T: Lane> {
    /// The sweeps at zero temperature that end an anneal.
    const QUENCH_SWEEPS: usize;

    /// Visits the neurons in order, and flips each whose spin times field is at most its threshold.
    fn sweep(&mut self, thresholds: &mut impl Thresholds<T>);

    fn energies(&self) -> Vec<f64>;

    fn state(&self, chain: usize) -> State;
}

/// What all the anneals of one network share.
pub(super) struct Cooling {
    pub(super) schedule: Schedule,
    pub(super) variates: Variates,
    level: Level,
}

impl Cooling {
    pub(super) fn new(network: &Sparse, scale: Scale, level: Level) -> Result<Self> {
        // The temperatures belong to the network, so they do not depend on the caller's seed.
        let mut random = Random::new(0);
        let schedule = Schedule::new(network, scale, &mut random)?;
        let variates = Variates::new(&mut random);
        Ok(Self { schedule, variates, level })
    }
}

/// Chains with their sources of thresholds: the table for the method's own schedule, and the heat
/// bath for temperatures that are given.
pub(super) struct Annealing<'a, T, C> {
    pub(super) chains: C,
    pub(super) cooling: &'a Cooling,
    pub(super) metropolis: Metropolis<'a, T>,
    pub(super) heat_bath: HeatBath,
}

impl<T: Lane, C: Chains<T>> Replicas for Annealing<'_, T, C> {
    fn sweep(&mut self, stage: Stage<'_>) -> Option<Stop> {
        let schedule = &self.cooling.schedule;
        if let Some(temperatures) = stage.temperatures {
            self.heat_bath.set_temperatures(temperatures, schedule.unit);
            self.chains.sweep(&mut self.heat_bath);
        } else {
            let half_temperature = schedule.half_temperature(stage.fraction);
            self.metropolis.set_half_temperature(self.cooling.level, half_temperature);
            self.chains.sweep(&mut self.metropolis);
        }
        None
    }

    fn quench(&mut self) {
        self.metropolis.set_half_temperature(self.cooling.level, 0.0);
        for _ in 0..C::QUENCH_SWEEPS {
            self.chains.sweep(&mut self.metropolis);
        }
    }

    fn energies(&self) -> Vec<f64> {
        self.chains.energies()
    }

    fn state(&self, replica: usize) -> State {
        self.chains.state(replica)
    }
}
