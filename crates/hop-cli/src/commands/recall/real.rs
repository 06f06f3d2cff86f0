//! Recall from softmax memory.

use std::path::Path;

use anyhow::{Context, Result, ensure};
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

/// Pixels from 0 to 255 beside stored ones from 0 to 1, or the reverse, would recall the brightest or darkest image.
fn check_scale(memory: &SoftmaxMemory, cue: ArrayView1<'_, f32>) -> Result<()> {
    let (black, white) = shades(memory);
    let known: Array1<f32> = cue.iter().copied().filter(|value| !value.is_nan()).collect();
    let is_bright = known.mean().is_some_and(|mean| mean > 2.0 * white - black);
    let is_dim = white > 16.0
        && known.iter().all(|&value| value <= 1.0)
        && known.iter().any(|value| value.fract() > 0.0);
    ensure!(
        !(is_bright || is_dim),
        "the cue is on another scale than the stored pixels, which run from {black} to {white}; \
an image file is read from 0 to 1, and an array as it is"
    );
    Ok(())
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
            if catalog.form.size().is_some() {
                check_scale(memory, cue.view()).with_context(|| labels[index].clone())?;
            }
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
                    values: &|| state.iter().map(|&value| value.into()).collect(),
                    picture: &|| real_picture(self.memory, self.form(), state),
                });
            },
        )?;
        Ok(())
    }
}
