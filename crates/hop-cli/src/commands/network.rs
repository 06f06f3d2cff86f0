//! `hop network`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use hop_io::patterns::{Options, read_collection};
use hop_io::{ModelFile, Reader};
use hop_memory::{Coding, Error, GivenSettings, Matrix, Model, Size, with_constants};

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
    /// Divide the fields by X at a temperature and in the circuit [default: 1, or N for Hebbian sums with --patterns]
    #[arg(long, value_name = "X")]
    scale: Option<f64>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    attached: PatternArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Patterns to measure recall against")]
struct PatternArgs {
    /// The patterns that the weights should hold, read as `hop store` reads them
    #[arg(long, value_name = "FILES", num_args = 1..)]
    patterns: Vec<PathBuf>,
    /// Each should lead to the next
    #[arg(long, requires = "patterns")]
    sequence: bool,
    /// Scale images to this size
    #[arg(long, value_name = "WxH", requires = "patterns")]
    size: Option<Size>,
    /// Numbers above X are high; pixels darker than X (0 to 1) are ink
    #[arg(long, value_name = "X", allow_negative_numbers = true, requires = "patterns")]
    threshold: Option<f64>,
    /// Read a word from each line of text
    #[arg(long, conflicts_with_all = ["size", "threshold"], requires = "patterns")]
    words: bool,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let inputs = [&args.weights].into_iter().chain(&args.thresholds).chain(&args.input);
    let inputs = inputs.chain(&args.attached.patterns);
    session.check_outputs(inputs, [&args.output].into_iter().chain(&args.plot.path))?;
    Model::check_replaceable(&args.output)?;
    let model = args.reading.read(session, |reader| read_model(args, reader))?;
    session.save(Some(&args.output), |path| model.save(path));
    inspect::show(&model, &args.plot, session)
}

fn read_model(args: &Args, reader: &Reader) -> Result<Model> {
    let PatternArgs { ref patterns, sequence, size, threshold, words } = args.attached;
    let settings = GivenSettings { sequence, scale: args.scale };
    if patterns.is_empty() {
        return Ok(Model::given(read_matrix(args, reader)?, None, &settings)?);
    }
    // The reading flags are for the patterns, since a bare matrix needs none.
    let matrix = read_matrix(args, &reader.for_side_file())?;
    let options = Options { size, threshold, words, reader: reader.clone(), ..Options::default() };
    let patterns = read_collection(patterns, &options, false)?;
    Model::given(matrix, Some(patterns), &settings)
        .with_context(|| format!("{} with these --patterns", args.weights.display()))
}

fn read_matrix(args: &Args, reader: &Reader) -> Result<Matrix> {
    let matrix = hop_io::read_network(&args.weights, args.coding, reader)?;
    let read = |source: &Option<PathBuf>| {
        source.as_ref().map(|source| list_or_file(source, reader)).transpose()
    };
    with_constants(matrix, read(&args.thresholds)?, read(&args.input)?).map_err(|error| match error
    {
        Error::ThresholdsTwice => Usage(format!("--{error}")).into(),
        other => other.into(),
    })
}
