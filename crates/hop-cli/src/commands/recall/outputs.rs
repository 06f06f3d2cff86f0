//! The files that a recall writes.

use std::path::PathBuf;

use anyhow::Result;
use hop_io::patterns::{output_paths, write_neurons};
use hop_memory::{Batch, Stop};
use hop_plot::recall::{animation, figure};

use super::report::RecallReport;
use super::trace;
use crate::args::{Plot, numbers_path};
use crate::session::{Exit, Session, refuse_clashes, refuse_flags};

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write the end states, or each step of a sequence, as .npy, .csv, images, or a folder of images
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
    /// Write each step of each cue: a CSV row, its state as .npy, or its state, overlaps and energy as .npz
    #[arg(long, value_name = "FILE", value_parser = numbers_path)]
    trace: Option<PathBuf>,
    /// Give the CSV trace a column for every overlap and every neuron
    #[arg(long, requires = "trace")]
    full_trace: bool,
}

impl OutputArgs {
    pub fn check(&self, inputs: &[&PathBuf], session: &Session) -> Result<()> {
        let is_idle = self.full_trace && self.trace.as_deref().is_some_and(trace::is_array);
        refuse_flags(
            &[("--full-trace", is_idle)],
            "on an array; .npz holds every overlap and state",
        )?;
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
            let bytes = results.batch.bytes_to_play(&results.recalled);
            session.memory_limit().allow("every step of this sequence", bytes)?;
            let (labels, states) = results.batch.outputs(&results.recalled)?;
            let catalog = results.batch.answer_layer().catalog();
            let files = output_paths(path, &labels, catalog.form)?;
            refuse_clashes(
                inputs.iter().copied(),
                files.iter().chain(&self.plot.path).chain(&self.trace),
            )?;
            report.are_saved =
                session.save(Some(path), |path| write_neurons(path, &labels, &states, catalog));
        }
        session.save(self.trace.as_deref(), |path| {
            trace::write(results, path, self.full_trace, session.memory_limit())
        });
        let draw = if self.plot.is_animated() { animation } else { figure };
        self.plot.save(session, || Ok(draw(results)));
        let exit = session.report(&report)?;
        let any_failed = results.ends().iter().any(|end| end.stop == Stop::Failed);
        Ok(if any_failed { Exit::NoSolution } else { exit })
    }
}
