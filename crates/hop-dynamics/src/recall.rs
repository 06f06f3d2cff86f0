//! Running cues to their end.

use std::ops::ControlFlow;

use hop_core::{AnyNetwork, Cue, Network, Result, Spins, State, with_network};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Order, Relaxation, Settings, Stop, Update, run, unobserved};

/// Asynchronous sweeps that [`trace`] shows in parts, and the parts of each.
const DETAILED_SWEEPS: u64 = 4;
const PARTS: usize = 12;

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
    let summary = run(&mut relaxation, settings.limits(), unobserved);
    Ok(relaxation.finish(summary))
}

/// Repeats the run that a batch gives its cue number `task`, and shows it to `watch`.
///
/// `watch` gets the time in sweeps, the spins and their energy: at the start, after each sweep,
/// and at twelve points within each of the first four asynchronous sweeps.
pub fn trace(
    network: &impl Network,
    cue: &Cue,
    settings: &Settings,
    task: usize,
    mut watch: impl FnMut(f64, &Spins, f64),
) -> Result<Recall> {
    let mut relaxation = Relaxation::new(network, cue, settings, task)?;
    let mut shown = cue.spins().clone();
    watch(0.0, &shown, relaxation.energy());
    let neurons = network.neurons();
    let summary = run(&mut relaxation, settings.limits(), |now, progress| {
        if settings.update == Update::Async
            && progress.steps <= DETAILED_SWEEPS
            && shown != *now.spins()
        {
            // A sweep visits each neuron once, so its order gives every state in between.
            let part = neurons.div_ceil(PARTS);
            for place in 0..neurons - 1 {
                let shuffled = now.order().get(place).filter(|_| settings.order == Order::Random);
                let neuron = shuffled.map_or(place, |&neuron| neuron as usize);
                if now.spins().get(neuron) != 0 {
                    shown.set(neuron, now.spins().get(neuron) > 0);
                }
                if (place + 1) % part == 0 {
                    let time = (progress.steps - 1) as f64 + (place + 1) as f64 / neurons as f64;
                    watch(time, &shown, network.energy(&network.cache(&shown), &shown));
                }
            }
        }
        shown.clone_from(now.spins());
        watch(progress.steps as f64, &shown, now.energy());
        ControlFlow::Continue(())
    });
    Ok(relaxation.finish(summary))
}
