//! Running cues to their end.

use hop_core::{AnyNetwork, Cue, Network, Observer, Result, State, with_network};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Relaxation, Settings, Stop, run, unobserved};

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

/// Runs one cue on a network of a known kind.
///
/// ```
/// use hop_core::{Hebb, Patterns, State};
/// use hop_dynamics::{Settings, Stop, Update, recall};
///
/// let network = Hebb::new(Patterns::new(["1111".parse()?, "0000".parse()?])?);
/// let settings = Settings { update: Update::Sync, ..Settings::default() };
/// let result = recall(&network, &"1100".parse::<State>()?.into(), &settings)?;
/// assert_eq!((result.stop, result.period), (Stop::Cycle, Some(2)));
/// # Ok::<(), hop_core::Error>(())
/// ```
pub fn recall(network: &impl Network, cue: &Cue, settings: &Settings) -> Result<Recall> {
    recall_task(network, cue, settings, 0)
}

/// Runs many cues in parallel. The results do not depend on the number of threads.
pub fn recall_batch(
    network: &impl Network,
    cues: &[Cue],
    settings: &Settings,
) -> Result<Vec<Recall>> {
    cues.par_iter()
        .enumerate()
        .map(|(task, cue)| recall_task(network, cue, settings, task))
        .collect()
}

/// [`recall_batch`] for a network of any kind, such as a [`Memory`](hop_core::Memory)'s.
pub fn recall_any(network: &AnyNetwork, cues: &[Cue], settings: &Settings) -> Result<Vec<Recall>> {
    with_network!(network, network => recall_batch(network, cues, settings))
}

fn recall_task(
    network: &impl Network,
    cue: &Cue,
    settings: &Settings,
    task: usize,
) -> Result<Recall> {
    let mut relaxation = Relaxation::new(network, cue, settings, task)?;
    let summary = run(&mut relaxation, settings.budget, &unobserved);
    Ok(relaxation.finish(summary))
}

/// [`recall`], with an observer that sees the start and the end of every sweep, and can stop the run.
pub fn trace(
    network: &impl Network,
    cue: &Cue,
    settings: &Settings,
    observer: Observer<'_>,
) -> Result<Recall> {
    let mut relaxation = Relaxation::new(network, cue, settings, 0)?;
    let summary = run(&mut relaxation, settings.budget, observer);
    Ok(relaxation.finish(summary))
}
