//! Runs of threshold neurons in one layer.

use std::borrow::Cow;

use hop_core::{Coding, Cue, Moment, Network, Observer, Spins, Status};
use hop_dynamics::analysis::TimeAverage;
use hop_dynamics::{Schedule, Settings, recall_batch_scheduled, replay};

use super::judge::Judge;
use super::result::{Recall, Recalled};
use super::runs::{Runs, run_and_judge, spins_of};
use crate::error::Result;
use crate::neurons::Neurons;

pub(super) struct DiscreteRuns<'a, N: Clone> {
    pub(super) network: Cow<'a, N>,
    pub(super) judge: Option<Judge<'a>>,
    pub(super) coding: Coding,
    pub(super) cues: Vec<Cue>,
    /// Each cue's own pattern, if the overlap with it is averaged over time.
    pub(super) origins: Vec<usize>,
    pub(super) settings: Settings,
}

impl<N: Clone> DiscreteRuns<'_, N> {
    fn describe(&self, end: hop_dynamics::Recall) -> Recall {
        let state = Neurons::of_state(end.state, self.coding);
        let recall = Recall::new(state, end.stop, end.energy, end.sweeps);
        Recall { period: end.period, ..recall }
    }

    /// The overlap of a cue's run with the pattern that it should be on after so many sweeps.
    fn own_overlap(&self, index: usize, sweeps: u64, spins: &Spins) -> f64 {
        let gauge = self.judge.expect("a cue has an origin only among patterns").gauge;
        gauge.overlap(gauge.due(self.origins[index], sweeps), spins)
    }
}

impl<N: Network + Clone + Send> Runs for DiscreteRuns<'_, N> {
    fn run(&self, observer: Observer<'_>) -> Result<Recalled> {
        let averages: Vec<_> =
            self.origins.iter().map(|_| TimeAverage::new(&self.settings)).collect();
        let after_sweep = |index: usize, sweeps: u64, spins: &Spins| {
            if let Some(average) = averages.get(index) {
                average.add(sweeps, || self.own_overlap(index, sweeps, spins));
            }
        };
        let schedule = Schedule { layers: None, after_sweep: Some(&after_sweep) };
        let network = self.network.as_ref();
        let mut recalled = run_and_judge(
            || recall_batch_scheduled(network, &self.cues, &self.settings, schedule, observer),
            |end| self.describe(end),
            self.judge.as_ref(),
            |index| self.cues[index].spins().clone(),
            |end| end.state.clone(),
            observer,
        )?;
        for (result, average) in recalled.results.iter_mut().zip(&averages) {
            result.mean_overlap = average.mean();
        }
        Ok(recalled)
    }

    fn watch(&self, index: usize, observer: Observer<'_>) -> Result<Recall> {
        let average = TimeAverage::new(&self.settings);
        let observer = |status: Status<'_>| {
            if !self.origins.is_empty() {
                average.observe(status, |sweeps, spins| self.own_overlap(index, sweeps, spins));
            }
            observer(status)
        };
        let end = replay(self.network.as_ref(), &self.cues, index, &self.settings, &observer)?;
        let state = end.state.clone();
        let result = Recall { mean_overlap: average.mean(), ..self.describe(end) };
        match &self.judge {
            Some(judge) => judge.judge(result, self.cues[index].spins(), &state),
            None => Ok(result),
        }
    }

    fn start(&self, index: usize) -> Neurons {
        Neurons::of_spins(self.cues[index].spins(), self.coding)
    }

    fn neurons(&self, moment: &dyn Moment) -> Neurons {
        Neurons::of_spins(spins_of(moment), self.coding)
    }

    fn overlaps(&self, moment: &dyn Moment) -> Vec<f64> {
        self.judge.map_or(Vec::new(), |judge| judge.overlaps(spins_of(moment)))
    }
}
