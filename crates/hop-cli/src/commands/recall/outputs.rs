//! The files that a recall writes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hop_io::patterns::{output_paths, write_reals, write_states};
use hop_memory::{Neurons, State, Stop};

use super::results::Results;
use super::{film, trace};
use crate::args::{Plot, text_path};
use crate::session::{Exit, Session, check_outputs};

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write the end states, as .npy, .csv, images, or a folder of images
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
    /// Write a CSV row for each step of each cue
    #[arg(long, value_name = "FILE", value_parser = text_path)]
    trace: Option<PathBuf>,
}

impl OutputArgs {
    pub fn check(&self, inputs: &[&PathBuf]) -> Result<()> {
        let file = self.output.iter().filter(|output| !output.is_dir());
        check_outputs(inputs.iter().copied(), file.chain(&self.plot.path).chain(&self.trace))
    }

    /// Writes the outputs, and prints the report.
    pub fn finish(
        &self,
        mut results: Results<'_>,
        inputs: &[&PathBuf],
        session: &Session,
    ) -> Result<Exit> {
        if let Some(path) = &self.output {
            write_ends(&results, path, inputs)?;
            results.are_saved = true;
        }
        if let Some(path) = &self.trace {
            trace::write(&results, path)?;
        }
        if let Some(path) = &self.plot.path {
            film::figure(&results).save(path)?;
        }
        let exit = session.report(&results)?;
        let any_failed = results.ends().iter().any(|end| end.stop == Stop::Failed);
        Ok(if any_failed { Exit::NoSolution } else { exit })
    }
}

fn write_ends(results: &Results<'_>, path: &Path, inputs: &[&PathBuf]) -> Result<()> {
    let labels = results.batch.labels();
    let catalog = results.batch.answer_layer().catalog();
    let files = output_paths(path, labels, catalog.form)?;
    check_outputs(inputs.iter().copied(), files.iter().filter(|file| file.exists()))?;
    match results.ends().first().map(|end| &end.state) {
        Some(Neurons::Reals { shades, .. }) => {
            let rows = results.recalled.states::<f32>();
            write_reals(
                path,
                labels,
                rows.view(),
                catalog.form,
                (shades.black.into(), shades.white.into()),
            )?;
        }
        Some(Neurons::Outputs { activation, .. }) => {
            let rows = results.recalled.states::<f64>();
            write_reals(path, labels, rows.view(), catalog.form, (1.0, activation.floor()))?;
        }
        Some(Neurons::Bits { .. }) | None => {
            let states: Vec<State> =
                results.ends().iter().filter_map(|end| end.state.bits()).collect();
            write_states(path, labels, &states, catalog)?;
        }
    }
    Ok(())
}
