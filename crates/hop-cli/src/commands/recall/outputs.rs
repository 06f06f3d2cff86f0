//! The files that a recall writes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hop_io::patterns::{output_paths, write_reals, write_states};
use hop_memory::{Batch, Neurons, Shades, State, Stop};
use hop_plot::recall::{Results, figure};

use super::report::RecallReport;
use super::trace;
use crate::args::{Plot, text_path};
use crate::session::{Exit, Session, refuse_clashes};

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
    pub fn check(&self, inputs: &[&PathBuf], session: &Session) -> Result<()> {
        let file = self.output.iter().filter(|output| !output.is_dir());
        session
            .check_outputs(inputs.iter().copied(), file.chain(&self.plot.path).chain(&self.trace))
    }

    /// Runs the cues, writes the outputs, and prints the report.
    pub fn finish(&self, batch: Batch<'_>, inputs: &[&PathBuf], session: &Session) -> Result<Exit> {
        let mut report = RecallReport::run(batch, session)?;
        let results = &report.results;
        if let Some(path) = &self.output {
            // The names of several images are known only now that the cues have their labels.
            let form = results.batch.answer_layer().catalog().form;
            let files = output_paths(path, results.batch.labels(), form)?;
            refuse_clashes(
                inputs.iter().copied(),
                files.iter().chain(&self.plot.path).chain(&self.trace),
            )?;
            report.are_saved = session.save(Some(path), |path| write_ends(results, path));
        }
        session.save(self.trace.as_deref(), |path| trace::write(results, path));
        session.save(self.plot.path.as_deref(), |path| figure(results).save(path));
        let exit = session.report(&report)?;
        let any_failed = results.ends().iter().any(|end| end.stop == Stop::Failed);
        Ok(if any_failed { Exit::NoSolution } else { exit })
    }
}

fn write_ends(results: &Results<'_>, path: &Path) -> Result<()> {
    let labels = results.batch.labels();
    let catalog = results.batch.answer_layer().catalog();
    match results.ends().first().map(|end| &end.state) {
        Some(Neurons::Reals { shades, .. }) => {
            let rows = results.recalled.states::<f32>();
            write_reals(path, labels, rows.view(), catalog.form, *shades)?;
        }
        Some(Neurons::Outputs { activation, .. }) => {
            let rows = results.recalled.states::<f64>();
            let shades = Shades { black: 1.0, white: activation.floor() as f32 };
            write_reals(path, labels, rows.view(), catalog.form, shades)?;
        }
        Some(Neurons::Bits { .. }) | None => {
            let states: Vec<State> =
                results.ends().iter().filter_map(|end| end.state.bits()).collect();
            write_states(path, labels, &states, catalog)?;
        }
    }
    Ok(())
}
