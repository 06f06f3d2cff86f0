//! Runs of threshold neurons in one layer.

use hop_core::{Coding, Cue, Moment, Network, Observer, Patterns};
use hop_dynamics::{Settings, recall_batch_observed, replay};

use super::result::{Recall, Recalled};
use super::runs::{Runs, class_of, overlaps_with, run_and_classify, spins_of};
use crate::error::Result;
use crate::neurons::Neurons;

pub(super) struct DiscreteRuns<'a, N> {
    pub(super) network: &'a N,
    pub(super) patterns: Option<&'a Patterns>,
    pub(super) coding: Coding,
    pub(super) cues: Vec<Cue>,
    pub(super) settings: Settings,
}

impl<N> DiscreteRuns<'_, N> {
    fn describe(&self, end: hop_dynamics::Recall) -> Recall {
        let state = Neurons::of_state(end.state, self.coding);
        let recall = Recall::new(state, end.stop, end.energy, end.sweeps);
        Recall { period: end.period, ..recall }
    }
}

impl<N: Network> Runs for DiscreteRuns<'_, N> {
    fn run(&self, observer: Observer<'_>) -> Result<Recalled> {
        let run = || recall_batch_observed(self.network, &self.cues, &self.settings, observer);
        run_and_classify(
            run,
            |end| self.describe(end),
            self.patterns,
            |end| end.state.clone(),
            observer,
        )
    }

    fn watch(&self, index: usize, observer: Observer<'_>) -> Result<Recall> {
        let end = replay(self.network, &self.cues, index, &self.settings, observer)?;
        let class = class_of(self.patterns, &end.state)?;
        Ok(self.describe(end).classed(class))
    }

    fn start(&self, index: usize) -> Neurons {
        Neurons::of_spins(self.cues[index].spins(), self.coding)
    }

    fn neurons(&self, moment: &dyn Moment) -> Neurons {
        Neurons::of_spins(spins_of(moment), self.coding)
    }

    fn overlaps(&self, moment: &dyn Moment) -> Vec<f64> {
        overlaps_with(self.patterns, spins_of(moment))
    }
}
