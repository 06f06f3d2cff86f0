//! Runs of a BAM from one side. The end state is the other layer.

use hop_bam::{Bam, PairRecall, Side};
use hop_core::{Coding, Cue, Moment, Observer};
use hop_dynamics::Settings;
use ndarray::Array1;

use super::result::{Recall, Recalled};
use super::runs::{Runs, overlaps_with, run_and_classify, spins_of};
use crate::error::Result;
use crate::neurons::Neurons;

pub(super) struct PairRuns<'a> {
    pub(super) bam: &'a Bam,
    pub(super) side: Side,
    pub(super) cue_coding: Coding,
    pub(super) answer_coding: Coding,
    pub(super) cues: Vec<Cue>,
    pub(super) settings: Settings,
}

impl PairRuns<'_> {
    fn describe(&self, end: PairRecall) -> Recall {
        let answer = Neurons::of_state(self.side.other().pick(end.x, end.y), self.answer_coding);
        let recall = Recall::new(answer, end.stop, end.energy, end.sweeps);
        Recall { period: end.period, ..recall }
    }
}

impl Runs for PairRuns<'_> {
    fn run(&self, observer: Observer<'_>) -> Result<Recalled> {
        let run = || self.bam.recall_batch(self.side, &self.cues, &self.settings, observer);
        let pair = |end: &PairRecall| end.x.join(&end.y);
        run_and_classify(run, |end| self.describe(end), Some(self.bam.pairs()), pair, observer)
    }

    fn watch(&self, index: usize, observer: Observer<'_>) -> Result<Recall> {
        let end = self.bam.replay(self.side, &self.cues, index, &self.settings, observer)?;
        let class = self.bam.classify(&end)?;
        Ok(self.describe(end).classed(Some(class)))
    }

    fn start(&self, index: usize) -> Neurons {
        Neurons::of_spins(self.cues[index].spins(), self.cue_coding)
    }

    fn neurons(&self, moment: &dyn Moment) -> Neurons {
        let first_y = self.bam.patterns(Side::X).neurons();
        let cued = self.side.pick(0..first_y, first_y..self.bam.pairs().neurons());
        Neurons::of_spins(&spins_of(moment).slice(cued), self.cue_coding)
    }

    fn values(&self, moment: &dyn Moment) -> Array1<f64> {
        Neurons::of_spins(spins_of(moment), self.bam.coding()).to_array()
    }

    fn overlaps(&self, moment: &dyn Moment) -> Vec<f64> {
        overlaps_with(Some(self.bam.pairs()), spins_of(moment))
    }
}
