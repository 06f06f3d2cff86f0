//! `hop network`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use hop_io::ModelFile;
use hop_memory::{Coding, Matrix, MemoryLimit, Model, per_neuron};

use super::inspect;
use crate::args::{Plot, list_or_file, named};
use crate::session::{Exit, Session, check_outputs};

/// Make a model from weights of your own
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hop network weights.csv --thresholds -5,0,3 --coding binary -o net.hop"
)]
pub struct Args {
    /// A square table or .npy array; row j holds the weights into neuron j
    weights: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Each neuron's threshold, or one for all [default: 0]
    #[arg(long, value_name = "LIST|FILE", allow_hyphen_values = true)]
    thresholds: Option<PathBuf>,
    /// Each neuron's external input, or one for all [default: 0]
    #[arg(long, value_name = "LIST|FILE", allow_hyphen_values = true)]
    input: Option<PathBuf>,
    /// Whether neurons are 0 and 1, or -1 and +1
    #[arg(long, default_value = "bipolar", value_parser = named::<Coding>(&["binary", "bipolar"]))]
    coding: Coding,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let inputs = [&args.weights].into_iter().chain(&args.thresholds).chain(&args.input);
    check_outputs(inputs, [&args.output].into_iter().chain(&args.plot.path))?;
    Model::check_replaceable(&args.output)?;
    let model = Model::Network(read(args, session.memory_limit())?);
    model.save(&args.output)?;
    inspect::show(&model, &args.plot, session)
}

fn read(args: &Args, limit: MemoryLimit) -> Result<Matrix> {
    let weights = hop_io::read_matrix(&args.weights, limit)?;
    let mut matrix = Matrix::new(weights.view(), args.coding)
        .with_context(|| args.weights.display().to_string())?;
    if let Some(source) = &args.thresholds {
        let thresholds = per_neuron(list_or_file(source, limit)?.view(), weights.nrows());
        matrix = matrix.with_thresholds(thresholds.view()).context("--thresholds")?;
    }
    if let Some(source) = &args.input {
        let input = per_neuron(list_or_file(source, limit)?.view(), weights.nrows());
        matrix = matrix.with_input(input.view()).context("--input")?;
    }
    Ok(matrix)
}
