//! The flags of `hop states`, and its run.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hop_io::ModelFile;
use hop_memory::{Model, SampleSettings, Tie, Update, Updates};
use hop_plot::states::{LISTED_NEURONS, figure};

use super::report::StatesReport;
use super::sample;
use crate::args::{Plot, TIES, UPDATES, named, text_path};
use crate::session::{Exit, Session};

/// List every state of a small network with its attractors, or sample those of a large one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop states net.hop --tie low --plot states.svg")]
pub struct Args {
    /// A model of up to 24 neurons, or any model with --sample
    model: PathBuf,
    /// Run N random starts, and count the attractors that they reach
    #[arg(long, value_name = "N", conflicts_with = "dot", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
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
    if let Some(starts) = args.sample {
        let updates =
            Updates { update: args.update.map(Into::into), tie: args.tie, ..Updates::default() };
        let settings = SampleSettings { starts: starts as usize, updates, seed: session.seed() };
        return sample::run(&model, &settings, &args.plot, session);
    }
    let neurons = model.layer(None)?.neurons();
    ensure!(
        args.dot.is_none() || neurons <= LISTED_NEURONS,
        "--dot draws up to {LISTED_NEURONS} neurons, and the model has {neurons}"
    );
    session.memory_limit().allow("a list of all states", model.bytes_to_list_states())?;
    let report = StatesReport::new(
        &model,
        args.update.unwrap_or(model.default_update()),
        args.tie.unwrap_or_default(),
        session,
    )
    .with_context(|| args.model.display().to_string())?;
    session.save(args.dot.as_deref(), |path| hop_io::write_bytes(path, report.map.dot()));
    args.plot.save(session, || Ok(figure(&report.map)));
    session.report(&report)
}
