//! Runs that take their sweeps in step, so that the network can work on their caches together.

use std::ops::{ControlFlow, Range};

use foldhash::HashMap;
use hop_core::{Cue, Error, Network, Observer, Result, Spins, State, Status, TaskCounter};

use crate::batch::run_in_groups;
use crate::relaxation::{Recall, Relaxation, check_start};
use crate::run::{Process, RunControl, Stop, Summary};
use crate::settings::Settings;

/// Is called with a cue's index, the number of sweeps that it has had, and its neurons.
pub type AfterSweep<'a> = &'a (dyn Fn(usize, u64, &Spins) + Sync);

/// What the sweeps of a batch consist of.
#[derive(Clone, Copy, Default)]
pub struct Schedule<'a> {
    /// The ranges of neurons that a sweep updates, one after the other; by default all as one.
    pub layers: Option<&'a [Range<usize>]>,
    /// What to do after each sweep of each run, on any thread.
    pub after_sweep: Option<AfterSweep<'a>>,
}

/// Gives each cue the run that it would have alone, as the task `first_task` plus its index.
///
/// If the network shares its energies, they are left to [`share_energies`].
pub(crate) fn recall_in_step<N: Network>(
    network: &N,
    cues: &[Cue],
    settings: &Settings,
    schedule: Schedule<'_>,
    first_task: usize,
    counter: &TaskCounter<'_>,
) -> Result<Vec<Recall>> {
    for cue in cues {
        check_start(network, cue, settings)?;
    }
    let poll = |_: Status<'_>| counter.poll();
    let starts: Vec<_> = cues.iter().map(Cue::spins).collect();
    let mut runs = Vec::with_capacity(cues.len());
    for ((task, cue), cache) in (first_task..).zip(cues).zip(network.caches(&starts)) {
        let mut relaxation = Relaxation::with_cache(network, cue, cache, settings, task);
        if let Some(layers) = schedule.layers {
            relaxation = relaxation.in_layers(layers.to_vec())?;
        }
        let control = RunControl::start(settings.budget, relaxation.auto_steps(), &poll);
        runs.push(Run { task, relaxation, control, stop: None });
    }

    let mut running: Vec<_> = runs.iter_mut().collect();
    while !running.is_empty() {
        for run in &mut running {
            run.advance(counter, schedule.after_sweep)?;
        }
        let sweepers = running.iter_mut().map(|run| &mut run.relaxation.sweeper);
        let mut stale: Vec<_> = sweepers.filter_map(|sweeper| sweeper.take_stale()).collect();
        if !stale.is_empty() {
            network.rebuild_batch(&mut stale);
        }
        running.retain(|run| run.stop.is_none());
    }

    let finish = |mut run: Run<'_, N>| {
        run.relaxation.sweeper.lower_unknown();
        let energy = if network.shares_energies() { f64::NAN } else { run.relaxation.energy() };
        run.result(energy)
    };
    Ok(runs.into_iter().map(finish).collect())
}

/// Finds the energies that [`recall_in_step`] leaves out. Many runs end in the same attractor,
/// whose energy is found once.
pub(crate) fn share_energies(
    network: &impl Network,
    results: &mut [Recall],
    observer: Observer<'_>,
) -> Result<()> {
    if let [only] = results {
        only.energy = network.energies(&[&only.state])[0];
        return Ok(());
    }
    let mut places: HashMap<&State, usize> = HashMap::default();
    let mut distinct = Vec::new();
    let mut place_of_each = Vec::with_capacity(results.len());
    for Recall { state, .. } in results.iter() {
        let place = *places.entry(state).or_insert(distinct.len());
        if place == distinct.len() {
            distinct.push(state);
        }
        place_of_each.push(place);
    }
    let all_done = |_: Status<'_>| observer(Status::new(1.0));
    let energies =
        run_in_groups(distinct.len(), network.batch_size(), &all_done, |group, counter| {
            counter.finish_task()?;
            Ok(network.energies(&distinct[group]))
        })?;
    for (result, place) in results.iter_mut().zip(place_of_each) {
        result.energy = energies[place];
    }
    Ok(())
}

struct Run<'a, N: Network> {
    task: usize,
    relaxation: Relaxation<'a, N>,
    control: RunControl<'a>,
    stop: Option<Stop>,
}

impl<N: Network> Run<'_, N> {
    /// Sweeps until the run stops, or waits for its cache to be rebuilt.
    fn advance(
        &mut self,
        counter: &TaskCounter<'_>,
        after_sweep: Option<AfterSweep<'_>>,
    ) -> Result<()> {
        let mut ended = None;
        loop {
            match self.control.check(ended, |_, _| counter.poll()) {
                ControlFlow::Break(Stop::Interrupted) => return Err(Error::Interrupted),
                ControlFlow::Break(stop) => {
                    self.stop = Some(stop);
                    return counter.finish_task();
                }
                ControlFlow::Continue(_) if self.relaxation.sweeper.is_stale() => return Ok(()),
                ControlFlow::Continue(progress) => ended = self.relaxation.sweep(progress),
            }
            self.control.count_step();
            if let Some(after_sweep) = after_sweep {
                after_sweep(self.task, self.control.steps(), self.relaxation.spins());
            }
        }
    }

    fn result(&self, energy: f64) -> Recall {
        let stop = self.stop.expect("every run has stopped");
        self.relaxation.result(Summary { stop, steps: self.control.steps() }, energy)
    }
}
