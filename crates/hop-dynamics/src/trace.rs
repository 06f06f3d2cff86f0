//! Watching a discrete run, inside its sweeps too.

use std::ops::ControlFlow;

use hop_core::{Cue, Error, Moment, Network, NetworkJob, Observer, Result, Spins, Status};
use ndarray::{CowArray, Ix1};

use crate::relaxation::{Recall, Relaxation, values_of};
use crate::run::{Process, Progress, Stop, run};
use crate::settings::{Settings, Update};

/// The moments shown of each asynchronous sweep. Most of a recall happens in its first sweep, and
/// this many make a smooth curve of it.
const MOMENTS_PER_SWEEP: usize = 12;

/// [`recall`](crate::recall), with an observer that sees the run's moments and can stop it.
///
/// The moments are evenly spaced from the cue on: one for each synchronous sweep, and twelve for
/// each asynchronous one (or one for each neuron, if that is fewer). Time is counted in sweeps.
/// A run that is stopped returns the state at the end of that sweep.
///
/// ```
/// use std::ops::ControlFlow;
/// use hop_dynamics::{Hebb, Patterns, Settings, State, Stop, trace};
///
/// let network = Hebb::new(Patterns::new(["111111".parse()?])?);
/// let cue = "110110".parse::<State>()?.into();
/// let end = trace(&network, &cue, &Settings::default(), &|status| match status.moment {
///     Some(now) if now.energy() <= -15.0 => ControlFlow::Break(()),
///     _ => ControlFlow::Continue(()),
/// })?;
/// assert_eq!((end.stop, end.sweeps), (Stop::Interrupted, 1));
/// # Ok::<(), hop_dynamics::Error>(())
/// ```
///
/// # Errors
/// As for [`recall`](crate::recall).
pub fn trace(
    network: &impl Network,
    cue: &Cue,
    settings: &Settings,
    observer: Observer<'_>,
) -> Result<Recall> {
    replay(network, std::slice::from_ref(cue), 0, settings, observer)
}

/// [`trace`] for the very run that [`recall_batch`](crate::recall_batch) gives `cues[index]`.
///
/// # Errors
/// If there is no such cue, and as for [`recall`](crate::recall).
pub fn replay(
    network: &impl Network,
    cues: &[Cue],
    index: usize,
    settings: &Settings,
    observer: Observer<'_>,
) -> Result<Recall> {
    let cue = cues.get(index).ok_or(Error::NoSuch { what: "cue", index })?;
    network.dispatch(Replay { cue, index, settings, observer })
}

struct Replay<'a> {
    cue: &'a Cue,
    index: usize,
    settings: &'a Settings,
    observer: Observer<'a>,
}

impl NetworkJob for Replay<'_> {
    type Output = Result<Recall>;

    fn run<N: Network>(self, network: &N) -> Result<Recall> {
        let mut traced = Traced {
            network,
            relaxation: Relaxation::new(network, self.cue, self.settings, self.index)?,
            before_sweep: self.cue.spins().clone(),
            moments_per_sweep: match self.settings.update {
                Update::Async => MOMENTS_PER_SWEEP.min(network.neurons()),
                Update::Sync => 1,
            },
        };
        traced.relaxation.sweeper.keep_order();
        let summary = run(&mut traced, self.settings.budget, self.observer);
        Ok(traced.relaxation.finish(summary))
    }
}

/// A run that also reports the moments inside each sweep.
///
/// A sweep visits each neuron once, so its order gives every state between its start and its end.
/// The sweep itself therefore runs undisturbed.
struct Traced<'a, N: Network> {
    network: &'a N,
    relaxation: Relaxation<'a, N>,
    before_sweep: Spins,
    moments_per_sweep: usize,
}

impl<N: Network> Traced<'_, N> {
    fn report_inside_sweep(&self, progress: Progress, observer: Observer<'_>) -> ControlFlow<()> {
        let start = (progress.steps - 1) as f64;
        let visits_until = |part: usize| part * self.network.neurons() / self.moments_per_sweep;
        let mut spins = self.before_sweep.clone();
        for part in 1..self.moments_per_sweep {
            self.relaxation.replay_visits(visits_until(part - 1)..visits_until(part), &mut spins);
            let time = start + part as f64 / self.moments_per_sweep as f64;
            let moment = InsideSweep { network: self.network, spins: &spins, time };
            observer(Status::new(progress.fraction).with_moment(&moment))?;
        }
        ControlFlow::Continue(())
    }
}

impl<N: Network> Process for Traced<'_, N> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        self.before_sweep.clone_from(self.relaxation.spins());
        self.relaxation.step(progress)
    }

    fn auto_steps(&self) -> u64 {
        self.relaxation.auto_steps()
    }

    fn report(&self, progress: Progress, observer: Observer<'_>) -> ControlFlow<()> {
        if progress.steps > 0 {
            self.report_inside_sweep(progress, observer)?;
        }
        self.relaxation.report(progress, observer)
    }
}

struct InsideSweep<'a, N> {
    network: &'a N,
    spins: &'a Spins,
    time: f64,
}

impl<N: Network> Moment for InsideSweep<'_, N> {
    fn time(&self) -> f64 {
        self.time
    }

    fn energy(&self) -> f64 {
        self.network.energy(&self.network.cache(self.spins), self.spins)
    }

    fn values(&self) -> CowArray<'_, f64, Ix1> {
        values_of(self.spins).into()
    }

    fn spins(&self) -> Option<&Spins> {
        Some(self.spins)
    }
}
