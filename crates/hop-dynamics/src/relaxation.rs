//! A discrete run: its sweeps, and how it ends.

use std::ops::{ControlFlow, Range};

use hop_core::{Cue, Moment, Network, Observer, Random, Result, Spins, State, Status, check};
use ndarray::{Array1, CowArray, Ix1};
use serde::{Deserialize, Serialize};

use crate::cycles::History;
use crate::run::{AUTO_STEPS, Process, Progress, Stop, Summary};
use crate::settings::Settings;
use crate::sweeper::Sweeper;

/// The sweeps that an automatic budget allows at a temperature. Such a run never rests, and this
/// is enough for its overlaps to settle.
pub const THERMAL_SWEEPS: u64 = 100;

/// Where a discrete run ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recall {
    /// The last state.
    pub state: State,
    /// Why the run stopped.
    pub stop: Stop,
    /// The length of the cycle in sweeps, if the run ended in one.
    pub period: Option<u64>,
    /// The energy of the last state.
    pub energy: f64,
    /// Sweeps run, with the one that found nothing to change.
    pub sweeps: u64,
    /// How many times a neuron changed.
    pub flips: u64,
}

/// A network in the middle of a run. One step is one sweep over all neurons.
///
/// [`recall`](crate::recall) covers the usual case. Use this with [`run`](crate::run) to steer a run.
///
/// ```
/// use hop_dynamics::{Budget, Hebb, Patterns, Relaxation, Settings, State, Stop, run, unobserved};
///
/// let network = Hebb::new(Patterns::new(["111111".parse()?])?);
/// let cue = "111000".parse::<State>()?.into();
/// let mut relaxation = Relaxation::new(&network, &cue, &Settings::default(), 0)?;
/// for temperature in [2.0, 1.0, 0.5] {
///     relaxation.set_temperature(temperature);
///     run(&mut relaxation, Budget::Steps(10), &unobserved);
/// }
/// relaxation.set_temperature(0.0);
/// let summary = run(&mut relaxation, Budget::Auto, &unobserved);
/// assert_eq!(summary.stop, Stop::FixedPoint);
/// assert_eq!(relaxation.finish(summary).energy, -15.0);
/// # Ok::<(), hop_dynamics::Error>(())
/// ```
pub struct Relaxation<'a, N: Network> {
    pub(crate) sweeper: Sweeper<'a, N>,
    layers: Vec<Range<usize>>,
    history: History,
    period: Option<u64>,
    sweeps: u64,
    /// Whether the updates of the last sweep changed any neuron.
    has_moved: bool,
    runs_to_limit: bool,
    /// The fixed point or cycle that a run to the limit has met.
    met: Option<Stop>,
}

impl<'a, N: Network> Relaxation<'a, N> {
    /// Starts at a cue. Runs with different `task` numbers get independent random choices.
    ///
    /// # Errors
    /// If the cue is not as long as the network, or the temperature is negative or not finite.
    pub fn new(network: &'a N, cue: &Cue, settings: &Settings, task: usize) -> Result<Self> {
        check_start(network, cue, settings)?;
        Ok(Self::with_cache(network, cue, network.cache(cue.spins()), settings, task))
    }

    /// [`Relaxation::new`] for a start that has been checked, and whose cache is built.
    pub(crate) fn with_cache(
        network: &'a N,
        cue: &Cue,
        cache: N::Cache,
        settings: &Settings,
        task: usize,
    ) -> Self {
        let random = Random::new(settings.seed).task(task);
        let all_neurons = 0..network.neurons();
        Self {
            sweeper: Sweeper::new(network, cue, cache, settings, random),
            layers: vec![all_neurons],
            history: History::default(),
            period: None,
            sweeps: 0,
            has_moved: false,
            runs_to_limit: settings.runs_to_limit,
            met: None,
        }
    }

    /// Makes each sweep update these ranges of neurons, one after the other.
    ///
    /// # Errors
    /// If a layer is empty, or reaches past the last neuron.
    pub fn in_layers(self, layers: Vec<Range<usize>>) -> Result<Self> {
        let neurons = self.spins().state().len();
        let fit = layers.iter().all(|layer| layer.start < layer.end && layer.end <= neurons);
        check::that(fit, "a layer must be a range of the network's neurons")?;
        Ok(Self { layers, ..self })
    }

    /// Changes the temperature of the sweeps to come. Anything but a positive number means 0.
    pub fn set_temperature(&mut self, temperature: f64) {
        self.sweeper.set_temperature(temperature.max(0.0));
    }

    /// The neurons as they are now.
    pub fn spins(&self) -> &Spins {
        self.sweeper.spins()
    }

    /// The energy as it is now.
    pub fn energy(&self) -> f64 {
        self.sweeper.energy()
    }

    /// The result of a run that has stopped. Neurons that are still unknown end low.
    pub fn finish(mut self, summary: Summary) -> Recall {
        self.sweeper.lower_unknown();
        self.result(summary, self.energy())
    }

    pub(crate) fn result(&self, summary: Summary, energy: f64) -> Recall {
        Recall {
            state: self.spins().state().clone(),
            stop: self.met.filter(|_| summary.stop == Stop::Limit).unwrap_or(summary.stop),
            period: self.period,
            energy,
            sweeps: summary.steps,
            flips: self.sweeper.flips(),
        }
    }

    /// Copies to `spins` what the last sweep did at these places of its order. That sweep must
    /// have been asynchronous, and over one layer.
    pub(crate) fn replay_visits(&self, places: Range<usize>, spins: &mut Spins) {
        if !self.has_moved {
            return;
        }
        for place in places {
            let neuron = self.sweeper.visited_at(place);
            let spin = self.spins().get(neuron);
            if spin != 0 {
                spins.set(neuron, spin > 0);
            }
        }
    }

    /// [`Process::step`], which may leave the cache stale.
    pub(crate) fn sweep(&mut self, progress: Progress) -> Option<Stop> {
        if !self.runs_to_limit {
            return self.sweep_to_rest(progress);
        }
        if self.met.is_some() && progress.steps > 0 {
            self.sweep_layers();
        } else {
            self.met = self.sweep_to_rest(progress);
        }
        None
    }

    fn sweep_layers(&mut self) {
        let flips_before = self.sweeper.flips();
        for layer in &self.layers {
            self.sweeper.sweep(layer.clone());
        }
        self.sweeps += 1;
        self.has_moved = self.sweeper.flips() > flips_before;
    }

    /// Sweeps, and says so if the run has come to a fixed point or a cycle.
    fn sweep_to_rest(&mut self, progress: Progress) -> Option<Stop> {
        // A state that comes back proves a cycle only if every sweep since was deterministic.
        let is_deterministic = self.sweeper.is_deterministic();
        let is_first = progress.steps == 0;
        self.period = None;
        if is_first || !is_deterministic {
            self.history = History::default();
        }
        if is_first && is_deterministic {
            self.history.revisit(self.sweeper.spins());
        }

        let flips_before = self.sweeper.flips();
        self.sweep_layers();
        if !self.has_moved {
            // Unknown neurons with no field would stay unknown for ever.
            self.sweeper.lower_unknown();
        }

        if self.sweeper.flips() == flips_before && !self.sweeper.is_thermal() {
            return Some(Stop::FixedPoint);
        }
        if is_deterministic {
            self.period = self.history.revisit(self.sweeper.spins());
        }
        self.period.is_some().then_some(Stop::Cycle)
    }
}

pub(crate) fn check_start(network: &impl Network, cue: &Cue, settings: &Settings) -> Result<()> {
    check::size("neurons in the cue", network.neurons(), cue.neurons())?;
    check::non_negative("the temperature", settings.temperature)
}

impl<N: Network> Process for Relaxation<'_, N> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        let stop = self.sweep(progress);
        self.sweeper.refresh();
        stop
    }

    fn auto_steps(&self) -> u64 {
        if self.sweeper.is_thermal() { THERMAL_SWEEPS } else { AUTO_STEPS }
    }

    fn report(&self, progress: Progress, observer: Observer<'_>) -> ControlFlow<()> {
        observer(Status::new(progress.fraction).with_moment(self))
    }
}

impl<N: Network> Moment for Relaxation<'_, N> {
    fn time(&self) -> f64 {
        self.sweeps as f64
    }

    fn energy(&self) -> f64 {
        self.sweeper.energy()
    }

    fn values(&self) -> CowArray<'_, f64, Ix1> {
        values_of(self.sweeper.spins()).into()
    }

    fn spins(&self) -> Option<&Spins> {
        Some(self.sweeper.spins())
    }
}

/// Spins as the numbers -1, 0 and 1.
pub(crate) fn values_of(spins: &Spins) -> Array1<f64> {
    spins.iter().map(f64::from).collect()
}
