//! A BAM as the analyses of `hop-dynamics` need it.

use std::borrow::Borrow;

use hop_core::{Error, Observer, Random, Result};
use hop_dynamics::Settings;
use hop_dynamics::analysis::{Probe, Trial};

use crate::bam::Bam;
use crate::side::Side;

/// A [`Bam`], owned or borrowed, that is cued from one side and scored on the whole pair.
#[derive(Debug, Clone)]
pub struct SideProbe<B> {
    /// The memory.
    pub bam: B,
    /// The side that gets the noisy cue.
    pub side: Side,
}

impl Bam {
    /// This memory as basins and capacity measure it, with noise on one side.
    pub fn probe_from(&self, side: Side) -> SideProbe<&Self> {
        SideProbe { bam: self, side }
    }
}

impl<B: Borrow<Bam> + Sync> Probe for SideProbe<B> {
    fn count(&self) -> usize {
        self.bam.borrow().pairs().count()
    }

    fn probe(
        &self,
        index: usize,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
        observer: Observer<'_>,
    ) -> Result<Trial> {
        let bam = self.bam.borrow();
        let pair = bam.pairs().get(index).ok_or(Error::NoSuch { what: "pair", index })?;
        bam.probe_pair(&pair, self.side, noise, settings, random, observer)
    }
}
