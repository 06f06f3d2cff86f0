//! Runs of a BAM from one side or both. The end state is the other layer.

use hop_bam::{Bam, PairRecall, Side};
use hop_core::{Coding, Cue, Moment, Observer, Spins};
use hop_dynamics::Settings;
use ndarray::Array1;

use super::judge::Judge;
use super::result::{Recall, Recalled};
use super::runs::{Runs, run_and_judge, spins_of};
use crate::error::Result;
use crate::neurons::Neurons;

pub(super) struct PairRuns<'a> {
    pub(super) bam: &'a Bam,
    pub(super) side: Side,
    pub(super) cue_coding: Coding,
    pub(super) answer_coding: Coding,
    pub(super) judge: Judge<'a>,
    /// Each is for the side, or for both layers.
    pub(super) cues: Vec<Cue>,
    pub(super) settings: Settings,
}

impl PairRuns<'_> {
    fn describe(&self, end: PairRecall) -> Recall {
        let answer = Neurons::of_state(end.layer(self.side.other()).clone(), self.answer_coding);
        let cued = Neurons::of_state(self.side.pick(end.x, end.y), self.cue_coding);
        let recall = Recall::new(answer, end.stop, end.energy, end.sweeps);
        Recall { period: end.period, cued_state: Some(cued), ..recall }
    }

    /// The cued side of some spins, which may be of both layers.
    fn cued_side(&self, spins: &Spins) -> Spins {
        let first_y = self.bam.patterns(Side::X).neurons();
        let neurons = self.bam.pairs().neurons();
        if spins.state().len() < neurons {
            return spins.clone();
        }
        spins.slice(self.side.pick(0..first_y, first_y..neurons))
    }
}

impl Runs for PairRuns<'_> {
    fn run(&self, observer: Observer<'_>) -> Result<Recalled> {
        let run = || self.bam.recall_batch(self.side, &self.cues, &self.settings, observer);
        let pair = |end: &PairRecall| end.x.join(&end.y);
        let start = |index: usize| self.cued_side(self.cues[index].spins());
        run_and_judge(run, |end| self.describe(end), Some(&self.judge), start, pair, observer)
    }

    fn watch(&self, index: usize, observer: Observer<'_>) -> Result<Recall> {
        let end = self.bam.replay(self.side, &self.cues, index, &self.settings, observer)?;
        let pair = end.x.join(&end.y);
        self.judge.judge(self.describe(end), &self.cued_side(self.cues[index].spins()), &pair)
    }

    fn start(&self, index: usize) -> Neurons {
        Neurons::of_spins(&self.cued_side(self.cues[index].spins()), self.cue_coding)
    }

    fn neurons(&self, moment: &dyn Moment) -> Neurons {
        Neurons::of_spins(&self.cued_side(spins_of(moment)), self.cue_coding)
    }

    fn values(&self, moment: &dyn Moment) -> Array1<f64> {
        Neurons::of_spins(spins_of(moment), self.bam.coding()).to_array()
    }

    fn overlaps(&self, moment: &dyn Moment) -> Vec<f64> {
        self.judge.overlaps(spins_of(moment))
    }
}
