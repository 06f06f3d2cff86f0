//! `hop inspect`.

mod description;
mod figure;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use hop_bam::Side;
use hop_core::Rule;
use hop_io::Model;
use ndarray::Array2;

pub use self::figure::figure;
use crate::args::{Plot, numbers_path};
use crate::session::{Exit, Session, check_outputs};

/// Describe a model: what it holds, and what is guaranteed to converge
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop inspect letters.hop --plot weights.png")]
pub struct Args {
    /// The model file
    model: PathBuf,
    /// Write the weight matrix, as .npy or .csv
    #[arg(long, value_name = "OUT", value_parser = numbers_path)]
    weights: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    check_outputs([&args.model], args.weights.iter().chain(&args.plot.path))?;
    let model = Model::load(&args.model, session.memory_limit())?;
    if let Some(path) = &args.weights {
        session.memory_limit().allow("the weight matrix", 8 * weight_count(&model) as u64)?;
        hop_io::write_matrix(
            path,
            weights(&model).with_context(|| args.model.display().to_string())?.view(),
        )?;
    }
    show(&model, &args.plot, session)
}

pub fn show(model: &Model, plot: &Plot, session: &Session) -> Result<Exit> {
    if let Some(path) = &plot.path {
        figure(model)?.save(path)?;
    }
    session.report(&description::describe(model))
}

fn weight_count(model: &Model) -> usize {
    match model {
        Model::Memory(memory, _) if !matches!(memory.rule(), Rule::Dense(_)) => {
            memory.patterns().neurons().pow(2)
        }
        Model::Bam(bam, _) if bam.rule() == Rule::Hebb => {
            bam.patterns(Side::X).neurons() * bam.patterns(Side::Y).neurons()
        }
        Model::Network(matrix) => matrix.weights().len(),
        _ => 0,
    }
}

fn weights(model: &Model) -> Result<Array2<f64>> {
    Ok(match model {
        Model::Memory(memory, _) => memory.network().weights()?,
        Model::Network(matrix) => matrix.to_array(),
        Model::Bam(bam, _) => bam.weights()?,
        Model::Softmax(..) => bail!("softmax memory has no pairwise weights"),
    })
}
