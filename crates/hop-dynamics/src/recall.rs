//! Running cues to their end.

use hop_core::{Cue, Network, NetworkJob, Observer, Result, State, unobserved};

use crate::batch::run_in_groups;
use crate::lockstep::{Schedule, recall_in_step, share_energies};
use crate::relaxation::{Recall, Relaxation};
use crate::run::run;
use crate::settings::Settings;

/// Runs one cue on a network of any kind, such as a [`Memory`](hop_core::Memory)'s.
///
/// ```
/// use hop_dynamics::{Hebb, Patterns, Settings, State, Stop, Update, recall};
///
/// let network = Hebb::new(Patterns::new(["1111".parse()?, "0000".parse()?])?);
/// let settings = Settings { update: Update::Sync, ..Settings::default() };
/// let result = recall(&network, &"1100".parse::<State>()?.into(), &settings)?;
/// assert_eq!((result.stop, result.period), (Stop::Cycle, Some(2)));
/// # Ok::<(), hop_dynamics::Error>(())
/// ```
///
/// # Errors
/// If the cue is not as long as the network, or the temperature is negative or not finite.
pub fn recall(network: &impl Network, cue: &Cue, settings: &Settings) -> Result<Recall> {
    network.dispatch(RecallOne { cue, settings })
}

/// Runs many cues in parallel. The results do not depend on the number of threads.
///
/// # Errors
/// As for [`recall`].
pub fn recall_batch(
    network: &impl Network,
    cues: &[Cue],
    settings: &Settings,
) -> Result<Vec<Recall>> {
    recall_batch_observed(network, cues, settings, &unobserved)
}

/// [`recall_batch`], with an observer that is told the share of cues that are done.
///
/// # Errors
/// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks, and as for [`recall`].
pub fn recall_batch_observed(
    network: &impl Network,
    cues: &[Cue],
    settings: &Settings,
    observer: Observer<'_>,
) -> Result<Vec<Recall>> {
    recall_batch_scheduled(network, cues, settings, Schedule::default(), observer)
}

/// [`recall_batch_observed`], with sweeps that go layer by layer, or that are each looked at.
///
/// # Errors
/// As for [`recall_batch_observed`] and [`Relaxation::in_layers`].
pub fn recall_batch_scheduled(
    network: &impl Network,
    cues: &[Cue],
    settings: &Settings,
    schedule: Schedule<'_>,
    observer: Observer<'_>,
) -> Result<Vec<Recall>> {
    network.dispatch(RecallBatch { cues, settings, schedule, observer })
}

struct RecallBatch<'a> {
    schedule: Schedule<'a>,
    cues: &'a [Cue],
    settings: &'a Settings,
    observer: Observer<'a>,
}

impl NetworkJob for RecallBatch<'_> {
    type Output = Result<Vec<Recall>>;

    fn run<N: Network>(self, network: &N) -> Self::Output {
        let Self { cues, settings, schedule, observer } = self;
        network.prepare_batch(cues.len(), observer)?;
        // A limit of time is for each run, so such runs cannot share their time.
        let group_size = if settings.budget.time().is_some() { 1 } else { network.batch_size() };
        let mut results = run_in_groups(cues.len(), group_size, observer, |tasks, counter| {
            recall_in_step(network, &cues[tasks.clone()], settings, schedule, tasks.start, counter)
        })?;
        if network.shares_energies() {
            share_energies(network, &mut results, observer)?;
        }
        Ok(results)
    }
}

struct RecallOne<'a> {
    cue: &'a Cue,
    settings: &'a Settings,
}

impl NetworkJob for RecallOne<'_> {
    type Output = Result<Recall>;

    fn run<N: Network>(self, network: &N) -> Result<Recall> {
        let mut relaxation = Relaxation::new(network, self.cue, self.settings, 0)?;
        let summary = run(&mut relaxation, self.settings.budget, &unobserved);
        Ok(relaxation.finish(summary))
    }
}

/// The state in which [`recall`] ends, and its sweeps. On a matrix, its energy would cost more than the run.
pub(crate) struct EndState<'a> {
    pub(crate) cue: &'a Cue,
    pub(crate) settings: &'a Settings,
    pub(crate) observer: Observer<'a>,
}

impl NetworkJob for EndState<'_> {
    type Output = Result<(State, u64)>;

    fn run<N: Network>(self, network: &N) -> Self::Output {
        let mut relaxation = Relaxation::new(network, self.cue, self.settings, 0)?;
        let summary = run(&mut relaxation, self.settings.budget, self.observer);
        Ok((relaxation.spins().state().clone(), summary.steps))
    }
}
