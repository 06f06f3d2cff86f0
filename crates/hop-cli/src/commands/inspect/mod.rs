//! `hop inspect`.

mod description;

use std::path::PathBuf;

use anyhow::{Context, Result};
use hop_io::ModelFile;
use hop_memory::Model;

pub use self::description::alterations;
use crate::args::{Plot, numbers_path};
use crate::session::{Exit, Job, Session};

/// Describe a model: what it holds, and what is guaranteed to converge
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop inspect letters.hop --plot weights.png")]
pub struct Args {
    /// The model file
    model: PathBuf,
    /// Write the weight matrix, as .npy or .csv, or as .npz with the thresholds and the scale
    #[arg(long, value_name = "OUT", value_parser = numbers_path)]
    weights: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    session.check_outputs([&args.model], args.weights.iter().chain(&args.plot.path))?;
    let model = Model::load(&args.model, session.memory_limit())?;
    if let Some(path) = &args.weights {
        session.memory_limit().allow("the weight matrix", model.bytes_of_weights())?;
        model.check_has_weights().with_context(|| args.model.display().to_string())?;
        session.save(Some(path), |path| hop_io::write_weights(path, &model));
    }
    show(&model, &args.plot, session)
}

/// Draws the model if a plot was asked for, and prints its description.
pub fn show(model: &Model, plot: &Plot, session: &Session) -> Result<Exit> {
    session.memory_limit().allow("describing this model", model.bytes_to_describe())?;
    self::plot(model, plot, session)?;
    let (description, _) = session.watch(Job::Whole, |observer| model.describe(observer))?;
    session.report(&description::render(&description))
}

/// Draws the model, if a plot was asked for.
pub fn plot(model: &Model, plot: &Plot, session: &Session) -> Result<()> {
    if plot.path.is_none() {
        return Ok(());
    }
    session.memory_limit().allow("the plot of the weights", model.bytes_to_sample_weights())?;
    let figure = hop_plot::model::figure(model)?;
    plot.save(session, || Ok(figure));
    Ok(())
}
