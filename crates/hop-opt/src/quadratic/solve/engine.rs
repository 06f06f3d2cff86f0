//! What the solvers have in common, and which one suits an instance.

use hop_core::{Network, Random, Result, Sparse, State};
use hop_dynamics::{Process, Progress, Relaxation, Stop};

use super::bifurcation::Bifurcation;
use super::lane::Lane;
use super::lanes::Lanes;
use super::rows::{Rows, RowsAnnealer};
use super::scale::{Scale, Width};
use super::schedule::Schedule;
use super::{Method, Settings};

/// Past the first size, a dense network does better with one replica on whole rows than with one
/// in each lane; past the second, a spin glass does as well by bifurcation.
const MOST_PAIRS_IN_LANES: usize = 60_000;
const MOST_PAIRS_IN_AN_ANNEALED_GLASS: usize = 150_000;

/// How an engine's runs are best spent, in sweeps.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// In search of a target, runs grow quickly up to this length, and then slowly.
    pub(super) knee: f64,
    /// Past this length, more runs do better than longer ones.
    pub(super) longest: u64,
    /// How many sweeps take as long as one of a full set of lanes.
    pub(super) lightness: f64,
}

/// A solver that has been prepared for one network.
pub(super) trait Engine: Sync {
    /// Fresh replicas in random states.
    fn start(&self, random: &mut Random) -> Result<Box<dyn Replicas + '_>>;
    fn pace(&self) -> Pace;
}

/// Copies of the network that run in step.
pub(super) trait Replicas {
    /// Updates each neuron once, this far (0 to 1) through the schedule.
    fn sweep(&mut self, fraction: f64) -> Option<Stop>;
    /// Lets the replicas fall into nearby minima, where that is quick.
    fn quench(&mut self) {}
    /// Each replica's energy, as near as its numbers allow.
    fn energies(&self) -> Vec<f64>;
    fn state(&self, replica: usize) -> State;
}

pub(super) fn choose<'a>(
    network: &'a Sparse,
    settings: &Settings,
) -> Result<(Method, Box<dyn Engine + 'a>)> {
    if settings.method == Some(Method::Descent) {
        return Ok((Method::Descent, Box::new(Descent(network))));
    }
    let scale = Scale::of(network);
    // Bifurcation holds its own on large dense spin glasses, and trails once the fields lean one way.
    let is_glass = scale.mean.abs() < 0.5 && network.biases().iter().all(|&bias| bias == 0.0);
    let method = settings.method.unwrap_or(
        if is_glass && is_dense(network) && network.pair_count() > MOST_PAIRS_IN_AN_ANNEALED_GLASS {
            Method::Bifurcation
        } else {
            Method::Anneal
        },
    );
    let engine = match scale.width {
        Width::Byte => build::<i8>(network, scale, method),
        Width::Short => build::<i16>(network, scale, method),
        Width::Single => build::<f32>(network, scale, method),
        Width::Double => build::<f64>(network, scale, method),
    };
    Ok((method, engine?))
}

/// Whether whole rows of weights, zeros included, are quicker to add than lists of neighbours.
pub(super) fn is_dense(network: &Sparse) -> bool {
    let neurons = network.neurons() as f64;
    2.0 * network.pair_count() as f64 > 0.15 * neurons * neurons
}

fn build<'a, T: Lane>(
    network: &'a Sparse,
    scale: Scale,
    method: Method,
) -> Result<Box<dyn Engine + 'a>> {
    Ok(match method {
        Method::Bifurcation => Box::new(Bifurcation::new(Rows::<T>::new(network, scale))),
        _ if is_dense(network) && network.pair_count() > MOST_PAIRS_IN_LANES => Box::new(
            RowsAnnealer::new(Rows::<T>::new(network, scale), Schedule::new(network, scale)?),
        ),
        _ => Box::new(Lanes::<T>::new(network, scale, Schedule::new(network, scale)?)),
    })
}

struct Descent<'a>(&'a Sparse);

impl Engine for Descent<'_> {
    fn start(&self, random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let settings = hop_dynamics::Settings { seed: random.bits(), ..Default::default() };
        Ok(Box::new(Relaxation::new(
            self.0,
            &State::random(self.0.neurons(), random).into(),
            &settings,
            0,
        )?))
    }

    fn pace(&self) -> Pace {
        Pace { knee: 0.0, longest: 0, lightness: 1.0 }
    }
}

impl Replicas for Relaxation<'_, Sparse> {
    fn sweep(&mut self, fraction: f64) -> Option<Stop> {
        self.step(Progress { steps: 0, fraction })
    }

    fn energies(&self) -> Vec<f64> {
        vec![self.energy()]
    }

    fn state(&self, _: usize) -> State {
        self.spins().state().clone()
    }
}
