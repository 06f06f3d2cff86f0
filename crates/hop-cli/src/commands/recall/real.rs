//! Recall from softmax memory.

use std::path::Path;

use anyhow::Result;
use hop_core::SoftmaxMemory;
use hop_dynamics::Limits;
use hop_dynamics::analysis::Classification;
use hop_dynamics::softmax::{Retrieval, cosine, retrieve, retrieve_batch};
use hop_io::patterns::{Catalog, Form, write_reals};
use ndarray::{Array1, ArrayView1, Axis};

use super::cues::noise_stream;
use super::{CueArgs, Frame, Results, Row, Run, Source, Values};
use crate::picture::Picture;
use crate::session::{Session, timed};

pub struct Real<'a> {
    memory: &'a SoftmaxMemory,
    catalog: &'a Catalog,
    cues: Vec<Array1<f32>>,
    clamp: bool,
    limits: Limits,
    ends: Vec<Retrieval>,
}

/// The values that are drawn black and white: 0 and 1, unless the patterns go beyond them.
fn shades(memory: &SoftmaxMemory) -> (f32, f32) {
    (memory.range().0.min(0.0), memory.range().1.max(1.0))
}

pub fn real_picture(memory: &SoftmaxMemory, form: Form, values: ArrayView1<'_, f32>) -> Picture {
    let (black, white) = shades(memory);
    Picture::new(form, values.len(), |index| {
        ((white - values[index]) / (white - black)).clamp(0.0, 1.0)
    })
}

impl<'a> Real<'a> {
    pub fn run(
        memory: &'a SoftmaxMemory,
        catalog: &'a Catalog,
        source: Source<'_>,
        args: &CueArgs,
        limits: Limits,
        session: &Session,
    ) -> Result<Results<Self>> {
        let length = memory.patterns().ncols();
        let (labels, mut cues): (Vec<String>, Vec<Array1<f32>>) = match source {
            Source::Stored => (
                catalog.labels.clone(),
                memory.patterns().outer_iter().map(|row| row.to_owned()).collect(),
            ),
            _ => CueArgs::reals(source, catalog, length, session)?.into_iter().unzip(),
        };
        let mask = args.read_mask(catalog, length, session)?;
        for (index, cue) in cues.iter_mut().enumerate() {
            hop_core::check::size("entries in the cue", length, cue.len())?;
            mask.iter().flat_map(|mask| mask.ones()).for_each(|entry| cue[entry] = f32::NAN);
            *cue = memory.with_noise(
                std::mem::take(cue),
                args.noise.unwrap_or(0.0),
                &mut noise_stream(session, index),
            )?;
        }
        let (ends, seconds) = timed(|| retrieve_batch(memory, &cues, args.clamp, limits))?;
        let row = |(label, end): (&String, &Retrieval)| {
            Row::new(label, end.stop, end.energy, end.sweeps).classed(
                Classification { outcome: end.outcome, nearest: end.nearest, overlap: end.overlap },
                catalog,
            )
        };
        let rows = labels.iter().zip(&ends).map(row).collect();
        Ok(Results::new(
            Self { memory, catalog, cues, clamp: args.clamp, limits, ends },
            rows,
            seconds,
        ))
    }
}

impl Run for Real<'_> {
    fn form(&self) -> Form {
        self.catalog.form
    }

    fn labels(&self) -> &[String] {
        &self.catalog.labels
    }

    fn pictures(&self, cue: usize) -> [Picture; 2] {
        [&self.cues[cue], &self.ends[cue].state]
            .map(|values| real_picture(self.memory, self.form(), values.view()))
    }

    fn values(&self, cue: usize) -> Values {
        Values::Reals { state: self.ends[cue].state.to_vec() }
    }

    fn write(&self, path: &Path, labels: &[String]) -> Result<()> {
        let rows = ndarray::stack(
            Axis(0),
            &self.ends.iter().map(|end| end.state.view()).collect::<Vec<_>>(),
        )?;
        let (black, white) = shades(self.memory);
        Ok(write_reals(path, labels, rows.view(), self.form(), (black.into(), white.into()))?)
    }

    fn replay(&self, cue: usize, watch: &mut dyn FnMut(Frame<'_>)) -> Result<()> {
        retrieve(
            self.memory,
            self.cues[cue].view(),
            self.clamp,
            self.limits,
            |step, state, energy| {
                let overlaps = self
                    .memory
                    .patterns()
                    .outer_iter()
                    .map(|pattern| cosine(state, pattern).unwrap_or(f64::NAN))
                    .collect();
                watch(Frame {
                    time: step as f64,
                    is_step: true,
                    energy,
                    overlaps,
                    picture: &|| real_picture(self.memory, self.form(), state),
                });
            },
        )?;
        Ok(())
    }
}
