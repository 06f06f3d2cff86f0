//! `hop network`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hop_io::{ModelFile, Reader};
use hop_memory::{Coding, Matrix, Model, Network, per_neuron};

use super::inspect;
use crate::args::{Plot, Reading, list_or_file, named};
use crate::session::{Exit, Session, Usage};

/// Make a model from weights of your own
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hop network weights.csv --thresholds -5,0,3 --coding binary -o net.hop"
)]
pub struct Args {
    /// A square matrix whose row j holds the weights into neuron j, or an exported network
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
    /// Whether neurons are 0 and 1, or -1 and +1 [default: bipolar, or binary for an exported tour]
    #[arg(long, value_parser = named::<Coding>(&["binary", "bipolar"]))]
    coding: Option<Coding>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let inputs = [&args.weights].into_iter().chain(&args.thresholds).chain(&args.input);
    session.check_outputs(inputs, [&args.output].into_iter().chain(&args.plot.path))?;
    Model::check_replaceable(&args.output)?;
    let model = Model::Network(args.reading.read(session, |reader| read(args, reader))?);
    session.save(Some(&args.output), |path| model.save(path));
    inspect::show(&model, &args.plot, session)
}

fn read(args: &Args, reader: &Reader) -> Result<Matrix> {
    let mut matrix = hop_io::read_network(&args.weights, args.coding, reader)?;
    let neurons = matrix.neurons();
    if let Some(source) = &args.thresholds {
        let has_its_own = matrix.thresholds().iter().any(|&threshold| threshold != 0.0);
        ensure!(!has_its_own, Usage("--thresholds would replace those in the file".into()));
        let thresholds = per_neuron(list_or_file(source, reader)?.view(), neurons);
        matrix = matrix.with_thresholds(thresholds.view()).context("--thresholds")?;
    }
    if let Some(source) = &args.input {
        let input = per_neuron(list_or_file(source, reader)?.view(), neurons);
        matrix = matrix.with_input(input.view()).context("--input")?;
    }
    Ok(matrix)
}
