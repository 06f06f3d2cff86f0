//! The flags of `hop states`, and its run.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hop_io::ModelFile;
use hop_memory::{Model, Tie, Update};
use hop_plot::states::{LISTED_NEURONS, figure};

use super::report::StatesReport;
use crate::args::{Plot, TIES, UPDATES, named, text_path};
use crate::session::{Exit, Session};

/// List every state of a small network, with its attractors and their basins
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop states net.hop --tie low --plot states.svg")]
pub struct Args {
    /// A model of up to 24 neurons
    model: PathBuf,
    /// How neurons are updated; async picks one at random [default: async]
    #[arg(long, value_parser = named::<Update>(UPDATES))]
    update: Option<Update>,
    /// What a neuron does when its field is zero [default: keep]
    #[arg(long, value_parser = named::<Tie>(TIES))]
    tie: Option<Tie>,
    /// Write the transitions for Graphviz (up to 16 neurons)
    #[arg(long, value_name = "FILE", value_parser = text_path)]
    dot: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    session.check_outputs([&args.model], args.dot.iter().chain(&args.plot.path))?;
    let model = Model::load(&args.model, session.memory_limit())?;
    let neurons = model.layer(None)?.neurons();
    ensure!(
        args.dot.is_none() || neurons <= LISTED_NEURONS,
        "--dot draws up to {LISTED_NEURONS} neurons, and the model has {neurons}"
    );
    session.memory_limit().allow("a list of all states", model.bytes_to_list_states())?;
    let report = StatesReport::new(
        &model,
        args.update.unwrap_or_default(),
        args.tie.unwrap_or_default(),
        session,
    )
    .with_context(|| args.model.display().to_string())?;
    session.save(args.dot.as_deref(), |path| hop_io::write_bytes(path, report.map.dot()));
    session.save(args.plot.path.as_deref(), |path| figure(&report.map).save(path));
    session.report(&report)
}
