//! `hop network`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use hop_core::{Coding, Matrix, Network};
use hop_io::{MemoryLimit, Model};
use ndarray::Array1;

use crate::args::{List, Plot, named};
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
    check_outputs(
        [&args.weights].into_iter().chain(&args.thresholds).chain(&args.input),
        [&args.output].into_iter().chain(&args.plot.path),
    )?;
    Model::check_replaceable(&args.output)?;
    let weights = hop_io::read_matrix(&args.weights, session.memory_limit())?;
    let mut matrix = Matrix::new(weights.view(), args.coding)
        .with_context(|| args.weights.display().to_string())?;
    let neurons = matrix.neurons();
    if let Some(thresholds) = &args.thresholds {
        matrix = matrix
            .with_thresholds(per_neuron(thresholds, neurons, session.memory_limit())?.view())
            .context("--thresholds")?;
    }
    if let Some(input) = &args.input {
        matrix = matrix
            .with_input(per_neuron(input, neurons, session.memory_limit())?.view())
            .context("--input")?;
    }
    let model = Model::Network(matrix);
    model.save(&args.output)?;
    super::inspect::show(&model, &args.plot, session)
}

/// Values from a list or a file; a single value stands for every neuron.
pub fn per_neuron(
    source: &std::path::Path,
    neurons: usize,
    limit: MemoryLimit,
) -> Result<Array1<f64>> {
    let values = match source.to_string_lossy().parse() {
        Ok(List(values)) => values.into(),
        Err(_) if source.exists() => hop_io::read_vector(source, limit)?,
        Err(cause) => anyhow::bail!("{} is neither a file nor a list: {cause}", source.display()),
    };
    Ok(if values.len() == 1 { Array1::from_elem(neurons, values[0]) } else { values })
}
