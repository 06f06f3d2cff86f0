//! From the command line to labelled cues, with their mask, noise and clamp.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use hop_core::{Cue, Patterns, Random, State};
use hop_io::ErrorKind;
use hop_io::patterns::{self, Catalog, Form, words};
use ndarray::Array1;
use rayon::prelude::*;

use crate::args::fraction;
use crate::session::Session;

/// Where cues come from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Stored,
    Files(&'a [PathBuf]),
    Word(&'a str),
    Typed(&'a str),
}

#[derive(clap::Args, Default)]
pub struct CueArgs {
    /// Flip this share of each cue's known bits (for softmax, redraw this share of its entries)
    #[arg(long, value_name = "F", value_parser = fraction)]
    pub noise: Option<f64>,
    /// A pattern whose ink or 1s mark the unknown neurons of every cue
    #[arg(long, value_name = "FILE")]
    pub mask: Option<PathBuf>,
    /// Hold the known neurons fixed
    #[arg(long)]
    pub clamp: bool,
}

impl CueArgs {
    pub fn bits(
        &self,
        source: Source<'_>,
        stored: Option<&Patterns>,
        catalog: &Catalog,
        neurons: usize,
        session: &Session,
    ) -> Result<Vec<(String, Cue)>> {
        let cues = match (source, stored) {
            (Source::Stored, Some(stored)) => {
                catalog.labels.iter().cloned().zip(stored.iter().map(Cue::from)).collect()
            }
            (Source::Stored, None) => {
                bail!("a network given by hand stores no patterns; give a file of cues, or --state")
            }
            (Source::Files(paths), _) => {
                patterns::read_cues(paths, catalog, neurons, session.memory_limit()).map_err(
                    |mut error| {
                        if error.kind == ErrorKind::Io(io::ErrorKind::NotFound)
                            && error.path.extension().is_none()
                        {
                            error.message += "; --help shows how to type out a state or a word";
                        }
                        error
                    },
                )?
            }
            (Source::Word(word), _) => {
                ensure!(
                    catalog.form == Form::Words,
                    "the cue is a word, but these patterns were not stored with --words"
                );
                vec![(word.to_owned(), words::cue(word, neurons, &catalog.labels)?)]
            }
            (Source::Typed(text), _) => {
                let is_real =
                    patterns::parse_values(text)?.iter().any(|&value| !is_bit(&(value as f32)));
                ensure!(
                    !is_real,
                    "a typed cue holds 0, 1, -1 and ?; real outputs need --update ode"
                );
                let cue = patterns::parse_cue(text)?;
                hop_core::check::size("neurons in the cue", neurons, cue.neurons())?;
                vec![(text.to_owned(), cue)]
            }
        };
        let mask = self.read_mask(catalog, neurons, session)?;
        let prepare = |(index, (label, mut cue)): (usize, (String, Cue))| {
            cue = mask.iter().try_fold(cue, Cue::with_unknown)?;
            cue = cue.with_noise(self.noise.unwrap_or(0.0), &mut noise_stream(session, index))?;
            Ok((label, if self.clamp { cue.clamp_known() } else { cue }))
        };
        cues.into_par_iter().enumerate().map(prepare).collect()
    }

    /// Real cues from files or the command line, with NaN where they are unknown.
    pub fn reals(
        source: Source<'_>,
        catalog: &Catalog,
        neurons: usize,
        session: &Session,
    ) -> Result<Vec<(String, Array1<f32>)>> {
        match source {
            Source::Files(paths) => {
                Ok(patterns::read_real_cues(paths, catalog, neurons, session.memory_limit())?)
            }
            Source::Typed(text) => Ok(vec![(
                text.to_owned(),
                patterns::parse_values(text)?.mapv(|value| value as f32),
            )]),
            Source::Stored | Source::Word(_) => {
                bail!("this model takes real values, and the cue is a word")
            }
        }
    }

    pub fn read_mask(
        &self,
        catalog: &Catalog,
        neurons: usize,
        session: &Session,
    ) -> Result<Option<State>> {
        Ok(self
            .mask
            .as_ref()
            .map(|path| patterns::read_mask(path, catalog, neurons, session.memory_limit()))
            .transpose()?)
    }
}

/// Apart from the streams that order the updates, which are numbered from 0.
pub fn noise_stream(session: &Session, cue: usize) -> Random {
    Random::new(session.seed()).task(u32::MAX as usize).task(cue)
}

pub fn is_bit(value: &f32) -> bool {
    value.is_nan() || [-1.0, 0.0, 1.0].contains(value)
}
