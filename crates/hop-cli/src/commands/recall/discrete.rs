//! Recall by threshold neurons.

use std::path::Path;

use anyhow::Result;
use hop_core::{AnyNetwork, Coding, Cue, Memory, Patterns, Spins, State, with_network};
use hop_dynamics::analysis::classify;
use hop_dynamics::{Recall, Settings, recall_any, trace};
use hop_io::patterns::{Catalog, Form, write_states};
use rayon::prelude::*;

use super::{CueArgs, Frame, Results, Row, Run, Source, Values};
use crate::picture::Picture;
use crate::session::{Session, timed};

/// A network of bits, with the memory that it belongs to if it was not given by hand.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub network: &'a AnyNetwork,
    pub memory: Option<&'a Memory>,
    pub catalog: &'a Catalog,
}

impl Subject<'_> {
    pub fn cues(
        self,
        source: Source<'_>,
        args: &CueArgs,
        session: &Session,
    ) -> Result<Vec<(String, Cue)>> {
        args.bits(
            source,
            self.memory.map(Memory::patterns),
            self.catalog,
            self.network.neurons(),
            session,
        )
    }

    /// Adds to a row what its end state is.
    pub(super) fn describe(self, row: Row, state: &State) -> Result<Row> {
        let Some(memory) = self.memory else { return Ok(row) };
        Ok(row
            .classed(classify(memory.patterns(), state)?, self.catalog)
            .spelling(state, self.catalog.form))
    }

    pub(super) fn overlaps(self, spins: &Spins) -> Vec<f64> {
        self.memory.map_or(Vec::new(), |memory| overlaps(memory.patterns(), spins))
    }
}

/// The overlap of some spins with each pattern, from -1 to 1.
pub fn overlaps(patterns: &Patterns, spins: &Spins) -> Vec<f64> {
    patterns
        .dots(spins)
        .unwrap_or_default()
        .into_iter()
        .map(|m| f64::from(m) / patterns.neurons() as f64)
        .collect()
}

/// Spins as numbers, with NaN for an unknown one.
pub fn levels(spins: &Spins, coding: Coding) -> Vec<f64> {
    spins
        .iter()
        .map(|spin| if spin == 0 { f64::NAN } else { coding.value(spin > 0).into() })
        .collect()
}

pub struct Discrete<'a> {
    subject: Subject<'a>,
    cues: Vec<Cue>,
    settings: Settings,
    ends: Vec<Recall>,
}

impl<'a> Discrete<'a> {
    pub fn run(
        subject: Subject<'a>,
        cues: Vec<(String, Cue)>,
        settings: Settings,
    ) -> Result<Results<Self>> {
        let (labels, cues): (Vec<_>, Vec<_>) = cues.into_iter().unzip();
        let (ends, seconds) = timed(|| recall_any(subject.network, &cues, &settings))?;
        let row = |(label, end): (&String, &Recall)| {
            subject.describe(
                Row { period: end.period, ..Row::new(label, end.stop, end.energy, end.sweeps) },
                &end.state,
            )
        };
        let rows = labels.par_iter().zip(&ends).map(row).collect::<Result<_>>()?;
        Ok(Results::new(Self { subject, cues, settings, ends }, rows, seconds))
    }
}

impl Run for Discrete<'_> {
    fn form(&self) -> Form {
        self.subject.catalog.form
    }

    fn labels(&self) -> &[String] {
        &self.subject.catalog.labels
    }

    fn pictures(&self, cue: usize) -> [Picture; 2] {
        [self.cues[cue].spins(), &self.ends[cue].state.clone().into()]
            .map(|spins| Picture::of_spins(self.form(), spins))
    }

    fn values(&self, cue: usize) -> Values {
        Values::Bits { state: self.ends[cue].state.to_array(self.subject.catalog.coding).to_vec() }
    }

    fn write(&self, path: &Path, labels: &[String]) -> Result<()> {
        let states: Vec<State> = self.ends.iter().map(|end| end.state.clone()).collect();
        Ok(write_states(path, labels, &states, self.subject.catalog)?)
    }

    fn replay(&self, cue: usize, watch: &mut dyn FnMut(Frame<'_>)) -> Result<()> {
        let show = |time: f64, spins: &Spins, energy| {
            let picture = &|| Picture::of_spins(self.form(), spins);
            watch(Frame {
                time,
                is_step: time.fract() == 0.0,
                energy,
                overlaps: self.subject.overlaps(spins),
                values: &|| levels(spins, self.subject.catalog.coding),
                picture,
            });
        };
        with_network!(self.subject.network, network => trace(network, &self.cues[cue], &self.settings, cue, show))?;
        Ok(())
    }
}
